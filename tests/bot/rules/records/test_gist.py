import pytest

from bot.rules.records.gist import gist

REJECTED = "It would need a second machine, and somebody to look after it at night. " * 4
SURVEY = (
    f"We looked at three options:\n\n1. cron\n2. Redis\n3. Postgres\n\nWe decided against cron. {REJECTED}"
)


@pytest.mark.parametrize(
    ("decision", "start"),
    [
        ("Use **Postgres**, as in [the trial](https://example.org/a).", "Use Postgres, as in the trial."),
        (
            f"{SURVEY}\n\nRedis was not chosen.\n\nWe have chosen Postgres. It is there.",
            "We have chosen Postgres.",
        ),
        (f"{SURVEY}\n\nWe will keep the jobs in Postgres.", "We will keep the jobs in Postgres."),
        (f"#### Storage\n\nJobs live in Postgres. {REJECTED} We will look again.", "Jobs live in Postgres."),
        (f"{SURVEY}\n\nWe chose plan B. It does not need a machine.", "We chose plan B."),
    ],
    ids=["short", "chosen last", "intended last", "stated first", "named by a letter"],
)
def test_the_gist_begins_with_the_choice_and_has_whole_sentences(decision, start):
    said = gist(decision)
    assert said.startswith(start)
    assert said.endswith(".")
    assert len(said) <= 300
