"""Reading uploads, links and pasted text into documents."""

import asyncio
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from adapters.sources import manifest
from adapters.sources.formats import Format, parse, recognise
from adapters.sources.isolation import parse_apart
from bot.commands.grammar import Upload
from bot.ports.chat import ChatError
from bot.rules.arguing.evidence import PASTED, Document, check_length, check_size
from bot.rules.arguing.tiers import tier_of
from bot.rules.refusal import Refusal
from bot.rules.text.dates import stated_date
from bot.rules.text.sentences import opening
from bot.rules.topic.personas import Manifest
from bot.rules.topic.transcript import Precedent
from bot.rules.values import clean, shorten, tidy

if TYPE_CHECKING:
    from adapters.sources.links import Fetcher

PARSE_SECONDS = 30
_PARSES_AT_ONCE = 2
_NAME_CHARS, _TITLE_CHARS, _LINK_CHARS = 80, 160, 2_000
_LINK = re.compile(r"<?(https?://[^\s<>]*)>?", re.IGNORECASE)
_OTHER_LINK = re.compile(r"(?:[a-z][a-z0-9+.-]*://|(?:file|data|mailto|javascript):|www\.)\S+", re.IGNORECASE)
_ROOT = r"(?:file:|~\w*|\.\.?|[a-z]:)?[/\\]"
_PASTED_TITLE_CHARS = 100
_PATH = re.compile(
    rf"{_ROOT}\S+|{_ROOT}\S.{{0,250}}\.[a-z]\w{{1,4}}|\S+\.(?:txt|md|markdown|rst|[ct]sv|html?|pdf|docx?|xlsx|pptx|od[tsp]|eml|log|json)",
    re.IGNORECASE,
)


class SourceReader:
    def __init__(
        self,
        fetcher: "Fetcher | None" = None,
        *,
        parse_seconds: float = PARSE_SECONDS,
        precedent_in: Callable[[str, str], Precedent | None] | None = None,
    ) -> None:
        self._precedent_in = precedent_in
        self._fetcher = fetcher
        self._parse_seconds = parse_seconds
        self._parsing = asyncio.Semaphore(_PARSES_AT_ONCE)

    async def read(self, source: Upload | str, *, allowed_hosts: Collection[str] = ()) -> Document:
        """Read a file, a link or pasted text. Only `allowed_hosts` may have private addresses."""
        if isinstance(source, Upload):
            name, content = await _download(source)
            kind = recognise(name, content)
            document = await self._parse(kind, name, content)
            if self._precedent_in and kind is Format.TEXT:
                precedent = await asyncio.to_thread(self._precedent_in, name, document.text)
                return replace(document, precedent=precedent)
            return document
        if link := _LINK.fullmatch(source.strip()):
            return await self._follow(link[1], allowed_hosts)
        return await asyncio.to_thread(_pasted, source)

    async def personas(self, upload: Upload) -> Manifest:
        name, content = await _download(upload)
        return await asyncio.to_thread(manifest.read, name, content)

    async def _follow(self, link: str, allowed_hosts: Collection[str]) -> Document:
        from adapters.sources.links import Fetcher  # Importing aiohttp would slow every command's start.

        name = _name(link)
        if len(link) > _LINK_CHARS:
            raise Refusal("bad_link", f"{name} is longer than {_LINK_CHARS:,} characters. Attach the page.")
        page = await (self._fetcher or Fetcher()).fetch(name, link, allowed_hosts)
        kind = recognise(name, page.content, page.media_type)
        kind = Format.ARTICLE if kind is Format.HTML else kind
        document = await self._parse(kind, name, page.content, page.charset)
        return replace(document, locator=page.url, tier=tier_of(page.url))

    async def _parse(self, kind: Format, name: str, content: bytes, charset: str = "") -> Document:
        async with self._parsing:
            if kind in (Format.TEXT, Format.TABLE):  # Linear in the file's size, so they need no deadline.
                document = await asyncio.to_thread(parse, kind, name, content, charset)
            else:
                document = await parse_apart(kind, name, content, charset, self._parse_seconds)
        return replace(document, title=shorten(clean(document.title[:1_000]), _TITLE_CHARS) or name)


def _name(typed: str) -> str:
    """A file's name or a link for messages: without a password, and with the suffix that tells its format."""
    line = " ".join(clean(re.sub(r"(?<=://)[^/?#]*@", "", typed[: 2 * _LINK_CHARS], count=1)).split())
    return line if len(line) <= _NAME_CHARS else f"{line[: _NAME_CHARS - 16]}…{line[-15:]}"


async def _download(upload: Upload) -> tuple[str, bytes]:
    name = _name(upload.name) or "The file"
    check_size(name, upload.size)
    try:
        content = await upload.fetch()
    except ChatError as error:
        raise Refusal("unreadable", f"{name} could not be fetched. {error}") from error
    check_size(name, len(content))
    return name, content


def _pasted(typed: str) -> Document:
    check_length("The pasted text", len(typed))
    if not (text := tidy(typed).strip()):
        raise Refusal("empty", "The pasted text is empty.")
    if len(text) <= _LINK_CHARS:
        lone = text.strip("\"'`")
        if _OTHER_LINK.fullmatch(lone):
            raise Refusal(
                "bad_link", f"{_name(lone)} is not an http or https link. Give one, or attach the file."
            )
        if _PATH.fullmatch(lone):
            raise Refusal(
                "local_path", f"{_name(lone)} looks like a path, which Moot does not open. Attach the file."
            )
    first = opening(text[: 2 * _PASTED_TITLE_CHARS].strip().partition("\n\n")[0])
    title = f"“{first}”" if len(first) <= _PASTED_TITLE_CHARS else "Pasted text"
    return Document(title, PASTED, text, published=stated_date(text))
