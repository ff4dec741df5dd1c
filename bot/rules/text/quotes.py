"""The quote check: does this text occur in that source?

A quote may be given as seen or as written, with its markup. What is struck out is never quotable.
Whitespace, line-wrap hyphens, typographic quotes and dashes, case and Unicode form are folded.
Digits, signs, decimal marks and words are not, and a match never ends inside a word or a number.

Both texts are cut down to a skeleton without spaces and dashes, which a plain substring search compares
in linear time. Each hit is then checked for what the skeleton left out: its gaps and its two ends.
"""

import re
import threading
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from cachetools import LRUCache, cached

from bot.rules.text.markup import UNREAD, UNSPACED, View, seen

CACHED_CHARS = 20_000_000
_ENTRY_CHARS = 1_000  # Added to each cached source's size, so that tiny ones cannot pile up.
_MOST_HITS = 10_000
_CHUNK = 128
_CONTEXT = 48

_SOFT = "\u00ad"
_GAP_CHARS = f" \n-—{_SOFT}"
_TYPOGRAPHY = {
    **dict.fromkeys("‘’‚‛′‹›ʼ", "'"),
    **dict.fromkeys("“”„‟″«»「」『』", '"'),
    **dict.fromkeys("‐‑‒−", "-"),
    **dict.fromkeys("–—―", "—"),  # Equal to a hyphen in the end, but "—-5" is a dash and then a sign.
    **dict.fromkeys("\u200b\u200e\u200f\u061c\u2060\ufeff\u0640\ufe0e\ufe0f", ""),
    **dict.fromkeys("\u202a\u202b\u202c\u2066\u2067\u2068\u2069", ""),
}
# Superscripts and fractions are compatibility forms too, but folding them would turn 10² into 102.
_KEPT_FORMS = ("<super>", "<sub>", "<fraction>", "<circle>")

_LETTER = rf"[^\W\d_{UNSPACED}]"
_WORD_PART = rf"[^\W_{UNSPACED}]"
_WRAP = r" *\n\s*"
_SPACE = r"(?:[^\S\n\t\f]|[ ]?\n[ \t]*)"  # One space or one line break: wider gaps part a table's columns.
_SIGN = rf"(?:(?<!{_WORD_PART})(?<![%)\-])[-+−–—±－＋][$€£¥]?)?"
_GROUPED = rf"(?<!{_WORD_PART})(?<![.,])\d{{1,3}}(?:(?:{_SPACE}|['’])\d{{3}}(?!\d))++"
NUMBER = re.compile(rf"{_SIGN}(?:{_GROUPED}|\d++|(?<![\w.)%])\.\d++)(?:[.,．٫٬]\d++)*+(?:{_SPACE}?[%％٪‰])?")
_UNBREAKABLE = (
    NUMBER,
    re.compile(r"\d++(?:[-—/:^]\d++)++"),
    re.compile(r"[\d〇零一二两三四五六七八九十百千万萬亿億]++(?:点[〇零一二三四五六七八九]++)?"),
    re.compile(rf"{_WORD_PART}++(?:(?:[-{_SOFT}](?:{_WRAP})?|'(?=t\b)){_WORD_PART}++)*+"),
    re.compile(rf"{UNREAD}[$€£¥]?{_WORD_PART}|{_WORD_PART}{UNREAD}"),
)
_EMPTY_BOX = re.compile(r"(?:\[ \]|☐)\s{0,3}\Z")
_NEW_PARAGRAPH = re.compile(r"\s*\n\s*[-*•] +|\s*(?:\n\s*\n|\f)\s*")
_TWO_KOREAN_LETTERS = re.compile("[\u1100-\u11ff]{2}")
_GAP = re.compile(f"[{re.escape(_GAP_CHARS)}]+")
_DASH = re.compile("-+|—+")
_WRAP_HYPHEN = re.compile(rf"[-{_SOFT}]{_WRAP}")
_TWO_LETTERS = re.compile(_LETTER * 2)
_STARTS_A_NUMBER = re.compile(r"[$€£¥]?\.?\d")
_ENDS_A_TERM = re.compile(rf"(?:{_WORD_PART}|[%)])\Z")
_SPACE_FREE_BEFORE = re.compile(rf'[{UNSPACED}":;!?%)]')
_SPACE_FREE_AFTER = re.compile(rf'(?:[{UNSPACED}"(]|[{UNSPACED}%)][,:;!?)])\Z')


@dataclass(frozen=True)
class Span:
    """Where a quote stands in its source: character offsets, and its first line and page, counted from 1.

    `shown` is the quote as it is shown to people: without markup.
    """

    start: int
    end: int
    line: int
    page: int
    shown: str


class _Table(dict[int, str]):
    """A table for `str.translate` that is filled as characters are met."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = made = self._rule(chr(code))
        return made


def _fold_char(char: str) -> str:
    if char in _TYPOGRAPHY:
        return _TYPOGRAPHY[char]
    if char.isspace():
        return "\n" if char in "\n\f\u2028\u2029" else " "
    if unicodedata.decomposition(char).startswith(_KEPT_FORMS):
        return char
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    return "".join(_TYPOGRAPHY.get(part, part) for part in plain)


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")


_FOLDED = _Table(_fold_char)
_SKELETON = _Table(lambda char: _GAP.sub("", _fold_char(char)))
# `re` does not count combining marks as word characters, so drop them before looking for word edges.
_UNMARKED = _Table(
    lambda char: "\t" if char == "\t" else "".join(c for c in _fold_char(char) if not _is_mark(c))
)


class Source:
    """A text prepared for quote checks."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.seen = seen(text)
        self._as_seen = _Skeleton(self.seen.text)

    def find(self, quote: str) -> Span | None:
        """Locate `quote`, or return None if the source does not say it."""
        if UNREAD in quote:
            return None
        spellings = dict.fromkeys((quote, seen(quote).text, *_as_rows(quote)))
        for view, skeleton in self._views():
            for spelling in spellings:
                for start, end in skeleton.matches(spelling):
                    shown = spelling.strip() if view is self.seen else ""
                    return self._span(view.written_at(start), view.written_at(end - 1) + 1, shown)
        return None if self.text == self.seen.text else self._find_as_written(quote)

    def around(self, span: Span, chars: int) -> tuple[str, str]:
        """The whole words that a reader sees on either side of a quote, one paragraph or list item a line."""
        text, start, end = self.seen.text, self.seen.index(span.start), self.seen.index(span.end)
        before, after = text[max(0, start - chars) : start], text[end : end + chars]
        if start > chars:
            before = "…" + before.split(" ", 1)[-1]
        if end + chars < len(text):
            after = after.rsplit(" ", 1)[0] + "…"
        return _unwrapped(before), _unwrapped(after)

    def _views(self) -> Iterator[tuple[View, "_Skeleton"]]:
        yield self.seen, self._as_seen
        if self._aloud:
            yield self._aloud

    @cached_property
    def _aloud(self) -> tuple[View, "_Skeleton"] | None:
        aloud = self.seen.aloud()
        return None if aloud is self.seen else (aloud, _Skeleton(aloud.text))

    @cached_property
    def _as_written(self) -> "_Skeleton":
        return _Skeleton(self.text)

    def _find_as_written(self, quote: str) -> Span | None:
        """Find a quote that starts or ends inside markup, such as half a bold phrase or an address."""
        for start, end in self._as_written.matches(quote):
            if self.seen.hides(start, end):
                continue
            first, last = self.seen.index(start), self.seen.index(end)
            if not any(map(str.isalnum, self.seen.text[first:last])):
                return self._span(start, end, quote)
            if self._as_seen.may_cut(first) and self._as_seen.may_cut(last):
                return self._span(start, end)
        return None

    def _span(self, start: int, end: int, shown: str = "") -> Span:
        first = self.seen.index(start)
        shown = shown or self.seen.text[first : self.seen.index(end)].strip()
        # "Backups were tested" says the opposite after an empty check box, so the box is shown with it.
        if box := _EMPTY_BOX.search(self.seen.text, max(0, first - 6), first):
            start, shown = self.seen.written_at(box.start()), box[0] + shown
        line, page = (self.text.count(mark, 0, start) + 1 for mark in "\n\f")
        return Span(start, end, line, page, shown)


class _Skeleton:
    def __init__(self, text: str) -> None:
        self.text = text
        chunks = [text[at : at + _CHUNK].translate(_SKELETON) for at in range(0, len(text), _CHUNK)]
        self._offsets = array("Q", accumulate(map(len, chunks), initial=0))
        self._skeleton = _ordered("".join(chunks))

    def matches(self, quote: str) -> Iterator[tuple[int, int]]:
        """The start and end of each place that says `quote`, with or without quotation marks around it."""
        wanted = quote.translate(_FOLDED).strip()
        if any(char.isalnum() for char in wanted):
            yield from self._matches(wanted)
            if wanted[0] == wanted[-1] and wanted[0] in "\"'":
                yield from self._matches(wanted[1:-1].strip())

    def _matches(self, wanted: str) -> Iterator[tuple[int, int]]:
        skeleton, gaps = _ordered(_GAP.sub("", wanted)), _gaps(wanted)
        leading, trailing = (len(_DASH.findall(gaps.get(at, ""))) for at in (0, len(skeleton)))
        # Only a text that repeats itself has more hits than this, and trying them all would be quadratic.
        hits, at = min(_MOST_HITS, 100 + len(self._skeleton) // len(skeleton)), -1
        while hits and (at := self._skeleton.find(skeleton, at + 1)) >= 0:
            hits -= 1
            start = self._over_dashes(self._original(at), -1, leading)
            end = self._over_dashes(self._original(at + len(skeleton) - 1), 1, trailing) + 1
            if self.may_cut(start) and self.may_cut(end) and self._agrees(start, end, skeleton, gaps):
                yield start, end

    def _agrees(self, start: int, end: int, skeleton: str, gaps: dict[int, str]) -> bool:
        """Whether the spaces and dashes of a hit mean the same as the quote's."""
        found = self.text[start:end].translate(_FOLDED)
        if len(_GAP.sub("", found)) != len(skeleton):  # The hit ends inside a ligature.
            return False
        own, outside = _gaps(found), self.text[max(0, start - 4) : start].translate(_UNMARKED)
        for at in own.keys() | gaps.keys():
            ours, theirs = own.get(at, ""), gaps.get(at, "")
            if ours != theirs or at == 0:
                before = skeleton[max(0, at - 6) : at].translate(_UNMARKED)
                after = skeleton[at : at + 3]
                if not _readings(ours, before or outside, after) & _readings(theirs, before, after):
                    return False
        return True

    def _original(self, index: int) -> int:
        """The index of the character that the skeleton's character `index` came from."""
        chunk = bisect_right(self._offsets, index) - 1
        start = chunk * _CHUNK
        ends = accumulate(map(len, map(_SKELETON.__getitem__, map(ord, self.text[start : start + _CHUNK]))))
        return start + bisect_right(list(ends), index - self._offsets[chunk])

    def _over_dashes(self, at: int, step: int, dashes: int) -> int:
        """Move a hit's outermost character outwards over as many dashes as the quote has at that end."""
        probe, previous = at + step, ""
        while 0 <= probe < len(self.text) and not _SKELETON[ord(self.text[probe])]:
            char = _FOLDED[ord(self.text[probe])]
            if not (dashes or (char == previous and _DASH.match(char))):
                break
            if _DASH.match(char):
                dashes -= char != previous
                at = probe
            probe, previous = probe + step, char
        return at

    def may_cut(self, at: int) -> bool:
        """Whether a quote may start or end at `at`: not inside a word or a number."""
        if any(map(_is_mark, self.text[at : at + 1].translate(_FOLDED)[:1])):
            return False
        before = self.text[max(0, at - _CONTEXT) : at].translate(_UNMARKED)
        around, cut = before + self.text[at : at + _CONTEXT].translate(_UNMARKED), len(before)
        if _TWO_LETTERS.fullmatch(before[-1:] + around[cut : cut + 1]):
            return False
        return not any(m.start() < cut < m.end() for unit in _UNBREAKABLE for m in unit.finditer(around))


@cached(LRUCache(CACHED_CHARS, lambda source: len(source.text) + _ENTRY_CHARS), lock=threading.Lock())
def prepare(text: str) -> Source:
    return Source(text)


def _as_rows(quote: str) -> list[str]:
    """The table row that a quote would be if it was copied from a CSV file or a spreadsheet."""
    return [quote.replace(delimiter, " | ") for delimiter in ";\t," if delimiter in quote]


def _unwrapped(text: str) -> str:
    return "\n".join(re.sub(r"\s+", " ", paragraph) for paragraph in _NEW_PARAGRAPH.split(text))


def _ordered(skeleton: str) -> str:
    """Put stacked accents in one order. Real stacks are short, and sorting a huge one is quadratic."""
    if unicodedata.is_normalized("NFD", skeleton):
        return skeleton
    return re.sub(r"[^\w\x00-\x7f]{2,30}", lambda run: unicodedata.normalize("NFD", run[0]), skeleton)


def _gaps(folded: str) -> dict[int, str]:
    """The runs of spaces and dashes, by their place in the skeleton."""
    gaps, removed = {}, 0
    for gap in _GAP.finditer(folded):
        gaps[gap.start() - removed] = gap[0]
        removed += len(gap[0])
    return gaps


def _readings(gap: str, before: str, after: str) -> set[str]:
    """What a gap may stand for: nothing, a space, or some dashes of which the last may be a sign."""
    if _WRAP_HYPHEN.fullmatch(gap) and _TWO_LETTERS.fullmatch(before[-1:] + after[:1]):
        return {"", "-"}
    if gap == "\n" and _TWO_KOREAN_LETTERS.fullmatch(before[-1:] + after[:1]):
        return {"", " "}  # Korean wraps inside words too, with no hyphen.
    if gap.count("\n") > 1 and not gap.strip() and re.fullmatch(r"\d{4}", before[-1:] + after):
        return {"\n"}  # With a space, 12 and the next paragraph's 500 would be the number 12 500.
    gap = gap.replace(_SOFT, "")
    if dashes := _DASH.findall(gap):
        touches = gap.endswith(dashes[-1]) and _STARTS_A_NUMBER.match(after)
        joins = gap == dashes[-1] and _ENDS_A_TERM.search(before)
        return {"-" * len(dashes) + ("sign" if touches and not joins else "")}
    # A space carries no meaning in Chinese, inside French quotation marks or before a French colon.
    free = _SPACE_FREE_BEFORE.match(after) or _SPACE_FREE_AFTER.search(before)
    return {" " if gap and not free else ""}
