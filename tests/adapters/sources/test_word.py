import io
import zipfile

import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml

from adapters.sources.word import MAX_UNPACKED_BYTES
from tests.adapters.sources.files import saved, word
from tests.adapters.sources.reading import read, refusal


def text_of(document):
    return read("a.docx", saved(document.save)).text


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def test_paragraphs_and_tables_keep_their_order():
    document = word("Before.")
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "both"
    table.cell(0, 2).text = "last"
    table.cell(1, 2).text = "3"
    document.add_paragraph("After.")
    assert text_of(document) == "Before.\n\n| both |  | last |\n|  |  | 3 |\n\nAfter."


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        (f"<w:del>{run(900)}</w:del><w:ins>{run(1500)}</w:ins>", "1500"),
        (
            f"<w:sdt><w:sdtContent>{run('a')}</w:sdtContent></w:sdt><w:hyperlink>{run('b')}</w:hyperlink>",
            "ab",
        ),
        (run(10) + run(2, '<w:vertAlign w:val="superscript"/>'), "10²"),
        (run("x", "<w:vanish/>") + run("a", '<w:vanish w:val="0"/>'), "a"),
        (
            f"{run('a')}<w:r><w:pict><w:txbxContent><w:p>{run('b')}</w:p></w:txbxContent></w:pict></w:r>",
            "a\n\nb",
        ),
    ],
    ids=["tracked changes", "wrappers", "superscript", "hidden", "text box"],
)
def test_the_text_is_what_word_shows(inside, text):
    document = word()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{inside}</w:p>"))
    assert text_of(document) == text


def test_footnotes_follow_the_text():
    document = word("Body.")
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p>{run('Note.')}</w:p></w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    assert text_of(document) == "Body.\n\nNote."


def test_a_document_without_text_is_refused():
    assert "has no text" in refusal("a.docx", saved(word().save)).message


def test_an_archive_that_unpacks_huge_is_refused_unopened(monkeypatch):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(MAX_UNPACKED_BYTES + 1))
    monkeypatch.delattr(zipfile.ZipFile, "open")
    assert "unpacks to more than 100 MB" in refusal("a.docx", file.getvalue()).message
