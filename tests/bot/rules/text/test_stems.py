import pytest

from bot.rules.text.stems import stem


@pytest.mark.parametrize("forms", ["bus buses", "cache caches caching", "cpu cpus", "migrate migration"])
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


@pytest.mark.parametrize(
    "pair", ["product production", "author authorization", "integration integrity", "policy police", "io ios"]
)
def test_unrelated_words_that_begin_alike_do_not(pair):
    assert len(set(map(stem, pair.split()))) == 2
