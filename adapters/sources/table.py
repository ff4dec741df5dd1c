"""CSV, with any delimiter and with title rows above the header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from adapters.sources.decoding import decode
from adapters.sources.layout import row
from bot.rules.arguing.evidence import Document
from bot.rules.refusal import Refusal
from bot.rules.text.dates import stated_date

_DELIMITERS = "\t;|,"  # On a tie the earlier wins, since commas also stand in prose and in numbers.
_SAMPLE_CHARS = 65_536
_MOST_TITLE_ROWS = 10
_EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """The cells up to the last one that is filled, and the lines of the file that hold them."""

    cells: list[str]
    line: int
    last_line: int


def read(name: str, content: bytes, charset: str = "") -> Document:
    """Title rows stay in the text, since they often give the units."""
    table = (found.cells for found in rows(name, decode(name, content, charset)))
    head = list(islice(table, _MOST_TITLE_ROWS))
    published = stated_date("\n".join(map(" ".join, head)))
    return Document(name, name, "\n".join(map(row, chain(head, table))), published=published)


def rows(name: str, text: str) -> Iterator[Row]:
    """The rows that are not empty."""
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() - 1 :]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(text[:_SAMPLE_CHARS], candidate))
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " "), 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(cells, line, reader.line_num)
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(
            "unreadable", f"{name} has a cell on line {line} that is too long. Look for an unclosed quote."
        ) from error


def _fit(sample: str, delimiter: str) -> tuple[bool, int, int]:
    """Whether the delimiter splits most rows, how many come out equally wide, and how wide."""
    parsed = list(filter(None, csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)))
    widths = Counter(len(cells) for cells in parsed if len(cells) > 1)
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return widths.total() * 2 >= len(parsed), count, width
