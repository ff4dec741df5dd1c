"""E-mail, and pages saved in its form (MHTML), as Confluence's "Export to Word" is."""

import email.policy
import re
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import MIMEPart
from typing import Any

from adapters.sources import html, text
from adapters.sources.decoding import raw_text
from bot.rules.arguing.evidence import Document
from bot.rules.refusal import Refusal
from bot.rules.values import counted

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_HEADERS: Any = HeaderRegistry()
# Addresses are only shown. Parsing them would fail on a malformed one.
_HEADERS.registry |= dict.fromkeys(("from", "to", "cc"), UnstructuredHeader)
_POLICY = email.policy.default.clone(header_factory=_HEADERS)


def read(name: str, content: bytes, charset: str = "") -> Document:
    lines = content.removeprefix(b"\xef\xbb\xbf").splitlines()
    if b"delsp=" not in content.lower():  # There, a space at a line's end has a meaning.
        # Spaces after the "=" that wraps a line would cut a word or a figure in two.
        lines = [line.rstrip() for line in lines]
    message = email.message_from_bytes(b"\n".join(lines), policy=_POLICY)
    parts: list[Any] = _text_parts(message)
    written = "\n\n".join(map(_text, parts))
    if not written.strip():
        raise Refusal("empty", f"{name} has no text, or is encrypted. Add its attachments as files.")
    reader = html.read if parts[0].get_content_subtype() == "html" else text.read
    document = reader(name, written.encode(), "utf-8")
    if "@" not in message.get("From", "") and "To" not in message:  # A saved page: its date is the export's.
        return document
    head = "".join(f"{key}: {message[key]}\n" for key in _SHOWN if key in message)
    sent = message["Date"].datetime if "Date" in message else None
    attached = sum(map(_is_attached, message.walk()))
    title = f"{name} ({counted(attached, 'attachment')} not read)" if attached else name
    return Document(title, name, f"{head}\n{document.text}", published=sent.date() if sent else None)


def _text(part: Any) -> str:
    written = raw_text(part.get_payload(decode=True), part.get_content_charset(""))
    if str(part.get_param("delsp")).lower() == "yes":  # A space ends each wrapped line, even inside a word.
        return re.sub(r" \r?\n", "", written)
    return written


def _text_parts(message: MIMEPart) -> list[MIMEPart]:
    """Only HTML shows what is struck out. Apple Mail goes on in a new part after each attachment."""
    if (body := message.get_body(("html", "plain"))) is None:
        return []
    groups = (list(p.iter_parts()) for p in message.walk() if p.get_content_type() == "multipart/mixed")
    beside = next((group for group in groups if body in group), [])
    same_kind = (part for part in beside if part.get_content_type() == body.get_content_type())
    return [part for part in same_kind if not _is_attached(part)] or [body]


def _is_attached(part: MIMEPart) -> bool:
    return part.is_attachment() or bool(part.get_filename())
