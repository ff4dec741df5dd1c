"""The quote check: does this text occur in that source?

Whitespace, line-wrap hyphens, typographic quotes and dashes, case and Unicode form are folded.
Digits, signs, decimal marks and words are not, and a match never ends inside a word or a number.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff"
"""Scripts that put no spaces between words, as the inside of a character class."""

_CHUNK = 2048
_CONTEXT = 48
_TYPOGRAPHY = {
    **dict.fromkeys("‘’‚‛′‹›ʼ", "'"),
    **dict.fromkeys("“”„‟″«»「」『』", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff\u0640", ""),
}
# Superscripts and fractions are compatibility forms too, but folding them would turn 10² into 102.
_KEPT_FORMS = ("<super>", "<sub>", "<fraction>", "<circle>")

_LETTER = rf"(?:[^\W\d_{UNSPACED}]|[\u0300-\u036f\u064b-\u065f])"
_WORD_PART = rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u064b-\u065f])"
_WRAP = r"[ \t]*\n\s*"
_SIGN = r"(?:(?<![\d.,])[-+−–±])?"
_GROUPED = r"(?<![\d.,])\d{1,3}(?:(?:\s+|['’])\d{3})+(?!\d)"
_NUMBER = re.compile(rf"{_SIGN}(?:{_GROUPED}|\d+|(?<!\w)(?=\.\d))(?:[.,٫٬]\d+)*%?")
_UNBREAKABLE = (
    _NUMBER,
    re.compile(r"\d+(?:[-–/:]\d+)+"),
    re.compile(rf"{_WORD_PART}+(?:(?:[-‐‑\u00ad](?:{_WRAP})?|['’](?=[tT]\b)){_WORD_PART}+)*"),
)
_WRAPPED_WORD = re.compile(rf"-{_WRAP}{_LETTER}")
_PIECE = re.compile(
    rf"(?P<wrap>(?<={_LETTER})-{_WRAP}(?={_LETTER}))|(?P<dash>-+)|(?P<space>\s+)|.", re.DOTALL
)
_SPACE_FREE_BEFORE = re.compile(rf'[{UNSPACED}":;!?%]')
_SPACE_FREE_AFTER = re.compile(rf'[{UNSPACED}"]')
_AFTER_UNSPACED_STOP = re.compile(rf"[{UNSPACED}][,:;!?()]$")


@dataclass(frozen=True)
class Span:
    """Where a quote stands in its source: character offsets, and the first line, counted from 1."""

    start: int
    end: int
    line: int


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        if char in _TYPOGRAPHY:
            folded = _TYPOGRAPHY[char]
        elif char.isspace():
            folded = "\n" if char in "\n\r\f\u2028\u2029" else " "
        elif unicodedata.decomposition(char).startswith(_KEPT_FORMS):
            folded = char
        else:
            plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
            folded = "".join(_TYPOGRAPHY.get(part, part) for part in plain)
        self[code] = folded
        return folded


_FOLDING = _Folding()


def _fold(text: str) -> str:
    return unicodedata.normalize("NFD", text.translate(_FOLDING))  # Puts stacked accents in one order.


class Source:
    """A text prepared for quote checks."""

    def __init__(self, text: str) -> None:
        self.text = text
        chunks = [text[at : at + _CHUNK].translate(_FOLDING) for at in range(0, len(text), _CHUNK)]
        self._offsets = [0, *accumulate(map(len, chunks))]
        self._folded = unicodedata.normalize("NFD", "".join(chunks))
        self._wraps = bool(_WRAPPED_WORD.search(self._folded))

    def find(self, quote: str) -> Span | None:
        """Locate `quote`, or return None if the source does not say it."""
        wanted = _fold(quote).strip()
        if not any(char.isalnum() for char in wanted):
            return None
        bare = wanted[1:-1].strip() if wanted[0] == wanted[-1] and wanted[0] in "\"'" else wanted
        for candidate in dict.fromkeys((wanted, bare)):
            for first, last in self._matches(candidate):
                start, end = self._original(first), self._original(last - 1) + 1
                whole = len(_fold(self.text[start:end])) == last - first
                if whole and self._may_cut(start) and self._may_cut(end):
                    return Span(start, end, self.text.count("\n", 0, start) + 1)
        return None

    @cached_property
    def figures(self) -> frozenset[str]:
        found = {_bare(match[0]) for match in _NUMBER.finditer(self.text)}
        return frozenset(found | {figure.rstrip("%") for figure in found})

    def _matches(self, wanted: str) -> Iterator[tuple[int, int]]:
        exact = self._folded.find(wanted)
        if exact >= 0:
            yield exact, exact + len(wanted)
        pattern, at = re.compile(_pattern(wanted, wraps=self._wraps)), 0
        while match := pattern.search(self._folded, at):
            yield match.span()
            at = match.start() + 1

    def _original(self, folded: int) -> int:
        """The index of the character that the folded text's character `folded` came from."""
        chunk = bisect_right(self._offsets, folded) - 1
        start = chunk * _CHUNK
        ends = accumulate(len(_FOLDING[ord(char)]) for char in self.text[start : start + _CHUNK])
        return start + bisect_right(list(ends), folded - self._offsets[chunk])

    def _may_cut(self, at: int) -> bool:
        if at < len(self.text) and unicodedata.category(self.text[at]).startswith("M"):
            return False
        start = max(0, at - _CONTEXT)
        around, cut = self.text[start : at + _CONTEXT], at - start
        return not any(m.start() < cut < m.end() for unit in _UNBREAKABLE for m in unit.finditer(around))


@lru_cache(maxsize=64)
def prepare(text: str) -> Source:
    return Source(text)


def unsourced_figures(claim: str, sources: Iterable[Source]) -> tuple[str, ...]:
    """The figures in `claim` that none of `sources` contains. Names such as C3 or S3 are not figures."""
    known = [source.figures for source in sources]
    stated = (
        m[0] for m in _NUMBER.finditer(claim) if not re.search(_LETTER, claim[m.start() - 1 : m.start()])
    )
    return tuple(dict.fromkeys(f for f in stated if f and not any(_bare(f) in figures for figures in known)))


def _bare(figure: str) -> str:
    return "".join(_fold(figure).split())


def _pattern(wanted: str, *, wraps: bool) -> str:
    """A regular expression for `wanted` as any typesetter might have broken and spaced it."""
    parts = []
    for piece in _PIECE.finditer(wanted):
        before, after = (
            wanted[max(0, piece.start() - 2) : piece.start()],
            wanted[piece.end() : piece.end() + 1],
        )
        if piece["wrap"]:
            parts.append(r"(?:-\s*)?")
        elif piece["dash"]:
            joins = before[-1:].isalnum() and after and not after.isspace()
            parts.append(rf"-++(?:{_WRAP})?" if joins else "-++")
        elif piece["space"]:
            parts.append(r"\s*+" if _space_is_free(before, after) else r"\s++")
        else:
            parts.append(re.escape(piece[0]))
            if after and not after.isspace() and _space_is_free(before + piece[0], after):
                parts.append(r"\s*+")
            elif wraps and re.fullmatch(_LETTER * 2, piece[0] + after):
                parts.append(rf"(?:-{_WRAP})?")
    return "".join(parts)


def _space_is_free(before: str, after: str) -> bool:
    """Whether a space here carries no meaning, as in Chinese or before a French colon."""
    return bool(
        _SPACE_FREE_BEFORE.match(after)
        or _SPACE_FREE_AFTER.match(before[-1:])
        or _AFTER_UNSPACED_STOP.search(before)
    )
