import pytest

from bot.agents.small_steps.wording import whole_sentence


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
