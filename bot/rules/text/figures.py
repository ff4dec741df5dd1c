"""The figure check: which of a claim's figures come from nowhere?"""

import re
import threading
import unicodedata
from collections.abc import Iterable, Iterator

from cachetools import LRUCache, cached

from bot.rules.text.quotes import CACHED_CHARS, NUMBER

_IN_WORDS = re.compile(r"\s{1,9}(?:per ?cent|pour ?cent)\b", re.IGNORECASE)
_ENDS_A_NAME = re.compile(r"(?:[A-Za-z]|[A-Z]-)\Z")
_PLAIN = str.maketrans("−–—٪’", "---%'")


def unsourced_figures(claim: str, sources: Iterable[str]) -> tuple[str, ...]:
    """The figures in `claim` that none of `sources` contains. Names such as C3 or S3 are not figures."""
    known = [figures_in(source)[1] for source in sources]
    missing = (typed for typed, bare in _figures(claim) if not any(bare in each for each in known))
    return tuple(dict.fromkeys(missing))


@cached(LRUCache(CACHED_CHARS, lambda kept: kept[0]), lock=threading.Lock())
def figures_in(source: str) -> tuple[int, frozenset[str]]:
    """The room that a source takes in the cache, and its figures."""
    found = {bare for _, bare in _figures(source)}
    return len(source) + 1_000, frozenset(found | {figure.rstrip("%") for figure in found})


def _figures(text: str) -> Iterator[tuple[str, str]]:
    """Each figure as it is written, and as it is compared."""
    for match in NUMBER.finditer(text):
        if not _ENDS_A_NAME.search(text[max(0, match.start() - 2) : match.start()]):
            bare = re.sub(r"[\s$€£¥]", "", unicodedata.normalize("NFKC", match[0])).translate(_PLAIN)
            yield match[0], bare + "%" if _IN_WORDS.match(text, match.end()) else bare
