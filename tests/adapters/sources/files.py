"""Small files in the binary formats."""

import io

import docx
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject


def pdf(*pages, password=None, metadata=None):
    """Each page is its text. An empty one has no text layer, like a scan."""
    writer = PdfWriter()
    font = _names(Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding")
    for text in pages:
        page = writer.add_blank_page(612, 792)
        fonts = DictionaryObject({NameObject("/F1"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        lines = " T* ".join(f"<{line.encode('cp1252').hex()}> Tj" for line in text.splitlines())
        stream = ContentStream(None, writer)
        stream.set_data(f"BT /F1 10 Tf 12 TL 40 750 Td {lines} ET".encode())
        page.replace_contents(stream)
    if metadata:
        writer.add_metadata(metadata)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    return saved(writer.write)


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
