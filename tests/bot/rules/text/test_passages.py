import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.text.passages import choose, passages, relevance

PIECES = ["word ", "End. ", "\n", "\n\n", "\f", "延迟。", "x" * 400, " " * 500, "4 800 ", "\n| a | b |"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
FILLER = "".join(f"Paragraph {n} is about the office plants and who waters them.\n\n" for n in range(100))


@given(TEXTS)
def test_passages_are_verbatim_short_and_lose_nothing(text):
    parts = list(passages(text))
    assert all(part and part in text and len(part) <= 900 for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_a_long_paragraph_is_cut_between_sentences_or_rows_and_never_inside_a_number():
    assert all(part.endswith("here.") for part in passages("A sentence ends here. " * 200))
    assert all(part.endswith("| 2 |") for part in passages("| one | 2 |\n" * 200))
    assert not any(part.startswith(("800", "500")) for part in passages("cost 4 800 500 " * 300, 85))


@given(st.lists(TEXTS, max_size=5), st.integers(0, 5_000))
def test_what_is_chosen_fits_the_budget_and_says_whether_it_is_whole(texts, budget):
    sources = {f"E{n}": text for n, text in enumerate(texts)}
    excerpts = choose("word", sources, budget)
    assert [excerpt.evidence for excerpt in excerpts] == list(sources)
    assert sum(len(part) for excerpt in excerpts for part in excerpt.passages) <= budget
    assert all(e.passages == (sources[e.evidence],) for e in excerpts if e.whole)


def test_a_long_source_gives_its_relevant_part_and_a_short_one_stays_whole():
    long, short = choose(
        "queue latency", {"E1": FILLER + "The queue's latency doubled.", "E2": "Short."}, 300
    )
    assert "The queue's latency doubled." in long.passages
    assert (long.whole, short.whole) == (False, True)


def test_a_share_smaller_than_a_paragraph_still_shows_something():
    [excerpt] = choose(
        "latency", {"E1": "Plants grow. " * 40 + "Latency doubled. " + "Rain fell. " * 90}, 200
    )
    assert "Latency doubled." in excerpt.passages[0]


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
