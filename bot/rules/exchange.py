"""The format-neutral bundle that imports and exports carry. Its ids are valid only within it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bot.rules.identity import Identity
from bot.rules.records.record import Record
from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import Body
from storage.vocabulary import RecordStatus, Relation

Rows = Sequence[Mapping[str, Any]]

_WORDS = frozenset({"text", "quote", "question", "reason", "name", "options", "origin"})
_REFERENCE = re.compile(r"^DR-\d{3,}(?=$|[: ])|(?:^|(?<=^next ))D-\d+$")


@dataclass(frozen=True)
class Edge:
    """A link from a record to the record `target`, or else to what `title` and `locator` describe."""

    relation: Relation
    target: str = ""
    title: str = ""
    locator: str = ""


@dataclass(frozen=True)
class Filed:
    """A record with its current status and edges."""

    record: Record
    status: RecordStatus
    edges: tuple[Edge, ...] = ()

    @property
    def supersedes(self) -> list[str]:
        return [edge.target for edge in self.edges if edge.target and edge.relation is Relation.SUPERSEDES]


@dataclass(frozen=True)
class Said:
    body: Body
    role: str = ""
    author: Identity | None = None


@dataclass(frozen=True)
class Argued:
    """An unfinished debate from another tool."""

    name: str
    question: str
    options: tuple[str, ...]
    transcript: tuple[Said, ...]


@dataclass(frozen=True)
class Archive:
    """Moot's own rows. Each topic and record holds its parts, under the names of their tables."""

    name: str
    topics: Rows
    records: Rows
    documents: Sequence[str]


@dataclass(frozen=True)
class Bundle:
    """Everything that one import or export carries.

    Attributes:
        debates: Moot's topics, on their way out.
        skipped: A sentence for each thing that was left out, which begins with its name.
        doubts: A sentence for each thing that was taken only in part.
    """

    records: tuple[Filed, ...] = ()
    argued: tuple[Argued, ...] = ()
    archives: tuple[Archive, ...] = ()
    debates: tuple[Debate, ...] = ()
    skipped: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()

    def __add__(self, other: "Bundle") -> "Bundle":
        return Bundle(**{part: own + getattr(other, part) for part, own in vars(self).items()})


def renumbered(stored: Any, ids: Mapping[str, str]) -> Any:
    """Return stored JSON with topic and record ids replaced by `ids`. People's own text is not changed."""
    if isinstance(stored, dict):
        return {key: part if key in _WORDS else renumbered(part, ids) for key, part in stored.items()}
    if isinstance(stored, list):
        return [renumbered(part, ids) for part in stored]
    if isinstance(stored, str):
        return _REFERENCE.sub(lambda old: ids.get(old[0]) or elsewhere(old[0]), stored)
    return stored


def elsewhere(key: str) -> str:
    """Name a topic or a record left in another workspace, since its bare id means something else here."""
    return f"another workspace's {key}"


def objects_in(stored: Any) -> Iterator[dict[str, Any]]:
    """Every object in stored JSON, however deep."""
    if isinstance(stored, dict):
        yield stored
    if isinstance(stored, dict | list):
        for part in stored.values() if isinstance(stored, dict) else stored:
            yield from objects_in(part)
