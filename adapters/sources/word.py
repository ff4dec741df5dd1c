"""Word documents (docx), as they read with every tracked change accepted."""

import io
import zipfile
from collections.abc import Iterator

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from lxml import etree

from adapters.sources.decoding import FORMATS
from adapters.sources.layout import row, shifted
from bot.rules.arguing.evidence import Document, check_length
from bot.rules.refusal import Refusal
from bot.rules.text.dates import stated_date

Element = etree._Element

MAX_UNPACKED_BYTES = 100 * 2**20
_MOST_SPANNED = 63  # Word's own limit on columns.
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# A text box is stored twice, the second time as a fallback for old versions of Word.
_UNSHOWN = (qn("w:del"), qn("w:moveFrom"), "{*}Fallback")


def read(name: str, content: bytes, charset: str = "") -> Document:
    _check_archive(name, content)
    document = docx.Document(io.BytesIO(content))
    notes = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes")) and not link.is_external
    ]
    roots = [document.element.body, *notes]
    for root in roots:
        etree.strip_elements(root, *_UNSHOWN)
    blocks, length = [], 0
    for block in (block for root in roots for block in _blocks(root) if block):
        blocks.append(block)
        length += len(block)
        check_length(name, length)
    if not (text := "\n\n".join(blocks)):
        raise Refusal("empty", f"{name} has no text. If it holds scanned pages, run OCR on them first.")
    # The file's own dates are often those of its template, so only a date in the text counts.
    return Document(name, name, text, published=stated_date(text))


def _check_archive(name: str, content: bytes) -> None:
    """Python-docx unpacks every part into memory, so the archive's directory is read first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise Refusal(
            "too_large",
            f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB. Add the part that matters.",
        )
    if not any(part.filename.startswith("word/") for part in parts):
        raise Refusal(
            "unknown_type",
            f"{name} is a spreadsheet, a presentation or another archive. Save it as {FORMATS}.",
        )


def _outermost(parent: Element, *tags: str) -> Iterator[Element]:
    """Looks through wrappers such as content controls, whose text python-docx's own lists leave out."""
    wanted = {qn(tag) for tag in tags}
    for child in parent:
        if child.tag in wanted:
            yield child
        else:
            yield from _outermost(child, *tags)


def _blocks(parent: Element) -> Iterator[str]:
    for block in _outermost(parent, "w:p", "w:tbl"):
        if block.tag == qn("w:tbl"):
            yield "\n".join(filter(None, (row(_cells(tr)) for tr in _outermost(block, "w:tr"))))
        else:
            yield "".join(map(_run, _outermost(block, "w:r"))).strip()
            for box in _outermost(block, "w:txbxContent"):
                yield from _blocks(box)


def _cells(tr: Element) -> Iterator[str]:
    for cell in _outermost(tr, "w:tc"):
        yield " ".join(_blocks(cell))
        yield from [""] * (min(int(_setting(cell, "w:tcPr", "w:gridSpan") or 1), _MOST_SPANNED) - 1)


def _run(run: Element) -> str:
    hidden = run.find(f"{qn('w:rPr')}/{qn('w:vanish')}")
    if hidden is not None and hidden.get(qn("w:val")) not in ("0", "false", "off"):
        return ""
    text = "".join(
        part.text or "" if part.tag == qn("w:t") else _CHARACTERS.get(str(part.tag), "") for part in run
    )
    shift = _setting(run, "w:rPr", "w:vertAlign")
    return shifted(text, up=shift == "superscript") if shift in ("superscript", "subscript") else text


def _setting(element: Element, group: str, name: str) -> str:
    found = element.find(f"{qn(group)}/{qn(name)}")
    return "" if found is None else found.get(qn("w:val"), "")
