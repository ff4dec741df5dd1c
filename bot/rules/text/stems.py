"""Giving the forms of a word one spelling.

Records' search terms are stored, so a change here, or in Snowball's rules, needs a new `TERMS_VERSION`.
"""

import re
from functools import lru_cache

_LONGEST_WORD = 24
# Endings that Snowball leaves, so that it would part "CPUs" from "CPU", "réseaux" from "réseau", and
# "queue" from "queued".
_LEFT_OVER = re.compile(r"(?<=\w\w[^s])s$|(?<=eau)x$|(?<=queu)e$")
# Words that Snowball would part from their singular, or merge with an unrelated word such as "product".
_EXCEPTIONS = {"buses": "bus", "experiences": "experience"} | {
    word: word for word in ("authorization", "experience", "important", "integrity", "ios", "production")
}


def stem(word: str) -> str:
    """One form for "cache", "caches" and "caching". `word` is in lower case. The result may be no word."""
    if word in _EXCEPTIONS:
        return _EXCEPTIONS[word]
    word = word[:_LONGEST_WORD]
    return _LEFT_OVER.sub("", _snowball(word) if word.isalpha() else word)


@lru_cache(maxsize=50_000)
def _snowball(word: str) -> str:
    from snowballstemmer.english_stemmer import EnglishStemmer  # Slow to import: it loads every language.

    # A stemmer holds the word that it is working on, so threads cannot share one.
    return str(EnglishStemmer().stemWord(word))
