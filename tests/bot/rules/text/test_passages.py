import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.text.passages import passages, relevance

PIECES = ["word ", "End. ", "\n", "\n\n", "\f", "延迟。", "x" * 400, " " * 500, "4 800 ", "\n| a | b |"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(TEXTS)
def test_passages_are_verbatim_short_and_lose_nothing(text):
    parts = list(passages(text))
    assert all(part and part in text and len(part) <= 900 for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_a_long_paragraph_is_cut_between_sentences_or_rows_and_never_inside_a_number():
    assert all(part.endswith("here.") for part in passages("A sentence ends here. " * 200))
    assert all(part.endswith("| 2 |") for part in passages("| one | 2 |\n" * 200))
    assert not any(part.startswith(("800", "500")) for part in passages("cost 4 800 500 " * 300, 85))


@pytest.mark.parametrize(
    ("query", "texts"),
    [
        ("migrations", ["plants", "we migrated"]),
        (unicodedata.normalize("NFD", "coût élevé"), ["le prix", "un coût élevé"]),
        ("延迟。", ["成本很高。", "延迟下降了"]),
        ("معدل", ["زمن النظام", "مُعَدَّل النظام"]),
    ],
)
def test_relevance_works_in_any_script(query, texts):
    unrelated, related = relevance(query, texts)
    assert unrelated == 0 < related
