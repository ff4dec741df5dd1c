"""Claude's search and fetch tools, and the documents in what they return."""

import base64
import binascii
from collections.abc import Sequence
from dataclasses import replace

from anthropic.types import ContentBlock, ToolUnionParam, WebFetchBlock

from bot.commands.grammar import Upload
from bot.ports.sources import Sources
from bot.rules.arguing.evidence import Document, check_length
from bot.rules.arguing.tiers import tier_of
from bot.rules.refusal import Refusal
from bot.rules.text.dates import parse_date, stated_date
from bot.rules.values import clean, shorten

PAGE_TOKENS = 20_000
_TITLE_CHARS = 160
_OUTAGES = ("unavailable", "too_many_requests")


def tools(searches: int, fetches: int) -> list[ToolUnionParam]:
    """Direct calls only: otherwise Claude filters results by running code, which has a price of its own."""
    fetch: ToolUnionParam = {
        "type": "web_fetch_20260318",
        "name": "web_fetch",
        "max_uses": fetches,
        "max_content_tokens": PAGE_TOKENS,
        "allowed_callers": ["direct"],
    }
    search: ToolUnionParam = {
        "type": "web_search_20260318",
        "name": "web_search",
        "max_uses": searches,
        "allowed_callers": ["direct"],
    }
    return [search, fetch] if searches > 0 else [fetch]


def fetched(blocks: Sequence[ContentBlock]) -> list[WebFetchBlock]:
    """Each page once. A fetch that failed is an error object in the same place."""
    results = (block.content for block in blocks if block.type == "web_fetch_tool_result")
    return list({page.url: page for page in results if page.type == "web_fetch_result"}.values())


def is_outage(blocks: Sequence[ContentBlock]) -> bool:
    """Whether a tool failed for a reason that passes, unlike a page that cannot be had."""
    return any(
        getattr(block.content, "error_code", "") in _OUTAGES
        for block in blocks
        if block.type == "web_search_tool_result" or block.type == "web_fetch_tool_result"
    )


async def documents(blocks: Sequence[ContentBlock], sources: Sources | None) -> list[Document]:
    """The fetched pages that hold text. Search results only lend their dates."""
    ages = {
        hit.url: hit.page_age or ""
        for block in blocks
        if block.type == "web_search_tool_result" and isinstance(block.content, list)
        for hit in block.content
    }
    found = []
    for page in fetched(blocks):
        if document := await _read(page, sources):
            url = clean(page.url)
            found.append(
                replace(
                    document,
                    title=shorten(clean(page.content.title or "").strip() or url, _TITLE_CHARS),
                    locator=url,
                    tier=tier_of(url),
                    published=document.published or parse_date(ages.get(page.url, "")),
                )
            )
    return found


async def _read(page: WebFetchBlock, sources: Sources | None) -> Document | None:
    source = page.content.source
    try:
        if source.type == "base64":
            upload = Upload.of("page.pdf", base64.b64decode(source.data))
            return await sources.read(upload) if sources else None
        check_length(page.url, len(source.data))
    except (Refusal, binascii.Error):
        return None
    text = clean(source.data).strip()
    return Document(page.url, page.url, text, published=stated_date(text)) if text else None
