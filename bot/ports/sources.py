"""What reads evidence and persona manifests."""

from collections.abc import Collection
from typing import Protocol

from bot.commands.grammar import Upload
from bot.rules.arguing.evidence import Document
from bot.rules.topic.personas import Manifest


class Sources(Protocol):
    async def read(self, source: Upload | str, *, allowed_hosts: Collection[str] = ()) -> Document:
        """Turn an uploaded file or typed text into a document, or raise a `Refusal` that names the cause.

        A string is never treated as a path. Only `allowed_hosts` may have private addresses.
        """

    async def personas(self, upload: Upload) -> Manifest: ...
