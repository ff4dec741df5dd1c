"""The log as CSV: a row for each record, and a column for each part that a record can have."""

import csv
import io
import re
from collections.abc import Sequence

from bot.cards.blocks import Text
from bot.cards.record_parts import FACTS, SECTIONS, Said, Told, plain
from bot.results.records import RecordShown
from bot.rules.values import clean

_CELL_UNITS = 32_767  # What an Excel cell holds, in UTF-16 units. The rest would spill into new rows.
_CUT = "… (cut to fit a cell; the HTML export has all of it)"
_FORMULA = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*[-+=@－＋＝＠]")
_FORMULA_INSIDE = re.compile(r'(?<=[;\t\n])(?="*[-+=@－＋＝＠])')


def write(records: Sequence[RecordShown]) -> bytes:
    """The CSV file. It starts with a byte order mark, without which Excel does not read it as UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out)
    # Excel takes a file that begins with "ID" in capitals for another format.
    writer.writerow(["Id", "Title", "Status", "Date", "By", *SECTIONS, *FACTS, "Link"])
    writer.writerows(map(_cell, _row(Told(shown))) for shown in records)
    return out.getvalue().encode("utf-8-sig")


def _row(told: Told) -> list[str]:
    record, by = told.record, told.record.decision.by
    return [
        *(record.id, record.question, told.shown.status, told.day, by.called if by else ""),
        *(_words(told.sections.get(title, Said())) for title in SECTIONS),
        *(plain(told.facts.get(title, ())) for title in FACTS),
        record.link or "",
    ]


def _words(said: Said) -> str:
    texts = (block.spans for block in said.blocks if isinstance(block, Text))
    return "\n".join(map(plain, [*said.lines, *texts]))


def _cell(text: str) -> str:
    """Text that no spreadsheet runs as a formula."""
    # Where the list separator is a semicolon, Excel can start a cell after one, or after a line end.
    text = _FORMULA_INSIDE.sub(" ", clean(text))
    if _FORMULA.match(text):
        text = f"'{text}"
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _CELL_UNITS:
        return text
    return units[: 2 * (_CELL_UNITS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
