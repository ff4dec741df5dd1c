"""Admitting documents as evidence."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.rules.policy import MAX_EVIDENCE_BYTES, MAX_EVIDENCE_ITEMS
from bot.rules.refusal import Refusal
from bot.rules.transcript import Evidence


@dataclass(frozen=True)
class Document:
    """A source, read into text. `locator` says where it came from."""

    title: str
    locator: str
    text: str
    tier: int = 1

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


@dataclass(frozen=True)
class Reading:
    """What came of reading a command's sources: the documents, and why each of the others failed."""

    documents: tuple[Document, ...] = ()
    unread: tuple[str, ...] = ()


def check_size(name: str, size: int) -> None:
    if size > MAX_EVIDENCE_BYTES:
        raise Refusal(
            "too_large", f"{name} is larger than {MAX_EVIDENCE_BYTES // 2**20} MB. Add the part that matters."
        )


def check_count(items: int) -> None:
    if items > MAX_EVIDENCE_ITEMS:
        raise Refusal("too_much_evidence", f"A debate takes at most {MAX_EVIDENCE_ITEMS} pieces of evidence.")


def admit(documents: Sequence[Document], held: Mapping[str, Evidence]) -> list[tuple[Evidence, Document]]:
    """Number the documents whose content the topic does not have yet."""
    known = {item.sha256 for item in held.values()}
    admitted: list[tuple[Evidence, Document]] = []
    for document in documents:
        if document.sha256 not in known:
            known.add(document.sha256)
            item = Evidence(
                id=f"E{len(held) + len(admitted) + 1}",
                title=document.title,
                locator=document.locator,
                sha256=document.sha256,
                characters=len(document.text),
                tier=document.tier,
            )
            admitted.append((item, document))
    check_count(len(held) + len(admitted))
    return admitted
