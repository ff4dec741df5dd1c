"""Cutting a text into passages, and rating how they bear on a question."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from bot.rules.text.markup import UNSPACED
from bot.rules.text.sentences import POSSIBLE_END
from bot.rules.text.stems import stem

_PASSAGE_CHARS = 900
_TERM_CHARS = 6
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75  # The usual BM25 constants.
_PARAGRAPH_END = re.compile(r"\n[ \t]*+\n|\f|\Z")
_WORD_END = re.compile(r"(?<!\d)\s|\s(?=\D)")
_TERM = re.compile(rf"[^\W_{UNSPACED}]+|[^\W_]")
_ARABIC_ORNAMENT = re.compile("[\u0640\u064b-\u065f]")


def terms(text: str) -> list[str]:
    """The stems of `text`, cut short so that long words match across endings in other languages too."""
    plain = _ARABIC_ORNAMENT.sub("", unicodedata.normalize("NFKC", text).casefold())
    return [stem(word)[:_TERM_CHARS] for word in _TERM.findall(plain)]


def relevance(query: str, texts: Sequence[str]) -> list[float]:
    """The BM25 score of each text."""
    wanted = set(terms(query))
    lengths, hits = [], []
    for text in texts:
        words = terms(text)
        lengths.append(len(words))
        hits.append(Counter(word for word in words if word in wanted))
    usual = sum(lengths) / max(1, len(texts)) or 1
    spread = Counter(term for found in hits for term in found)
    weight = {term: math.log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for term, n in spread.items()}
    damping = (_SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / usual) for length in lengths)
    return [
        sum(weight[term] * count / (count + damp) for term, count in found.items())
        for found, damp in zip(hits, damping, strict=True)
    ]


def passages(text: str, most: int = _PASSAGE_CHARS) -> Iterator[str]:
    """Cut `text` into verbatim paragraphs, and those longer than `most` at sentence ends."""
    start = 0
    for paragraph_end in _PARAGRAPH_END.finditer(text):
        end = paragraph_end.start()
        while start < end:
            cut = end if end - start <= most else _cut(text, start, start + most)
            if passage := text[start:cut].strip():
                yield passage
            start = cut
        start = paragraph_end.end()


def _cut(text: str, start: int, limit: int) -> int:
    """The last sentence end before `limit`, or else the last space that is not inside a number."""
    for pattern in (POSSIBLE_END, _WORD_END):
        if stops := [stop.end() for stop in pattern.finditer(text, start + 1, limit)]:
            return stops[-1]
    return limit
