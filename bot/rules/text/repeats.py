"""Telling whether a move only says again what another has said.

A wrong match hides a claim and can end a debate early, and any word, or the order of two, can turn a claim
round. So only the differences listed here are overlooked.
"""

import re
import unicodedata

from bot.rules.text.markup import UNSPACED
from bot.rules.text.stems import stem

_TOKEN = re.compile(rf"[-−]?\d+(?:[.,]\d+)*|[^\W_{UNSPACED}]+|\S")
_IDLE_MARKS = frozenset(".,;:!…'\"‘’“”«»()*_`-–—。、،")
_SPELLED_OUT = (
    (re.compile(r"\bcan(?:['’]t|not)\b"), "can not"),
    (re.compile(r"\bwon['’]t\b"), "will not"),
    (re.compile(r"n['’]t\b"), " not"),
    (re.compile(r"\bas (?:i|we|c\d+) (?:have )?(?:said|says|argued|noted)\b|\bto repeat,"), ""),
    (re.compile(r"(?<=\d),(?=\d{3}\b)"), ""),
)
_FILLER_WORDS = """
    a an the about again also actually certainly clearly definitely far indeed much obviously quite really
    simply still truly very"""
_FILLER = frozenset(_FILLER_WORDS.split())


def wording(text: str) -> tuple[str, ...]:
    """What two texts have in common if one repeats the other: words, figures and signs, in their order."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    for short, instead in _SPELLED_OUT:
        plain = short.sub(instead, plain)
    tokens = [token for token in _TOKEN.findall(plain) if token not in _IDLE_MARKS]
    return tuple(_singular(token) for token in tokens if token not in _FILLER) or (plain,)


def _singular(word: str) -> str:
    """Drop only a plural's "s". Whole stems would make "it failed" a repeat of "it fails"."""
    bare = word.removesuffix("s")
    return bare if len(bare) > 2 and stem(bare) == stem(word) else word
