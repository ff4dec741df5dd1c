"""Bytes to text, however the file was saved."""

from turbohtml.detect import Detection, detect

from bot.rules.arguing.evidence import check_length
from bot.rules.refusal import Refusal
from bot.rules.values import clean, tidy, uncoloured

FORMATS = "text, Markdown, reST, CSV, HTML, PDF, Word, Excel, PowerPoint, OpenDocument or e-mail"
_SAMPLE, _CONTROL_SHARE = 65_536, 0.02
# A Western domain makes a few accents Windows-1252. Without one, "£40" reads as Polish.
_WESTERN = Detection(tld="fr")


def decode(name: str, content: bytes, declared: str = "", *, evidence: bool = False) -> str:
    """The same text gives the same string in any encoding, Unicode form and style of line end."""
    text = raw_text(content, declared)
    if evidence:
        check_length(name, len(text) - text.count("\r\n"))
    sample = uncoloured(text[:_SAMPLE])
    if len(clean(sample.replace("\r", " "))) < len(sample) * (1 - _CONTROL_SHARE) - 1:
        advice = f"Use {FORMATS}. If it is text, save it as UTF-8."
        raise Refusal("unknown_type", f"{name} is not a type that Moot reads. {advice}")
    if not (text := tidy(text)):
        raise Refusal("empty", f"{name} is empty.")
    return text


def raw_text(content: bytes, declared: str = "") -> str:
    """As a browser reads it. What a server or a mail has `declared` counts as a page's own declaration."""
    declaration = f'<meta charset="{declared}">'.encode() if declared else b""
    codec = detect(declaration + content, _WESTERN).codec or "utf-8"  # An empty file has none.
    return content.decode(codec).removeprefix("\ufeff")
