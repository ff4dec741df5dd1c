import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.agents.small_steps.options import describe, read_options


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Should we keep it on Redis or move it to Postgres?", "Keep it on Redis|Move it to Postgres"),
        ("Should we use Redis, Postgres or SQS for jobs?", "Use Redis|Use Postgres|Use SQS"),
        ("Should we host it on AWS or on Azure?", "Host it on AWS|Host it on Azure"),
        ("Should we rent or buy the vans?", "Rent the vans|Buy the vans"),
        ("Plain comment list or embedded TOML for script dependencies?", "Plain comment list|Embedded TOML"),
        ("Which database: MySQL, Postgres, or SQLite?", "MySQL|Postgres|SQLite"),
        ("Which is better, tabs or spaces?", "Tabs|Spaces"),
        ("React vs. Vue", "React|Vue"),
        ("Is Rust better than Go for our CLI?", "Rust|Go"),
        ("We are late. Should we ship on Friday or not?", "Ship on Friday|Do not ship on Friday"),
        ("Should meetings be recorded?", "Yes|No"),
        ("Sollen wir Redis oder Postgres verwenden?", "Redis|Postgres"),
        ("What database should we use?", ""),
    ],
)
def test_options_are_read_from_the_question(question, options):
    assert "|".join(read_options(question)) == options


@pytest.mark.parametrize(
    ("question", "positions"),
    [
        ("Should we centralise logs?", ["we should centralise logs", "we should not centralise logs"]),
        ("Go or Rust?", ["we should choose Go", "we should choose Rust"]),
        ("Build or buy?", ["we should build", "we should buy"]),
        ("Is remote work good?", ["the answer is yes", "the answer is no"]),
    ],
)
def test_an_option_becomes_a_clause_that_reads_well(question, positions):
    assert [option.position for option in describe(question, read_options(question))] == positions


def test_an_option_is_known_by_the_words_that_set_it_apart():
    options = describe("", ["Keep the job queue in memory", "Move it to disk"])
    assert [option.label for option in options] == ["memory", "disk"]


def test_what_a_plan_replaces_is_found_in_the_evidence():
    notes = ["We run Redis. In March our Redis failed, so Redis worries us more than Postgres."]
    options = describe("Should we move to Postgres?", ["Yes", "No"], notes)
    assert [option.label for option in options] == ["Postgres", "Redis"]


PIECES = ["should we", "or", "oder", "还是", ",", ":", "?", "it", "to", "not", "do not", "use", "A", "ß", " "]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=9).map(" ".join))
def test_any_question_gives_no_options_or_two_to_four_that_can_be_spoken_of(question):
    options = read_options(question)
    assert len(options) in (0, 2, 3, 4)
    assert len(describe(question, options)) == len(options)
