import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.erasure import Redaction, without_lines

SHORT, LONG = "The plant made faults", "The plant made faults\nin May and in June"
PHRASES = frozenset({SHORT, LONG, "The plant made fine parts", "and in June it was shut", "I agree"})


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"So: {LONG}. {SHORT}!", "So: [erased]. [erased]!"),
        ("The plant made faults in May and in June.", "[erased]."),
        ("The plant made faults in March", "[erased] in March"),
        ("The plant made faults in May and in June it was shut.", "[erased]."),
        (
            "The plant made food, “The plant made fine…”, “and in June it was…”",
            "The plant made food, “[erased]”, “[erased]”",
        ),
        ("The plant made fun… I agree", None),
    ],
)
def test_phrases_go_whole_joined_overlapping_or_cut_short(text, left):
    assert Redaction(frozenset(), PHRASES).apply(text, "text") == (left or text)


@given(st.lists(st.text("ab", min_size=16, max_size=20), min_size=1, max_size=8), st.text("ab", max_size=5))
def test_no_phrase_is_left_however_alike_they_are(phrases, filler):
    left = Redaction(frozenset(), frozenset(phrases)).apply(f"x{filler}{filler.join(phrases)}y", "text")
    assert not any(phrase in left for phrase in phrases)
    assert left[0] + left[-1] == "xy"


def test_a_summary_loses_each_line_with_the_start_of_a_phrase():
    summary = "Ben: I agree\nCy: no\nBen: The plant made fa…"
    assert without_lines(summary, PHRASES) == "[erased]\nCy: no\n[erased]"
