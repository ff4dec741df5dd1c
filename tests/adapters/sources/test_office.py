"""Excel, PowerPoint and OpenDocument. Word has a file of its own."""

import socket
from datetime import date

import docx
import pptx
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

import bot.rules.arguing.evidence
from bot.rules.arguing.evidence import describe, location
from bot.rules.text.quotes import Source
from bot.rules.topic.moves import Ground
from tests.adapters.sources.files import deck, open_document, saved, workbook, zipped
from tests.adapters.sources.reading import read, refusal


def where(document, quote):
    span = Source(document.text).find(quote)
    ground = Ground(evidence="E1", quote=quote, checked=True, line=span.line, page=span.page)
    return location(ground, describe(document, None, None))


def style(name, setting):
    opening = f'<style:style style:name="{name}" style:family="text">'
    return f"{opening}<style:text-properties {setting}/></style:style>"


def sheet_row(text, row="", cell=""):
    return (
        f"<table:table-row {row}><table:table-cell {cell}><text:p>{text}</text:p></table:table-cell>"
        "</table:table-row>"
    )


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.015, "0.0%", "1.5%"),
        (1234.5, '"$"#,##0', "$1,235"),
        (-1234.5, "#,##0.00;(#,##0.00)", "(1,234.50)"),
        (-5, "0;[Red]0", "-5"),
        (-5, "0;[Red]-0", "-5"),
        (0.1 + 0.2, "General", "0.3"),
        (date(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        ("=1+1", "General", "\ufffd"),
        (CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "6")), "General", "10⁶"),
        (CellRichText(TextBlock(InlineFont(strike=True), "90 "), "140"), "General", "140"),
    ],
)
def test_a_cell_reads_as_it_is_displayed(value, number_format, shown):
    book = workbook(["Rate", value])
    book.active["B1"].number_format = number_format
    assert read("a.xlsx", saved(book.save)).text == f"# Sheet\n| Rate | {shown} |"


def test_a_quote_has_its_sheet_and_row_whatever_is_empty_hidden_or_struck_out():
    book = workbook(
        [], [], [None, "Plan", "Price"], [None, "Hidden", 1], [None, "Struck"], [None, "Team", 400]
    )
    book.active.title = "Costs"
    book.active.row_dimensions[4].hidden = True
    book.active["B5"].font = Font(strike=True)
    book.create_sheet("Empty")
    book.create_sheet("Secret").append(["Hidden"])
    book["Secret"].sheet_state = "hidden"
    book.create_sheet("Risks")["A2"] = "Lock-in"
    document = read("a.xlsx", saved(book.save))
    assert where(document, "Team 400") == "sheet Costs, row 6"
    assert where(document, "Lock-in") == "sheet Risks, row 2"
    assert not any(word in document.text for word in ("Hidden", "Struck", "Empty"))


def test_an_empty_workbook_is_refused():
    assert refusal("a.xlsx", saved(workbook().save)).code == "empty"


def test_too_many_cells_are_refused_before_they_are_parsed(monkeypatch):
    monkeypatch.setattr(bot.rules.arguing.evidence, "MAX_DOCUMENT_CHARS", 100)
    assert refusal("a.xlsx", zipped({"xl/sheet.xml": "</c>" * 26})).code == "too_large"


def test_a_quote_has_its_slide_and_nothing_leaves_the_machine(monkeypatch):
    slides = deck("First.", "", "One in 10")
    raised = slides.slides[2].shapes[0].text_frame.paragraphs[0].add_run()
    raised.text = "6"
    raised.font._element.set("baseline", "30000")
    slides.slides[0].notes_slide.notes_text_frame.text = "A note."
    titled = slides.slides.add_slide(slides.slide_layouts[0])
    titled.shapes.title.text = "The end"
    monkeypatch.delattr(socket, "socket")
    document = read("a.pptx", saved(slides.save))
    assert document.text == "First.\n\nA note.\n\f\n\fOne in 10⁶\n\f## The end"
    assert where(document, "One in 10⁶") == "slide 3"


def test_open_document_text_is_what_the_writer_shows():
    styles = style("up", 'style:text-position="super 58%"') + style("off", 'text:display="none"')
    styles += style("out", 'style:text-line-through-style="solid"')
    body = (
        '<text:h text:outline-level="1">Trial</text:h><text:p>10<text:span text:style-name="up">6</text:span>'
        '<text:span text:style-name="off">x</text:span><text:span text:style-name="out">x</text:span>'
        "<office:annotation><text:p>x</text:p></office:annotation> "
        "<text:ruby><text:ruby-base>非</text:ruby-base><text:ruby-text>ひ</text:ruby-text></text:ruby></text:p>"
    )
    assert read("a.odt", open_document("text", body, styles)).text == "# Trial\n\n10⁶ 非"


def test_an_open_document_sheet_has_its_rows_as_displayed():
    rows = (
        sheet_row("", 'table:number-rows-repeated="2"'),
        sheet_row("Hidden", 'table:visibility="collapse"'),
        sheet_row("1.5%", cell='office:value-type="percentage" office:value="0.015"'),
        sheet_row("7", cell='office:value-type="float" office:value="-7"'),
    )
    table = f'<table:table table:name="Rates">{"".join(rows)}</table:table>'
    document = read("a.ods", open_document("spreadsheet", table))
    assert document.text == "# Rates\n\n\n\n| 1.5% |\n| -7 |"
    assert where(document, "1.5%") == "sheet Rates, row 4"


def test_an_open_document_presentation_has_its_slides():
    slide = (
        "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"
    )
    document = read("a.odp", open_document("presentation", "".join(map(slide.format, ("One.", "", "Two.")))))
    assert (document.text, where(document, "Two.")) == ("One.\n\f\n\fTwo.", "slide 3")


def test_an_encrypted_open_document_is_refused_as_one():
    parts = {"META-INF/manifest.xml": "<manifest:encryption-data/>", "content.xml": b"\x8f\x02"}
    assert refusal("a.odt", zipped(parts)).code == "encrypted"


def test_a_span_inside_a_raised_span_is_raised():
    styles = style("up", 'style:text-position="super 58%"') + style("bold", 'style:font-name="Arial"')
    inner = '<text:span text:style-name="bold">6</text:span>'
    body = f'<text:p>10<text:span text:style-name="up">{inner}</text:span> rows</text:p>'
    assert read("a.odt", open_document("text", body, styles)).text == "10⁶ rows"


def test_a_hidden_shape_is_not_read():
    slides = deck("Shown.", "Hidden.")
    slides.slides[1].shapes[0].element.nvSpPr.cNvPr.set("hidden", "1")
    assert read("a.pptx", saved(slides.save)).text == "Shown."


def test_a_presentation_without_slides_is_not_called_damaged():
    assert refusal("a.pptx", saved(pptx.Presentation().save)).message == "a.pptx has no slides."


def test_figures_in_two_paragraphs_of_a_cell_are_not_one_number():
    document = docx.Document()
    cell = document.add_table(1, 2).cell(0, 0)
    cell.text = "10"
    cell.add_paragraph("200")
    assert read("a.docx", saved(document.save)).text == "| 10; 200 |"
