import io
import zipfile

import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from PIL import Image

from adapters.sources.office_repairs import MAX_UNPACKED_BYTES
from tests.adapters.sources.files import saved, word, zipped
from tests.adapters.sources.reading import read, refusal


def text_of(document):
    return read("a.docx", saved(document.save)).text


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def box(state):
    start = (
        f'<w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>{state}</w:checkBox></w:ffData></w:fldChar>'
    )
    return f'<w:r>{start}</w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


def test_headings_are_marked_and_a_hidden_style_hides():
    document = word()
    document.add_heading("Costs", 2)
    document.styles["Strong"].font.hidden = True
    document.add_paragraph("Shown.").add_run(" Hidden.", "Strong")
    assert text_of(document) == "## Costs\n\nShown."


def test_a_picture_inside_a_sentence_leaves_a_mark_and_a_warning():
    document, picture = word("It was"), saved(lambda file: Image.new("L", (1, 1)).save(file, "png"))
    document.paragraphs[0].add_run().add_picture(io.BytesIO(picture))
    document.paragraphs[0].add_run("99%.")
    document.add_picture(io.BytesIO(picture))
    found = read("a.docx", saved(document.save))
    assert (found.title, found.text) == ("a.docx (1 place not read)", "It was \ufffd 99%.")


def test_a_merged_or_late_cell_stays_under_its_heading():
    document = word()
    table = document.add_table(3, 2)
    table.cell(0, 1).merge(table.cell(1, 1)).text = "both"
    table.cell(1, 0).text, table.cell(2, 1).text = "a", "late"
    late = table.rows[2]._tr
    late.replace(late[0], parse_xml(f'<w:trPr {nsdecls("w")}><w:gridBefore w:val="1"/></w:trPr>'))
    assert text_of(document) == "|  | both |\n| a | both |\n|  | late |"


def test_the_strict_format_is_read_and_repaired():
    document = word("10")
    document.paragraphs[0].add_run("6").font.superscript = True
    usual, strict = (
        b"schemas.openxmlformats.org/wordprocessingml/2006",
        b"purl.oclc.org/ooxml/wordprocessingml",
    )
    with zipfile.ZipFile(io.BytesIO(saved(document.save))) as archive:
        parts = {name: archive.read(name).replace(usual, strict) for name in archive.namelist()}
    assert read("a.docx", zipped(parts)).text == "10⁶"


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
        (run("x", "<w:strike/>") + run("x", "<w:dstrike/>") + run("a"), "a"),
        (f'<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>{run(3)}', "−3"),
        (f'<w:r><w:sym w:font="Webdings" w:char="F072"/></w:r>{run(3)}', "\ufffd3"),
        (run(40) + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("s"), "40µs"),
        (box('<w:default w:val="0"/>') + run("Yes") + box("<w:checked/>") + run("No"), "☐Yes☒No"),
        (f"<m:oMath {nsdecls('m')}><m:r><m:t>&lt;</m:t></m:r></m:oMath>{run(99)}", "<99"),
        (f"<w:r><w:ruby><w:rt>{run('ひ')}</w:rt><w:rubyBase>{run('非')}</w:rubyBase></w:ruby></w:r>", "非"),
    ],
    ids=[
        "tracked changes",
        "wrappers",
        "superscript",
        "hidden",
        "text box",
        "struck",
        "symbol",
        "unknown symbol",
        "symbol font",
        "check boxes",
        "equation",
        "furigana",
    ],
)
def test_the_text_is_what_word_shows(inside, text):
    document = word()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{inside}</w:p>"))
    assert text_of(document) == text


def test_footnotes_follow_the_text():
    document = word("Body.")
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote w:id='2'><w:p>{run('Note.')}</w:p></w:footnote>"
    notes += "</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    mark = f"<w:r {nsdecls('w')}><w:footnoteReference w:id='2'/></w:r>"
    document.paragraphs[0]._p.append(parse_xml(mark))
    assert text_of(document) == "Body.[^1]\n\n[^1]: Note."


def test_a_document_without_text_is_refused():
    assert "has no text" in refusal("a.docx", saved(word().save)).message


def test_an_archive_that_unpacks_huge_is_refused_unopened(monkeypatch):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(MAX_UNPACKED_BYTES + 1))
    monkeypatch.delattr(zipfile.ZipFile, "open")
    assert "unpacks to more than 100 MB" in refusal("a.docx", file.getvalue()).message


def test_a_hyphen_that_does_not_break_is_kept():
    document = word("It takes 10")
    run = document.paragraphs[0].add_run("20 days.").element
    run.insert(0, run.makeelement(run.tag.removesuffix("r") + "noBreakHyphen"))
    assert read("a.docx", saved(document.save)).text == "It takes 10-20 days."
