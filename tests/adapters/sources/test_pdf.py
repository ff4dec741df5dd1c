from datetime import date

import pytest
from pypdf import PdfWriter
from pypdf.generic import NameObject

import adapters.sources.pdf
from bot.rules.text.quotes import Source
from tests.adapters.sources.files import pdf, saved
from tests.adapters.sources.reading import read, refusal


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


def test_a_page_that_unpacks_huge_is_refused(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf("Text."))
    writer = PdfWriter(clone_from=tmp_path / "a.pdf")
    stream = writer.pages[0].get_contents()
    stream.set_data(b" " * 80_000_000)
    writer.pages[0][NameObject("/Contents")] = writer._add_object(stream.flate_encode(level=1))
    assert "unpacks to more" in refusal("a.pdf", saved(writer.write)).message
