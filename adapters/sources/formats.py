"""Telling which format a file is in, and handing it to that format's reader."""

import importlib
import re
from dataclasses import replace
from enum import StrEnum, auto
from pathlib import PurePosixPath

from adapters.sources.decoding import FORMATS, raw_text
from bot.rules.arguing.evidence import Document, check_length
from bot.rules.refusal import Refusal
from bot.rules.text.dates import stated_date
from bot.rules.text.markup import UNREAD
from bot.rules.values import counted, shorten, tidy


class Format(StrEnum):
    """Each value names the module that reads the format, which is imported when first needed."""

    TEXT = auto()
    TABLE = auto()
    HTML = auto()
    ARTICLE = auto()
    MAIL = auto()
    PDF = auto()
    OFFICE = auto()


_NAMED = {
    **dict.fromkeys((".csv", ".tsv", "text/csv", "text/tab-separated-values"), Format.TABLE),
    **dict.fromkeys((".html", ".htm", "text/html", "application/xhtml+xml"), Format.HTML),
    **dict.fromkeys((".eml", ".mht", ".mhtml", "message/rfc822"), Format.MAIL),
}
_STARTS = {
    Format.PDF: r"\s*%PDF-",
    Format.OFFICE: "PK\x03\x04|PK\x05\x06",
    Format.HTML: r"(?is)\s*+(?:(?><\?xml.*?>|<!--.*?-->)\s*+)*+<(?:!doctype\s+html|html|head|body)[\s>]",
    Format.MAIL: r"(?i)(?:(?:[\w-]++:|[ \t])[^\r\n]*+(?>\r\n?|\n))*?MIME-Version: ",
}
_REFUSED = {
    rb"\xd0\xcf\x11\xe0": "is encrypted or in an old Office format. Save it as docx, xlsx, pptx or eml, "
    "without a password",
    rb"{\\rtf": "is in Rich Text Format. Save it as docx",
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": f"is a picture. Paste its text, or use {FORMATS}",
}
# These mean something only in their own font. A bullet aside, one may be a minus sign or a cross.
_PRIVATE_BULLET, _PRIVATE = re.compile("(?m)^[\uf0b7\uf0a7] "), re.compile("[\ue000-\uf8ff]")


def recognise(name: str, content: bytes, media_type: str = "") -> Format:
    """The content decides. The name and the media type only tell kinds of text apart."""
    suffix, start = PurePosixPath(name).suffix.lower(), raw_text(content[:4096])
    for signature, cause in _REFUSED.items():
        if re.match(signature, content):
            raise Refusal("unknown_type", f"{name} {cause}.")
    if suffix == ".pdf" and b"%PDF-" in content[:1024]:
        return Format.PDF
    found = next((kind for kind, pattern in _STARTS.items() if re.match(pattern, start)), None)
    return found or _NAMED.get(media_type) or _NAMED.get(suffix, Format.TEXT)


def parse(kind: Format, name: str, content: bytes, charset: str = "") -> Document:
    document: Document = importlib.import_module(f"adapters.sources.{kind}").read(name, content, charset)
    title, text = document.title, document.text
    check_length(name, len(text))
    if kind not in (Format.TEXT, Format.TABLE):
        text = _PRIVATE.sub(UNREAD, _PRIVATE_BULLET.sub("• ", tidy(text)))
    if not text:
        raise Refusal("empty", f"{name} is empty.")
    if unread := len(re.findall(f"{UNREAD}+", text)):
        title = f"{shorten(title[:1_000], 120)} ({counted(unread, 'place')} not read)"
    return replace(document, title=title, text=text, published=document.published or stated_date(text))
