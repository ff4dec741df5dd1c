import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.records.search_terms import terms


@pytest.mark.parametrize(
    "forms",
    [
        "policy Policies",
        "cache caches cached caching",
        "status statuses",
        "process processes",
        "log logs logging",
        "CPU CPUs ＣＰＵ",
        "Straße STRASSE",
        "Łódź lodz",
        "réseau réseaux re\u0301seau",
        "Postgres PostgreSQL",
    ],
)
def test_forms_of_one_word_are_one_term(forms):
    assert len(terms(forms)) == 1


@pytest.mark.parametrize("words", ["C C++ C#", "Redis red", "string str", "v1 v2", "दिल दाल"])
def test_different_words_stay_apart(words):
    assert len(terms(words)) == len(words.split())


@given(st.text())
def test_a_term_holds_nothing_that_an_index_would_split_or_read_as_syntax(text):
    for term in terms(text):
        assert term
        assert all(char.isalnum() and not char.isupper() for char in term if char.isascii())
