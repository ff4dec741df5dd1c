"""CSV, with any delimiter and with title rows above the header."""

import csv
import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from adapters.sources.decoding import decode
from bot.rules.arguing.evidence import Document, check_length
from bot.rules.refusal import Refusal
from bot.rules.text.dates import stated_date

_SAMPLE_CHARS, _MOST_TITLE_ROWS, _MOST_STRAY_QUOTES = 8_192, 10, 1_000
_EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)
_COLUMN_OF_AMOUNTS = re.compile(r"[^,;\t|\n]+(?:\n++[-+$€£]?\d+(?:,\d+)*+(?:\.\d+)?(?: ?[%$€£])?)+")


class Row(NamedTuple):
    """The cells up to the last one that is filled, and the lines of the file that hold them."""

    cells: list[str]
    line: int
    last_line: int


def read(name: str, content: bytes, charset: str = "") -> Document:
    """Title rows stay in the text, since they often give the units."""
    lines, length = [], -1
    for found in rows(name, decode(name, content, charset, evidence=True)):
        lines.append(row(found.cells))
        check_length(name, length := length + len(lines[-1]) + 1)
    return Document(name, name, "\n".join(lines), published=date_above(lines))


def date_above(lines: list[str]) -> date | None:
    return stated_date("\n".join(line.replace("|", "").strip() for line in lines[:_MOST_TITLE_ROWS]))


def row(cells: Iterable[str]) -> str:
    """How every format writes a table's row. The outer bars keep a figure from running on into the next."""
    words = [one_line(cell) for cell in cells]
    while words and not words[-1]:
        words.pop()
    return f"| {' | '.join(words)} |" if words else ""


def one_line(cell: str) -> str:
    """Figures on two lines are parted by a semicolon, or 10 above 200 would read as the number 10 200."""
    return " ".join(re.sub(r"(?<=\d)[^\S\n]*+\n\s*+(?=\d)", "; ", cell).split())


def rows(name: str, text: str) -> Iterator[Row]:
    """The rows that are not empty. A line whose quotes do not pair up is split as it stands."""
    hint = _EXCEL_HINT.match(text)
    delimiter = hint[1] if hint else _delimiter(text[:_SAMPLE_CHARS])
    lines, done = text.split("\n"), int(bool(hint))
    for _ in range(_MOST_STRAY_QUOTES):
        start, rest = done, (f"{lines[at]}\n" for at in range(done, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True)
        try:
            for cells in reader:
                yield from _filled(cells, done + 1, done := start + reader.line_num)
            return
        except csv.Error:
            yield from _filled(lines[done].split(delimiter), done + 1, done := done + 1)
    raise Refusal("unreadable", f"{name} has too many unclosed quotes, as on line {done}. Save it again.")


def _delimiter(sample: str) -> str:
    from clevercsv import Detector  # Slow to import.

    if _COLUMN_OF_AMOUNTS.fullmatch(sample):
        return ";"
    dialect = Detector().detect(sample, delimiters=list("\t;|,"))
    return (dialect.delimiter if dialect else None) or ";"


def _filled(raw: list[str], line: int, last_line: int) -> list[Row]:
    cells = [cell.strip() for cell in raw]
    while cells and not cells[-1]:
        cells.pop()
    return [Row(cells, line, last_line)] if cells else []
