import pytest

from bot.agents.small_steps.wording import first_clause, whole_sentence


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("it handles 1.5 million jobs.", "it handles 1.5 million jobs"),
        ("it saves us money, and it also lets the", "it saves us money"),
        ("it saves us money and lets the", ""),
        ("there are other queues (e.g.", ""),
        ("of the following three reasons: 1.", ""),
        ("yes.", ""),
    ],
)
def test_a_sentence_is_never_cut_in_the_middle_of_a_phrase(written, kept):
    assert whole_sentence(written) == kept


def test_shortening_a_fact_never_drops_its_qualification():
    head = "The trial cut our costs by a third"
    assert first_clause(f"{head}, and staff liked it.") == head
    qualified = f"{head}, and staff liked it, but only in summer."
    assert first_clause(qualified) == qualified
