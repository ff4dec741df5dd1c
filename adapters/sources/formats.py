"""Telling which format a file is in, and handing it to that format's reader."""

import importlib
import re
from dataclasses import replace
from enum import StrEnum, auto
from pathlib import PurePosixPath

from adapters.sources.decoding import FORMATS, glimpse
from bot.rules.arguing.evidence import Document, check_length
from bot.rules.refusal import Refusal
from bot.rules.values import tidy


class Format(StrEnum):
    """Each value names the module that reads the format, which is imported when first needed."""

    TEXT = auto()
    TABLE = auto()
    HTML = auto()
    ARTICLE = auto()
    PDF = auto()
    WORD = auto()


_BY_SUFFIX = {".csv": Format.TABLE, ".tsv": Format.TABLE, ".html": Format.HTML, ".htm": Format.HTML}
_BY_MEDIA_TYPE = {
    "text/csv": Format.TABLE,
    "text/tab-separated-values": Format.TABLE,
    "text/html": Format.HTML,
    "application/xhtml+xml": Format.HTML,
}
_PAGE = re.compile(
    r"\s*+(?:(?><\?xml.*?>|<!--.*?-->)\s*+)*+<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*", re.DOTALL)
_OFFICE = b"\xd0\xcf\x11\xe0"


def recognise(name: str, content: bytes, media_type: str = "") -> Format:
    """The content decides. The name and the media type only tell kinds of text apart."""
    suffix = PurePosixPath(name).suffix.lower()
    if content[:1024].lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in content[:1024]):
        return Format.PDF
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return Format.WORD
    if content.startswith(_OFFICE):
        raise Refusal(
            "unknown_type",
            f"{name} is encrypted or in an old Office format. Save it as docx or CSV, without a password.",
        )
    if content.startswith(b"{\\rtf"):
        raise Refusal("unknown_type", f"{name} is in Rich Text Format. Save it as {FORMATS}.")
    if _PICTURE.match(content):
        raise Refusal("unknown_type", f"{name} is a picture. Paste its text, or use {FORMATS}.")
    if _PAGE.match(glimpse(content)):
        return Format.HTML
    return _BY_MEDIA_TYPE.get(media_type) or _BY_SUFFIX.get(suffix, Format.TEXT)


def parse(kind: Format, name: str, content: bytes, charset: str = "") -> Document:
    document: Document = importlib.import_module(f"adapters.sources.{kind}").read(name, content, charset)
    check_length(name, len(document.text))
    text = document.text if kind is Format.TEXT else tidy(document.text)
    if not text:
        raise Refusal("empty", f"{name} is empty.")
    return replace(document, text=text)
