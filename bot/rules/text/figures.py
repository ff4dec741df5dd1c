"""The figure check: which of a claim's figures come from nowhere?"""

import re
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain

from cachetools import LRUCache, cached

from bot.rules.text.quotes import CACHED_CHARS, NUMBER
from bot.rules.text.sums import Figure, Sum, calculations, plain_sums, right_sums

_IN_WORDS = re.compile(r"\s{1,9}(?:per ?cent|pour ?cent|prozent)\b", re.IGNORECASE)
_SCALE = re.compile(r"([kKM]|bn)\b| (thousand|million|billion)\b")
_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_ENDS_A_NAME = re.compile(r"(?:(?<!\d)x|[A-Za-wyz]|[A-Z]-)\Z")  # The x of "12x50" multiplies.
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,'])\d{3}(?:\1\d{3})*")
_DECIMAL = re.compile(r"\d{1,15}(?:\.\d{1,15})?")
_PLAIN = str.maketrans("−–—٪’", "---%'")
_CONVERSIONS = frozenset(map(str, (2, 7, 12, 24, 30, 52, 60, 100, 365, 1_000, 1_024, 3_600, 86_400)))
"""Factors that need no source inside a sum: doubling, months in a year, and the like."""


class FigureCheck:
    """Reads texts in turn. A result that one of them worked out from the sources holds for the next."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._worked_out: set[str] = set()
        self._sources = list(sources)

    def unsourced(self, text: str) -> tuple[str, ...]:
        """The figures that no source has and no right sum gives. Names such as C3 or S3 are not figures."""
        figures = list(_figures(text))
        explained: set[Figure] = set()
        for shown in right_sums(figures):
            # If an operand comes from nowhere, that one is to blame, and not the result.
            explained |= {shown.result, *filter(self._is_factor, shown.operands)}
            self._keep(shown)
        if "=" in text:  # A sum that is written out must be right as it is written.
            explained.update(
                f for operands, _ in calculations(figures) for f in operands if self._is_factor(f)
            )
        else:
            for implied in plain_sums(figures):
                if all(map(self._has, implied.operands)):
                    self._keep(implied)
        excused = {figure.typed for figure in explained}
        return tuple(dict.fromkeys(f.typed for f in figures if not (f.typed in excused or self._has(f))))

    def _keep(self, found: Sum) -> None:
        if all(self._has(operand) or self._is_factor(operand) for operand in found.operands):
            self._worked_out |= _spellings(found.result)

    def _has(self, figure: Figure) -> bool:
        return self._has_any(_spellings(figure))

    def _has_any(self, spellings: set[str]) -> bool:
        known = (figures_in(source)[1] for source in self._sources)  # Read only as far as is needed.
        return any(not spellings.isdisjoint(each) for each in chain([self._worked_out], known))

    def _is_factor(self, figure: Figure) -> bool:
        """Whether it converts a unit, or stands for a known percentage as 0.4 and 1.4 do for 40%."""
        if not _DECIMAL.fullmatch(decimal := figure.bare.replace(",", ".")):
            return False
        shares = (Decimal(decimal), abs(Decimal(decimal) - 1))
        percentages = {f"{(100 * share).normalize():f}%" for share in shares}
        return not _spellings(figure).isdisjoint(_CONVERSIONS) or self._has_any(percentages)


def unsourced_figures(claim: str, sources: Iterable[str]) -> tuple[str, ...]:
    return FigureCheck(sources).unsourced(claim)


@cached(LRUCache(CACHED_CHARS, lambda kept: kept[0]), lock=threading.Lock())
def figures_in(source: str) -> tuple[int, frozenset[str]]:
    """The room that a source takes in the cache, and the spellings of its figures."""
    found = {spelling for figure in _figures(source) for spelling in _spellings(figure)}
    return len(source) + 1_000, frozenset(found | {spelling.rstrip("%") for spelling in found})


def _spellings(figure: Figure) -> set[str]:
    """The ways to compare a figure: as it is written, and in plain digits, so that 1,500 is 1500 and 1.5k."""
    if grouped := _GROUPED.fullmatch(figure.bare):
        return {figure.bare, figure.bare.replace(grouped[1], "")}
    amount = figure.amount(".") if figure.scale > 1 else None
    return {figure.bare, str(amount)} if amount else {figure.bare}


def _figures(text: str) -> Iterator[Figure]:
    end = 0
    for match in NUMBER.finditer(text):
        if _ENDS_A_NAME.search(text[max(0, match.start() - 2) : match.start()]):
            continue
        bare = re.sub(r"[\s$€£¥]", "", unicodedata.normalize("NFKC", match[0])).translate(_PLAIN)
        bare += "%" if _IN_WORDS.match(text, match.end()) else ""
        scaled = _SCALE.match(text, match.end())
        scale = _SCALES[scaled[0].strip().lower()] if scaled else 1
        yield Figure(match[0], bare, scale, text[end : match.start()])
        end = match.end()
