"""The sentence most like a quote that was not found."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import islice, pairwise

from bot.rules.text.markup import UNSPACED
from bot.rules.text.passages import relevance
from bot.rules.text.quotes import prepare
from bot.rules.text.sentences import POSSIBLE_END

_CLUES, _RAREST_CLUES, _PLACES_A_CLUE = 24, 6, 20
_STEM_CHARS = 5
_REACH = 450
_WORD = re.compile(rf"[^\W_{UNSPACED}]+|[^\W_]{{1,2}}")


def nearest(quote: str, sources: Mapping[str, str]) -> tuple[str, str] | None:
    """Return the evidence id and the sentence, without markup."""
    if not (found := _likeliest(quote, sources)):
        return None
    return _likeliest(quote, {found[0]: prepare(sources[found[0]]).seen.text})


def _likeliest(quote: str, sources: Mapping[str, str]) -> tuple[str, str] | None:
    """Rank only the sentences that hold the quote's rarest words, as ranking all would take seconds."""
    words = _WORD.findall(unicodedata.normalize("NFC", quote).lower())
    stems = sorted(dict.fromkeys(word[:_STEM_CHARS] for word in words), key=len, reverse=True)
    pairs = sorted(dict.fromkeys(map(" ".join, pairwise(words))), key=len, reverse=True)
    clues = stems[: _CLUES // 2] + pairs[: _CLUES // 2]
    found = list(dict.fromkeys((key, s) for key, text in sources.items() for s in _sentences(text, clues)))
    scores = relevance(quote, [sentence for _, sentence in found])
    return found[scores.index(max(scores))] if any(scores) else None


def _sentences(text: str, clues: list[str]) -> Iterator[str]:
    lowered = text.replace("İ", "i").lower()  # The one letter that is longer in lower case.
    counts = {clue: count for clue in clues if (count := lowered.count(clue))}
    for clue in sorted(counts, key=counts.__getitem__)[:_RAREST_CLUES]:
        for place in islice(re.finditer(re.escape(clue), lowered), _PLACES_A_CLUE):
            before = POSSIBLE_END.split(text[max(0, place.start() - _REACH) : place.start() + 1])
            after = POSSIBLE_END.split(text[place.start() : place.start() + _REACH], maxsplit=1)
            yield " ".join((before[-1][:-1] + after[0]).split())
