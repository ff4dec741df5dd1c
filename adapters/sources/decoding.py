"""Bytes to text, however the file was saved."""

import codecs
import re

from charset_normalizer import from_bytes

from bot.rules.arguing.evidence import check_length
from bot.rules.refusal import Refusal
from bot.rules.values import clean, tidy, uncoloured

FORMATS = "text, Markdown, reST, CSV, HTML, PDF or docx"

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
_SOUND_FOR_EACH_BROKEN = 4
# Python also has codecs such as punycode, which no page may choose.
_CHARSET = re.compile(r"(?:windows|cp|iso|koi8|euc|shift|big5|gb|tis)[-\w]*", re.ASCII)


def decode(name: str, content: bytes, declared: str = "") -> str:
    """The same text gives the same string in any encoding, Unicode form and style of line end."""
    text = _readable(name, content, declared)
    check_length(name, len(text) - text.count("\r\n"))
    return _filled(name, text)


def decode_whole(name: str, content: bytes) -> str:
    """The same for a file that is not evidence, whose reader has limits of its own."""
    return _filled(name, _readable(name, content, ""))


def _readable(name: str, content: bytes, declared: str) -> str:
    text = _text(content, declared)
    sample = uncoloured((text or "")[:_SAMPLE])
    if text is None or len(clean(sample.replace("\r", " "))) < len(sample) * (1 - _CONTROL_SHARE) - 1:
        raise Refusal("unknown_type", f"{name} is not a type that Moot reads. Use {FORMATS}.")
    return text


def _filled(name: str, text: str) -> str:
    if not (text := tidy(text)):
        raise Refusal("empty", f"{name} is empty.")
    return text


def glimpse(content: bytes) -> str:
    """The start of a file, decoded well enough to recognise markup in it."""
    return content[:4096].decode(_marked(content) or _likely(content[:4096])[0], "ignore")


def _marked(content: bytes) -> str:
    return next((encoding for mark, encoding in _MARKS if content.startswith(mark)), "")


def _text(content: bytes, declared: str) -> str | None:
    first, *others = _likely(content[:_SAMPLE])
    if marked := _marked(content):
        return content.decode(marked, "replace")
    # Bytes that are valid UTF-8 almost never mean anything else, whereas declarations go stale.
    if first == "utf-8" and (text := _nearly_utf8(content)) is not None:
        return text
    for encoding in filter(None, (first, _as_browsers_read(declared), *others)):
        try:
            return content.decode(encoding)
        except (UnicodeError, LookupError):
            continue
    # The detector tries each encoding on all that it is given, so it gets whole lines of the start.
    sample = content[:_SAMPLE]
    guess = from_bytes(sample if sample == content else sample.rpartition(b"\n")[0] or sample).best()
    return content.decode(guess.encoding, "replace") if guess else None


def _nearly_utf8(content: bytes) -> str | None:
    """A stray byte, as at the end of a cut-off log, must not garble every accent in the file."""
    if content[:_SAMPLE].decode("utf-8", "replace").count("\ufffd") > _SAMPLE // _SOUND_FOR_EACH_BROKEN:
        return None  # Replacing millions of bytes would hold the interpreter's lock for most of a second.
    text = content.decode("utf-8", "replace")
    broken = text.count("\ufffd") - content.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    return text if sound >= broken * _SOUND_FOR_EACH_BROKEN else None


def _as_browsers_read(declared: str) -> str:
    label = declared.lower()
    if re.fullmatch(r"iso-?8859-1|latin-?1|(?:us-)?ascii", label):
        return "cp1252"
    return "gb18030" if label in ("gb2312", "gbk") else label if _CHARSET.fullmatch(label) else ""


def _likely(sample: bytes) -> list[str]:
    if sample.count(0) > len(sample) // 8:
        return ["utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"]
    # A detector has too little to go on in text with a few accents, and Windows-1252 is by far the likeliest.
    mostly_ascii = sum(byte > 0x7F for byte in sample) < len(sample) * _WESTERN_SHARE
    return ["utf-8", "cp1252"] if mostly_ascii else ["utf-8"]
