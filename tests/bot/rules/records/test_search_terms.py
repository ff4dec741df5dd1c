import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.records.search_terms import TERMS_VERSION, terms


@pytest.mark.parametrize(
    "forms",
    [
        "policy Policies",
        "cache caches cached caching",
        "status statuses",
        "process processes",
        "queue queues queued queuing",
        "migrate migrated migrations",
        "SDK SDKs",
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


@pytest.mark.parametrize(
    "words", ["C C++ C#", "Redis red", "string str", "v1 v2", "policy police", "दिल दाल"]
)
def test_different_words_stay_apart(words):
    assert len(terms(words)) == len(words.split())


def test_terms_change_only_with_their_version():
    text = "Policies, migrations, queued databases, CPUs, universities, organizations and added evenings"
    stored = "polici migrat queu databa cpu universiti organiz add evening"
    assert (TERMS_VERSION, " ".join(terms(text))) == (2, stored)


@given(st.text())
def test_a_term_holds_nothing_that_an_index_would_split_or_read_as_syntax(text):
    for term in terms(text):
        assert term
        assert all(char.isalnum() and not char.isupper() for char in term if char.isascii())
