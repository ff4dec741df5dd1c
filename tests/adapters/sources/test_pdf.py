import io
import sys
import zlib
from datetime import date

import pytest
from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    NameObject,
    RectangleObject,
    StreamObject,
    TextStringObject,
)

import adapters.sources.pdf
from adapters.sources.isolation import MAX_MEMORY_BYTES
from adapters.sources.reader import SourceReader
from bot.commands.grammar import Upload
from bot.rules.text.quotes import Source
from tests.adapters.sources.files import pdf, printed, saved
from tests.adapters.sources.reading import read, refusal, refused


def test_a_quote_is_found_on_its_page_even_after_pages_without_text():
    document = read("a.pdf", pdf("", "First.", "", "The café handled\n1,500 jobs."))
    assert Source(document.text).find("The café handled 1,500 jobs").page == 4
    assert document.paged
    assert document.title == "a.pdf (no text on 2 of 4 pages)"


def test_a_scan_is_refused_as_one():
    assert "OCR" in refusal("a.pdf", pdf("", "")).message


def test_a_password_is_refused_but_a_ban_on_editing_is_not():
    assert refusal("a.pdf", pdf("Text.", password="secret")).code == "encrypted"
    assert read("a.pdf", pdf("Text.", password="")).text == "Text."


@pytest.mark.parametrize(
    ("text", "created", "published"),
    [
        ("Date: 2024-03-01", "D:20200102", date(2024, 3, 1)),
        ("Text.", "D:20200102", date(2020, 1, 2)),
        ("Text.", "last week", None),
    ],
)
def test_a_stated_date_comes_before_the_files_own(text, created, published):
    assert read("a.pdf", pdf(text, metadata={"/CreationDate": created})).published == published


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(adapters.sources.pdf, "MAX_PAGES", 2)
    assert "more than 2 pages" in refusal("a.pdf", pdf("a", "b", "c")).message


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits the parser's memory.")
async def test_a_page_that_unpacks_huge_is_refused():
    packer, stream = zlib.compressobj(), StreamObject()
    first, later = (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    stream.set_data(first + later * (MAX_MEMORY_BYTES // 2**20))
    stream[NameObject("/Filter")] = NameObject("/FlateDecode")
    writer = PdfWriter(clone_from=io.BytesIO(pdf("Text.")))
    writer.pages[0][NameObject("/Contents")] = writer._add_object(stream)
    refusal = await refused(SourceReader().read(Upload.of("a.pdf", saved(writer.write))))
    assert "too large" in refusal.message


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (b"BT /F1 10 Tf 40 700 Td (in 10) Tj /F1 6 Tf 4 Ts (6) Tj /F1 10 Tf 0 Ts (. So) Tj ET", "in 10⁶. So"),
        (b"BT /F1 10 Tf 40 700 Td (CO) Tj /F1 6 Tf -2 Ts (2) Tj ET", "CO₂"),
        (printed("Total", size=16) + printed("450", x=200, y=754, size=8), "Total 450"),
        (printed("120") + printed("950 or 4 800", x=90), "120\t950 or 4 800"),
        (printed("may not go") + b"0.5 w 62 753 m 76 753 l S", "may  go"),
        (printed("may not go") + b"0.5 w 62 748 m 76 748 l S", "may not go"),
        (printed("may not go") + b"0.5 w 10 753 m 500 753 l S", "may not go"),
        (printed("a well-\nknown one"), "a well-\nknown one"),
        (b"BT /F1 10 Tf 40 700 Td (by \\0013) Tj ET", "by \ufffd3"),
    ],
    ids=[
        "raised",
        "lowered",
        "small cell",
        "cells",
        "struck",
        "underlined",
        "grid line",
        "hyphen",
        "unmapped",
    ],
)
def test_the_text_is_what_the_page_shows(drawn, text):
    assert read("a.pdf", pdf(drawn)).text == text


@pytest.mark.parametrize(
    ("footers", "height", "top"),
    [(("17", ""), 30, ""), (("- 4 -", "- 5 -"), 100, ""), (("4 Acme", "5 Acme"), 50, "4 Acme\n\n")],
)
def test_a_page_number_or_footer_is_no_part_of_a_sentence(footers, height, top):
    first, second = (printed(footer, y=height) for footer in footers)
    document = read("a.pdf", pdf(printed("The loss was", y=140) + first, printed("zero.") + second))
    assert document.text == f"{top}The loss was\n\fzero."


def test_a_figure_at_the_foot_of_each_page_is_kept():
    pages = (printed("Costs", y=400) + printed(f"Total {total}", y=50) for total in (450, 980))
    assert read("a.pdf", pdf(*pages)).text == "Costs\nTotal 450\n\fCosts\nTotal 980"


def test_a_forms_values_and_boxes_stand_beside_their_labels():
    writer = PdfWriter(clone_from=io.BytesIO(pdf(printed("Price:") + printed("Encrypted", x=60, y=700))))
    fields = ArrayObject()
    for kind, value, box in [("/Tx", "18,400", (90, 745, 200, 760)), ("/Btn", "Off", (40, 698, 52, 710))]:
        field = {"/Subtype": NameObject("/Widget"), "/FT": NameObject(kind), "/Rect": RectangleObject(box)}
        field |= {"/T": TextStringObject(kind), "/V": TextStringObject(value)}
        added = writer.add_annotation(0, DictionaryObject({NameObject(k): v for k, v in field.items()}))
        fields.append(added.indirect_reference)
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): fields})
    assert read("a.pdf", saved(writer.write)).text == "Price: 18,400\n☐ Encrypted"


def test_a_raised_letter_after_a_figure_is_a_power():
    page = b"BT /F1 10 Tf 40 700 Td (It takes 2) Tj /F1 6 Tf 4 Ts (n) Tj ET"
    assert read("a.pdf", pdf(page)).text == "It takes 2^n"


def test_a_slides_thicker_line_strikes_its_text_out_and_a_highlight_does_not():
    struck = printed("Free", y=700, size=32) + b"2 w 40 709 m 106 709 l S "
    highlighted = b"40 599 13 7 re f " + printed("Paid", y=600, size=7)
    assert read("a.pdf", pdf(struck + highlighted)).text == "Paid"
