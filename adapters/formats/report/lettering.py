"""Measuring and wrapping text in the font that comes with Moot, so that no system font is needed."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from fontTools.ttLib import TTFont

_UNKNOWN_WIDTH = 0.62
_NOT_TEXT = frozenset({"Cc", "Cn", "Co", "Cs"})


@dataclass(frozen=True)
class Line:
    text: str
    width: float

    @property
    def measured(self) -> bool:
        """Whether the width is exact, which it is when the font has every character."""
        return all(map(has_glyph, self.text))


def font_file(*, bold: bool) -> str:
    return str(files("font_roboto") / "files" / f"Roboto-{'Bold' if bold else 'Regular'}.ttf")


def has_glyph(char: str) -> bool:
    return char in _advances(bold=False)


def width(text: str, size: float, *, bold: bool = False) -> float:
    advances = _advances(bold=bold)
    return size * sum(advances[char] if char in advances else _guess(char) for char in text)


def wrap(text: str, size: float, room: float, most: int, *, bold: bool = False) -> tuple[Line, ...]:
    """Break `text` into at most `most` lines. What does not fit gives way to an ellipsis."""

    def fitting(words: str, space: float) -> str:
        for end, char in enumerate(words):
            if (space := space - width(char, size, bold=bold)) < 0:
                whole = words[: end + 1].rpartition(" ")[0]
                return whole if len(whole) > end // 2 else words[:end]
        return words

    composed = unicodedata.normalize("NFC", " ".join(text.split()))
    rest = "".join(char for char in composed if unicodedata.category(char) not in _NOT_TEXT).strip()
    lines: list[str] = []
    while rest and len(lines) < most:
        line = fitting(rest, room)
        if line != rest and len(lines) == most - 1:
            line = fitting(rest, room - size).rstrip(" ,;:.") + "…"
        lines.append(line)
        rest = rest[len(line) :].lstrip()
    return tuple(Line(line, width(line, size, bold=bold)) for line in lines)


@cache
def _advances(*, bold: bool) -> dict[str, float]:
    """Each character's width, as a share of the font's size."""
    with TTFont(font_file(bold=bold)) as font:
        em, metrics = font["head"].unitsPerEm, font["hmtx"]
        return {chr(code): metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}


def _guess(char: str) -> float:
    if unicodedata.category(char) in ("Mn", "Cf"):
        return 0
    return 1 if unicodedata.east_asian_width(char) in "WF" else _UNKNOWN_WIDTH
