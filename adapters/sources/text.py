"""Plain text, Markdown and reST. Markup is kept, so that line numbers are the file's own."""

from adapters.sources.decoding import decode
from bot.rules.arguing.evidence import Document
from bot.rules.text.dates import stated_date


def read(name: str, content: bytes, charset: str = "") -> Document:
    text = decode(name, content, charset)
    return Document(name, name, text, published=stated_date(text))
