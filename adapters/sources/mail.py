"""E-mail, and pages saved in its form (MHTML), as Confluence's "Export to Word" is."""

import email
import email.policy

from adapters.sources import html, text
from bot.rules.arguing.evidence import Document
from bot.rules.refusal import Refusal
from bot.rules.values import counted


def read(name: str, content: bytes, charset: str = "") -> Document:
    # Spaces after the "=" that wraps a line would cut a word or a figure in two.
    lines = (line.rstrip() for line in content.removeprefix(b"\xef\xbb\xbf").splitlines())
    message = email.message_from_bytes(b"\n".join(lines), policy=email.policy.default)
    # Only the HTML part shows what is struck out.
    if (body := message.get_body(("html", "plain"))) is None:
        raise Refusal("empty", f"{name} has no text, or is encrypted. Add its attachments as files.")
    reader = html if body.get_content_subtype() == "html" else text
    document = reader.read(name, body.get_payload(decode=True), body.get_content_charset(""))
    if "@" not in message.get("From", ""):
        return Document(name, name, document.text, published=document.published)
    head = "".join(f"{key}: {message[key]}\n" for key in ("From", "To", "Date", "Subject") if key in message)
    sent = message["Date"].datetime if "Date" in message else None
    attached = sum(bool(part.is_attachment() or part.get_filename()) for part in message.walk())
    title = f"{name} ({counted(attached, 'attachment')} not read)" if attached else name
    return Document(title, name, f"{head}\n{document.text}", published=sent.date() if sent else None)
