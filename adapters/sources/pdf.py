"""PDF, page by page."""

import io
from datetime import date

from pypdf import PasswordType, PdfReader
from pypdf.errors import LimitReachedError

from bot.rules.arguing.evidence import Document, check_length
from bot.rules.refusal import Refusal
from bot.rules.text.dates import stated_date

MAX_PAGES = 2_000


def read(name: str, content: bytes, charset: str = "") -> Document:
    locked = Refusal("encrypted", f"{name} is encrypted. Save a copy without the password, and add that.")
    try:
        pdf = PdfReader(io.BytesIO(content))
    except NotImplementedError as error:  # Encrypted to a certificate or by a rights server.
        raise locked from error
    if pdf.is_encrypted and pdf.decrypt("") == PasswordType.NOT_DECRYPTED:
        raise locked
    if len(pdf.pages) > MAX_PAGES:
        raise Refusal("too_large", f"{name} has more than {MAX_PAGES:,} pages. Add the part that matters.")
    pages, length = [], 0
    for page in pdf.pages:
        try:
            pages.append(page.extract_text().replace("\f", "\n").strip())
        except LimitReachedError as error:
            raise Refusal(
                "too_large", f"{name} unpacks to more than Moot reads. Add the part that matters."
            ) from error
        length += len(pages[-1])
        check_length(name, length)
    if not length:
        raise Refusal("scanned", f"{name} has no text: its pages are scanned or blank. Run OCR on it first.")
    text = "\n\f".join(pages)
    title = name
    if textless := pages.count(""):
        title = f"{name} (no text on {textless} of {len(pages)} pages)"
    return Document(title, name, text, published=stated_date(text) or _created(pdf), paged=True)


def _created(pdf: PdfReader) -> date | None:
    try:
        created = pdf.metadata.creation_date if pdf.metadata else None
    except ValueError:
        return None
    return created.date() if created else None
