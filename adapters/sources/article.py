"""A linked page, without the menus, comments and small print around its article."""

from dataclasses import replace

import trafilatura

from adapters.sources import html
from bot.rules.arguing.evidence import Document

_SHORT_PAGE = 1_500  # Below this there is no boilerplate worth the risk of losing a sentence with it.
_LONG_PAGE = 500_000  # Above this boilerplate is a rounding error, and the extractor is slow.
_LEAST_ARTICLE_SHARE = 0.2
_TELLING_CHARS = 40  # A shorter paragraph may be a menu's entry that the article happens to repeat.


def read(name: str, content: bytes, charset: str = "") -> Document:
    """The extractor only finds the article's two ends, since it also drops paragraphs between them."""
    document, page = html.parsed(name, content, charset)
    if not _SHORT_PAGE < len(document.text) < _LONG_PAGE:
        return document
    extracted = trafilatura.extract(page.html, fast=True, include_comments=False) or ""
    lines = {" ".join(line.split()).lstrip("-# ") for line in extracted.splitlines()}
    paragraphs = document.text.split("\n\n")
    known = [part.partition("\n")[0].lstrip("#* ") in lines or part.startswith("| ") for part in paragraphs]
    telling = [at for at, part in enumerate(paragraphs) if known[at] and len(part) >= _TELLING_CHARS]
    if not telling:
        return document
    rows = [at for at, part in enumerate(paragraphs) if part.startswith("| ")]
    start, end = min(telling + rows), max(telling + rows) + 1
    while start and known[start - 1]:
        start -= 1
    while end < len(paragraphs) and known[end]:
        end += 1
    text = "\n\n".join(paragraphs[start:end])
    return replace(document, text=text) if len(text) > len(document.text) * _LEAST_ARTICLE_SHARE else document
