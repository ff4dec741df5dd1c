"""Small files in the binary formats."""

import io
import zipfile

import docx
import openpyxl
import pptx
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject


def pdf(*pages, password=None, metadata=None):
    """Each page is its text, or the bytes that draw it. An empty one has no text layer, like a scan."""
    writer = PdfWriter()
    font = _names(Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding")
    for text in pages:
        page = writer.add_blank_page(612, 792)
        fonts = DictionaryObject({NameObject("/F1"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream = ContentStream(None, writer)
        stream.set_data(text if isinstance(text, bytes) else printed(text))
        page.replace_contents(stream)
    if metadata:
        writer.add_metadata(metadata)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    return saved(writer.write)


def printed(text, x=40, y=750, size=10):
    lines = " T* ".join(f"<{line.encode('cp1252').hex()}> Tj" for line in text.splitlines())
    return f"BT /F1 {size} Tf 12 TL {x} {y} Td {lines} ET ".encode()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def deck(*texts):
    """A slide for each text, with no title."""
    slides = pptx.Presentation()
    for text in texts:
        slides.slides.add_slide(slides.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text = text
    return slides


def open_document(kind, body, styles=""):
    """`kind` is text, spreadsheet or presentation."""
    spaces = {name: name for name in ("office", "style", "text", "table", "presentation")} | {
        "draw": "drawing"
    }
    declared = " ".join(
        f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in spaces.items()
    )
    content = (
        f"<office:document-content {declared}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def word(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return document


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def _names(**entries):
    return DictionaryObject({NameObject(f"/{key}"): NameObject(f"/{name}") for key, name in entries.items()})
