"""Bytes to text, however the file was saved."""

import codecs
import unicodedata

from charset_normalizer import from_bytes

from bot.rules.refusal import Refusal
from bot.rules.values import clean

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 65_536
_WESTERN_SHARE = 0.25
_CONTROL_SHARE = 0.02


def decode(name: str, content: bytes) -> str:
    """The same text gives the same string in any encoding, Unicode form and style of line end."""
    text = _text(content)
    sample = (text or "")[:_SAMPLE]
    if text is None or len(clean(sample.replace("\r", " "))) < len(sample) * (1 - _CONTROL_SHARE) - 1:
        raise Refusal("unreadable", f"{name} is not a text file. Save it as UTF-8 text.")
    text = unicodedata.normalize("NFC", clean(text)).rstrip()
    if not text:
        raise Refusal("empty", f"{name} is empty.")
    return text


def _text(content: bytes) -> str | None:
    marked = [encoding for mark, encoding in _MARKS if content.startswith(mark)][:1]
    for encoding in marked or _likely(content[:_SAMPLE]):
        try:
            return content.decode(encoding)
        except UnicodeDecodeError:
            continue
    guess = from_bytes(content).best()
    return str(guess) if guess else None


def _likely(sample: bytes) -> list[str]:
    if sample.count(0) > len(sample) // 8:
        return ["utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"]
    # A detector has too little to go on in text with a few accents, and Windows-1252 is by far the likeliest.
    mostly_ascii = sum(byte > 0x7F for byte in sample) < len(sample) * _WESTERN_SHARE
    return ["utf-8", "cp1252"] if mostly_ascii else ["utf-8"]
