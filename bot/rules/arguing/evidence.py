"""Admitting documents as evidence."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property

from bot.rules.arguing.tiers import SOCIAL_TIER
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.text.quotes import Source
from bot.rules.text.validity import valid_until
from bot.rules.topic.debate import Debate
from bot.rules.topic.ledger import lost_a_challenge
from bot.rules.topic.moves import Ground
from bot.rules.topic.policy import MAX_EVIDENCE_BYTES, MAX_EVIDENCE_ITEMS
from bot.rules.topic.transcript import Evidence, Precedent, Sheet

MAX_DOCUMENT_CHARS = 5_000_000
PASTED = "pasted text"
CONVERSATION = "Conversation"
"""The title of a chat thread that was taken as evidence."""


@dataclass(frozen=True)
class Document:
    """A source, read into text.

    `locator` says where it came from. If `paged`, form feeds part its pages, which may be `slides`.
    """

    title: str
    locator: str
    text: str
    tier: int = 1
    published: date | None = None
    paged: bool = False
    precedent: Precedent | None = None
    slides: bool = False
    sheets: tuple[Sheet, ...] = ()

    @cached_property
    def sha256(self) -> str:
        return content_hash(self.text)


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


def content_hash(text: str) -> str:
    """What a document is stored and found under."""
    return hashlib.sha256(text.encode()).hexdigest()


def check_length(name: str, characters: int) -> None:
    if characters > MAX_DOCUMENT_CHARS:
        raise Refusal(
            "too_large",
            f"{name} holds more than {MAX_DOCUMENT_CHARS:,} characters. Add the part that matters.",
        )


def check_count(items: int) -> None:
    if items > MAX_EVIDENCE_ITEMS:
        raise Refusal("too_much_evidence", f"A debate takes at most {MAX_EVIDENCE_ITEMS} pieces of evidence.")


def describe(document: Document, by: Identity | None, at: datetime | None) -> Evidence:
    """A document as evidence, without an id until it is admitted."""
    parts = {
        part: getattr(document, part)
        for part in (
            "title",
            "locator",
            "sha256",
            "tier",
            "paged",
            "slides",
            "sheets",
            "published",
            "precedent",
        )
    }
    parts["valid_until"] = valid_until(document.text, document.published)
    return Evidence(id="", characters=len(document.text), added_by=by, added_at=at, **parts)


def location(ground: Ground, item: Evidence) -> str:
    """Where a quote stands, as its reader would look it up: a page, a slide, a sheet and row, or a line."""
    if item.paged:
        return f"{'slide' if item.slides else 'page'} {ground.page or 1}"
    if not ground.line:
        return ""
    for sheet in reversed(item.sheets):
        if ground.line >= sheet.line - 1:  # The line above its first row holds its name.
            return f"sheet {sheet.name}, row {max(1, ground.line - sheet.line + 1)}"
    return f"line {ground.line}"


def as_offered(document: Document, by: Identity | None, debate: Debate) -> Document:
    """The document as it may be admitted, or a refusal if the same text has lost a challenge.

    Text pasted by a side's holder gets the lowest tier. Otherwise a side could write its own proof.
    """
    lost = lost_a_challenge(debate.entries)
    if fallen := next(
        (key for key, item in debate.evidence.items() if key in lost and item.sha256 == document.sha256), None
    ):
        raise Refusal("discredited", f"That is {fallen}, which lost a challenge.", field="source")
    argues = by is not None and any(role in debate.sides for role in debate.roles_of(by))
    return replace(document, tier=SOCIAL_TIER) if argues and document.locator == PASTED else document


def admit(items: Iterable[Evidence], debate: Debate) -> tuple[Evidence, ...]:
    """Number the items whose content the topic lacks. What lost a challenge cannot come back as new."""
    withdrawn = debate.discredited - lost_a_challenge(debate.entries)
    known = {item.sha256 for key, item in debate.evidence.items() if key not in withdrawn}
    new = {item.sha256: item for item in items if item.sha256 not in known}
    return tuple(_numbered(item, f"E{n}") for n, item in enumerate(new.values(), len(debate.evidence) + 1))


def _numbered(item: Evidence, key: str) -> Evidence:
    """Give an item its id. An uploaded ADR has no record id, so as a precedent it uses this one."""
    precedent = item.precedent and item.precedent.model_copy(update={"record": item.precedent.record or key})
    return item.model_copy(update={"id": key, "precedent": precedent})


def has_changed(item: Evidence, quotes: Sequence[str], fetched: Document) -> bool:
    """Whether a page that was fetched again has changed in a way that matters.

    Pages change all the time, so one that was quoted counts only if a quote has gone from it.
    """
    if fetched.sha256 == item.sha256:
        return False
    source = Source(fetched.text)
    return not quotes or not all(source.find(quote) for quote in quotes)
