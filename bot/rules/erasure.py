"""Erasing words from stored values. Ids and structure are kept, so the rest can still be read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from bot.rules.identity import Identity
from bot.rules.topic.moves import Ground
from bot.rules.topic.transcript import Evidence, Question, Resolved
from bot.rules.values import ERASED

Passage = tuple[str, str]
"""A field's name and its text."""

_REFERENCES = frozenset(
    {
        *("id", "key", "kind", "target", "how", "by", "to", "role", "to_role", "to_roles", "to_person"),
        *("as_role", "action", "hint", "evidence", "claim", "claims", "challenge", "record"),
        *("choice", "prefers"),
        *("winner", "order", "outcome", "endorsers", "goes_against", "model", "view", "posted_as"),
    }
)
"""Fields that point at something. Every other string that is not an id counts as somebody's words."""

_ID = re.compile(r"(?:[A-Z]|DR?-)[0-9]+")
_IDENTITY = set(Identity.model_fields)
_DISTINCTIVE_CHARS = 16


def within(value: Any, field: str = "") -> Iterator[tuple[str, Any]]:
    """Yield a value and everything nested in it, each with its field's name. Identities are not opened."""
    yield field, value
    if isinstance(value, tuple | list):
        for item in value:
            yield from within(item, field)
    elif isinstance(value, BaseModel | Mapping) and not _is_identity(value):
        for name, item in dict(value).items():
            yield from within(item, name)


def words_in(value: Any) -> set[Passage]:
    """The passages in a value that somebody wrote, as opposed to ids and references."""
    found = {(field, text) for field, text in within(value) if _are_words(field, text)}
    if isinstance(value, Question):
        found.add(("text", f"{value.id} {value.text}"))  # As a record lists it.
    return found - {("text", value.text)} if isinstance(value, Resolved) else found


def all_of(kind: type[BaseModel], values: Any) -> list[Any]:
    return [value for _, value in within(values) if isinstance(value, kind)]


def sourced(items: Iterable[Evidence], bodies: Any) -> set[Passage]:
    """The passages that describe these evidence items, and every quote from them in `bodies`."""
    items = list(items)
    keys = {item.id for item in items}
    quotes = [ground for ground in all_of(Ground, bodies) if ground.evidence in keys] if keys else []
    return words_in([items, quotes])


def quoted_from(remarks: Collection[str], bodies: Any) -> set[Passage]:
    """The passages of every quote in `bodies` from the remarks with these ids."""
    return words_in([ground for ground in all_of(Ground, bodies) if ground.evidence in remarks])


@dataclass(frozen=True)
class Redaction:
    """What to take out of JSON.

    Attributes:
        passages: Erased where the same field has exactly that text.
        phrases: Erased inside any text. Short ones are not, since anybody might say "I agree".
    """

    passages: frozenset[Passage]
    phrases: frozenset[str] = frozenset()

    def apply(self, value: Any, field: str = "") -> Any:
        if isinstance(value, list):
            return [self.apply(item, field) for item in value]
        if isinstance(value, dict) and not _is_identity(value):
            return {name: self.apply(item, name) for name, item in value.items()}
        if not _are_words(field, value):
            return value
        if (field, value) in self.passages:
            return ERASED
        return self._finder.erase(value)

    @cached_property
    def _finder(self) -> "_Phrases":
        return _Phrases(self.phrases)


def without_lines(summary: str, phrases: Iterable[str]) -> str:
    """Erase each line of a summary that has the start of a phrase, however short the phrase is."""
    starts = {" ".join(phrase.split())[:_DISTINCTIVE_CHARS] for phrase in phrases}
    sizes = set(map(len, starts))

    def has_a_start(line: str) -> bool:
        return any(line[at : at + size] in starts for size in sizes for at in range(len(line)))

    return "\n".join(ERASED if has_a_start(line) else line for line in summary.split("\n"))


class _Phrases:
    """Finds any of thousands of phrases in one pass over a text, by keeping them in order."""

    def __init__(self, phrases: Iterable[str]) -> None:
        forms = {form for phrase in phrases for form in (phrase, " ".join(phrase.split()))}
        self._sorted = sorted(form for form in forms if len(form) >= _DISTINCTIVE_CHARS)
        self._starts = {form[:_DISTINCTIVE_CHARS] for form in self._sorted}
        self._longest = max(map(len, self._sorted), default=0)

    def erase(self, text: str) -> str:
        """Erase each phrase, including a copy that was joined onto one line or cut short with "…"."""
        kept, end = [], 0
        for at in range(len(text) - _DISTINCTIVE_CHARS + 1 if self._starts else 0):
            if text[at : at + _DISTINCTIVE_CHARS] not in self._starts:
                continue
            onward = text[at : at + self._longest]
            if length := max(self._whole(onward), self._cut_short(onward)):
                if at >= end:
                    kept += [text[end:at], ERASED]
                end = max(end, at + length)
        return "".join(kept) + text[end:]

    def _whole(self, text: str) -> int:
        """The length of the longest phrase that `text` begins with, or 0."""
        while before := bisect_right(self._sorted, text):
            phrase = self._sorted[before - 1]
            if text.startswith(phrase):
                return len(phrase)
            # Any phrase that begins the text also begins this one.
            text = text[: next(at for at, char in enumerate(phrase) if char != text[at])]
        return 0

    def _cut_short(self, text: str) -> int:
        """The length of a phrase's beginning and the "…" after it, if `text` begins with those, or 0."""
        head, dots, _ = text.partition("…")
        if not dots or len(head) < _DISTINCTIVE_CHARS:
            return 0
        after = bisect_left(self._sorted, head)
        return len(head) + 1 if after < len(self._sorted) and self._sorted[after].startswith(head) else 0


def _are_words(field: str, value: Any) -> bool:
    # `type`, since the members of an enum are strings too.
    return type(value) is str and bool(value) and field not in _REFERENCES and not _ID.fullmatch(value)


def _is_identity(value: Any) -> bool:
    return isinstance(value, Identity) or (isinstance(value, Mapping) and set(value) == _IDENTITY)
