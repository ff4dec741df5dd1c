"""Plain text, Markdown and reST. Markup is kept, so that line numbers are the file's own."""

from adapters.sources.decoding import decode
from bot.rules.arguing.evidence import Document


def read(name: str, content: bytes, charset: str = "") -> Document:
    return Document(name, name, decode(name, content, charset, evidence=True))
