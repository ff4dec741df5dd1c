import random
import zipfile

import pytest

from adapters.sources.formats import Format, recognise
from bot.rules.arguing.evidence import MAX_DOCUMENT_CHARS
from tests.adapters.sources.files import pdf, saved, word
from tests.adapters.sources.reading import read, refusal


def other_archive(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("notes.txt", "Text.")


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("report.txt", pdf("Text."), Format.PDF),
        ("report", saved(word("Text.").save), Format.OFFICE),
        ("export.xls", "<!-- saved --><HTML><p>Text.".encode("utf-16"), Format.HTML),
        ("page.doc", b"Subject: Exported\r\nMIME-Version: 1.0\r\n\r\nText.", Format.MAIL),
        ("pep.rst", b"PEP: 1\nContent-Type: text/x-rst\n\nMIME-Version: 1.0", Format.TEXT),
        ("cars.csv", b"BMW,4", Format.TABLE),
        ("DATA.CSV", b"a,b", Format.TABLE),
        ("README.md", b"<p align=center>A PDF starts with %PDF-1.7</p>", Format.TEXT),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_content_decides_before_the_name(name, content, kind):
    assert recognise(name, content) is kind


@pytest.mark.parametrize(
    ("name", "content", "code", "words"),
    [
        *((f"a.{suffix}", b"", "empty", "is empty") for suffix in ("txt", "csv", "html", "pdf", "docx")),
        ("blank.md", " \r\n".encode("utf-16"), "empty", "is empty"),
        ("blank.csv", b",,\n,,\n", "empty", "is empty"),
        ("app.html", b"<html><script>start()</script></html>", "empty", "scripts or a login"),
        ("shot.png", b"\x89PNG\r\n", "unknown_type", "a picture"),
        ("old.doc", b"\xd0\xcf\x11\xe0\xa1", "unknown_type", "encrypted or in an old Office format"),
        ("memo.rtf", b"{\\rtf1 Text}", "unknown_type", "Rich Text"),
        ("files.zip", saved(other_archive), "unknown_type", "an archive of another kind"),
        ("noise.bin", random.Random(1).randbytes(100_000), "unknown_type", "not a type"),
        ("program", b"\x7fELF\x02\x01\x01" + bytes(500), "unknown_type", "not a type"),
        *(
            (name, b"a\n" * MAX_DOCUMENT_CHARS, "too_large", "5,000,000 characters")
            for name in ("long.txt", "long.csv")
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, content, code, words):
    refused = refusal(name, content)
    assert refused.code == code
    assert words in refused.message


def test_text_keeps_its_markup_and_its_line_numbers():
    assert read("a.md", "\n\n# Title\n\n    *code*\n").text == "\n\n# Title\n\n    *code*"
