"""Erasing words from stored values. Ids and structure are kept, so the rest can still be read."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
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
        *("winner", "order", "outcome", "endorsers", "goes_against", "model", "view"),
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
    quotes = [
        ground for ground in all_of(Ground, bodies) if any(ground.evidence == item.id for item in items)
    ]
    return words_in([items, quotes])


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
        for phrase in sorted(self.phrases, key=len, reverse=True):
            value = _without(value, phrase) if len(phrase) >= _DISTINCTIVE_CHARS else value
        return value


def without_lines(summary: str, phrases: Iterable[str]) -> str:
    """Erase each line of a summary that has the start of a phrase, however short the phrase is."""
    starts = [" ".join(phrase.split())[:_DISTINCTIVE_CHARS] for phrase in phrases]
    return "\n".join(
        ERASED if any(start in line for start in starts) else line for line in summary.split("\n")
    )


def _without(text: str, phrase: str) -> str:
    """Erase `phrase` from `text`, including a copy that was joined onto one line or cut short with "…"."""
    line = " ".join(phrase.split())
    text = text.replace(phrase, ERASED).replace(line, ERASED)
    start = text.find(line[:_DISTINCTIVE_CHARS])
    end = text.find("…", start)
    cut_short = start >= 0 and end - start >= _DISTINCTIVE_CHARS and line.startswith(text[start:end])
    return f"{text[:start]}{ERASED}{text[end + 1 :]}" if cut_short else text


def _are_words(field: str, value: Any) -> bool:
    # `type`, since the members of an enum are strings too.
    return type(value) is str and bool(value) and field not in _REFERENCES and not _ID.fullmatch(value)


def _is_identity(value: Any) -> bool:
    return isinstance(value, Identity) or (isinstance(value, Mapping) and set(value) == _IDENTITY)
