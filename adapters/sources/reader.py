"""Reading uploads and pasted text into documents."""

import asyncio
import re
from pathlib import PurePosixPath

from adapters.sources.decoding import decode
from bot.commands.grammar import Upload
from bot.ports import ChatError
from bot.rules.evidence import Document, check_size
from bot.rules.refusal import Refusal
from bot.rules.values import clean, shorten

TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".rest", ".log")

_TITLE_CHARS = 80


class SourceReader:
    async def read(self, source: Upload | str) -> Document:
        if isinstance(source, str):
            return _pasted(source)
        name = shorten(clean(source.name), _TITLE_CHARS)
        if PurePosixPath(source.name).suffix.lower() not in TEXT_SUFFIXES:
            raise Refusal("unknown_type", f"{name} is not text, Markdown or reST. Save it as one of those.")
        check_size(name, source.size)
        try:
            content = await source.fetch()
        except ChatError as error:
            raise Refusal("unreadable", f"{name} could not be fetched. {error}") from error
        check_size(name, len(content))
        return Document(name, name, await asyncio.to_thread(decode, name, content))


def _pasted(text: str) -> Document:
    if re.fullmatch(r"https?://\S+", text):
        raise Refusal(
            "unknown_type", f"{shorten(text, _TITLE_CHARS)} is a link. Paste its text or attach it as a file."
        )
    check_size("The pasted text", len(text.encode()))
    return Document(f"“{shorten(text[:200], 40)}”", "pasted text", text)
