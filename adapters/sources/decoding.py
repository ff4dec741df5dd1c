"""Bytes to text, however the file was saved."""

import json
import re

from chardetng_py import EncodingDetector

from bot.rules.arguing.evidence import check_length
from bot.rules.refusal import Refusal
from bot.rules.values import clean, tidy, uncoloured

FORMATS = "text, Markdown, reST, CSV, HTML, PDF, Word, Excel, PowerPoint, OpenDocument or e-mail"
_SAMPLE, _CONTROL_SHARE = 65_536, 0.02
# What a page or a mail may declare. Python also has codecs such as punycode, which none may choose.
_DECLARABLE = re.compile(r"iso-8859-(?:[2-9]|1[35])|windows-125[0-8]|koi8-[ru]|big5|euc-jp|gb18030")
# The supersets that browsers read, by the names that pages and the detector use.
_SUPERSETS = {"iso-8859-1": "cp1252", "shift_jis": "cp932", "euc-kr": "cp949", "windows-874": "cp874"}
_SUPERSETS |= dict.fromkeys(("gbk", "gb2312"), "gb18030")


def decode(name: str, content: bytes, declared: str = "", *, evidence: bool = False) -> str:
    """The same text gives the same string in any encoding, Unicode form and style of line end."""
    text = raw_text(content, declared.lower())
    if evidence:
        check_length(name, len(text) - text.count("\r\n"))
    sample = uncoloured(text[:_SAMPLE])
    if len(clean(sample.replace("\r", " "))) < len(sample) * (1 - _CONTROL_SHARE) - 1:
        raise Refusal("unknown_type", f"{name} is not a type that Moot reads. Use {FORMATS}.")
    if not (text := tidy(text)):
        raise Refusal("empty", f"{name} is empty.")
    return text


def raw_text(content: bytes, declared: str = "") -> str:
    """Firefox's detector. Like a browser, it leaves UTF-16 and byte order marks to its caller."""
    encoding: str = json.detect_encoding(content)
    if encoding == "utf-8":
        detector = EncodingDetector()
        detector.feed(content, last=content[:-3].isascii())  # UTF-8 that is cut off is still UTF-8.
        # A Western domain makes a few accents Windows-1252. Without one, "£40" reads as Polish.
        encoding = detector.guess(tld=b"fr", allow_utf8=True).lower()
    if not encoding.startswith("utf") and (declared in _SUPERSETS or _DECLARABLE.fullmatch(declared)):
        encoding = declared
    return content.decode(_SUPERSETS.get(encoding, encoding), "replace")
