import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.text.sentences import asking, opening, sentences


@pytest.mark.parametrize(
    "first",
    [
        "It costs $4.50 a day.",
        "It costs $45.",
        "Use a queue, e.g. Redis, for this.",
        "It is Postgres vs. Redis again.",
        "The U.S. Office asked Dr. Lee.",
        "It calls sys.version_info first.",
        "Is it safe?",
        "It doesn't.",
        "The memo says “Stop. Wait a week.”",
        "It failed (twice. Both at night) in May.",
        "Wait... Then go.",
        "Wir ziehen am 3. März um, z. B. Nachts.",
        "هل هو آمن؟",
    ],
)
def test_a_sentence_ends_only_where_a_reader_would_end_it(first):
    assert opening(f"{first} Then more follows.") == first


def test_chinese_sentences_end_without_a_space():
    assert opening("队列很慢。我们应该迁移。以后再说。", 12) == "队列很慢。我们应该迁移。"


def test_as_many_sentences_are_kept_as_fit_and_always_one():
    text = "One fits.\nTwo fits. Three does not."
    assert [opening(text, most) for most in (1, 18, 19)] == ["One fits.", "One fits.", "One fits. Two fits."]


def test_a_long_question_is_known_by_the_sentence_that_asks():
    question = "We lost jobs in March. Should we move? Be quick."
    assert (asking(question, 30), asking(question, 100)) == ("Should we move?", question)


@given(st.text("aA1 .?“”()。\n"))
def test_the_sentences_hold_the_whole_text(text):
    assert "".join(sentences(text)) == " ".join(text.split())
