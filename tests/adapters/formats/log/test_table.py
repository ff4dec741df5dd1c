"""The log as CSV, as spreadsheets read it."""

import codecs
import csv
import io

import pytest

from adapters.formats.log import table
from tests.adapters.formats.log.records import logged

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r=1+1", "  =1+1", "＝1+1", "\u200b=1+1"]
HIDDEN_FORMULAS = ['a",=1+1', "a;=1+1;", 'a;"=1+1"', "a\n=1+1", "a\t=1+1"]


def rows(content, delimiter=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


@pytest.mark.parametrize("typed", FORMULAS + HIDDEN_FORMULAS)
def test_no_cell_begins_a_formula_whichever_separator_is_assumed(typed):
    content = table.write([logged(1, typed, typed, by=typed, context=typed)])
    cells = [cell for mark in ",;\t" for row in rows(content, mark) for cell in row]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@", "＝", "\t", "\r"))] == []
    assert typed.strip()[-4:-1] in rows(content)[1][1]


def test_ordinary_text_comes_back_as_it_was_typed():
    reason = 'Größe, "quoted"; a = b - 1\n日本語 😀'
    content = table.write([logged(1, "Title", reason)])
    header, row = rows(content)
    assert content.startswith(codecs.BOM_UTF8)
    assert content.endswith(b"\r\n")
    assert dict(zip(header, row, strict=True))["Why"] == reason


def test_a_text_that_is_too_long_for_a_cell_is_cut_and_says_so():
    header, row = rows(table.write([logged(1, "Title", context="😀" * 20_000)]))
    cell = row[header.index("Context")]
    assert 32_000 < len(cell.encode("utf-16-le")) // 2 <= 32_767
    assert cell.endswith("has all of it)")
