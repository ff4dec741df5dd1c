"""Bytes to text, however the file was saved."""

import codecs
import re

from bot.rules.arguing.evidence import check_length
from bot.rules.refusal import Refusal
from bot.rules.text.markup import UNREAD
from bot.rules.values import clean, tidy, uncoloured

FORMATS = "text, Markdown, reST, CSV, HTML, PDF, Word, Excel, PowerPoint, OpenDocument or e-mail"
_SAMPLE, _CONTROL_SHARE = 65_536, 0.02
_SYMBOL = "0123456789.,%+=<>() "
_FONTS = {
    "symbol": dict(zip(f"{_SYMBOL}-±£³¹»´°m·®D", f"{_SYMBOL}−±≤≥≠≈×°µ•→Δ", strict=True)),
    "wingdings": dict(zip("ûüýþ¨oqàè§J ", "✗✓☒☑☐☐☐→→•☺ ", strict=True)),
}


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
    from turbohtml.detect import Detection, detect  # A command that reads no file starts without it.

    # A Western domain makes a few accents Windows-1252. Without one, "£40" reads as Polish.
    western = Detection(tld="fr")
    declaration = f'<meta charset="{declared}">'.encode() if declared else b""
    # Half a character at the end, as in a log that was cut off, would rule UTF-8 out.
    _, whole = codecs.utf_8_decode(content, "ignore", False)
    codec = detect(declaration + content[:whole], western).codec or "utf-8"  # An empty file has none.
    return content.decode(codec).removeprefix("\ufeff")


def in_font(text: str, font: str) -> str:
    """What a symbol font shows: in Symbol, "m" is µ. Word stores such a character at either of two codes."""
    if not re.fullmatch("symbol|w(?:ing|eb)dings.*", font := font.lower()):
        return text
    known = _FONTS.get(font, {})
    return re.sub("[!-\x9f¡-ÿ\uf020-\uf0ff]", lambda char: known.get(chr(ord(char[0]) % 256), UNREAD), text)
