"""Results about records, and search."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

from bot.results.base import Result
from bot.rules.records.outcomes import Aftermath, Basis, Hindsight
from bot.rules.records.record import Record
from bot.rules.records.selection import EVERYTHING, Selection
from storage.vocabulary import RecordStatus, Relation


@dataclass(frozen=True)
class Hit:
    """A search match in the topic or record `id`. `seq` is the message, if the text was in one.

    If it was in evidence, `evidence` is that item's id, `source` its title and `location` the place.
    """

    id: str
    title: str
    seq: int | None
    excerpt: str
    status: RecordStatus | None = None
    evidence: str | None = None
    source: str | None = None
    location: str | None = None


@dataclass(frozen=True)
class Found(Result):
    text: str
    hits: tuple[Hit, ...]
    more: bool


@dataclass(frozen=True)
class Node:
    """An item linked to a record, `depth` edges away through the record `via`. Only records have an `id`."""

    id: str | None
    title: str
    locator: str
    status: RecordStatus | None
    relation: Relation
    via: str
    depth: int


@dataclass(frozen=True)
class Walk:
    nodes: tuple[Node, ...]
    more: bool


@dataclass(frozen=True)
class RecordShown(Result):
    """A record with its reviews and links. `status` and `review_on` are current, unlike `record`'s own."""

    record: Record
    status: RecordStatus
    review_on: date | None
    reviews: tuple[Hindsight, ...]
    rests_on: Walk
    supports: Walk
    supersedes: Walk
    superseded_by: Walk
    details: bool = False


@dataclass(frozen=True)
class ReviewAsked(Result):
    record: Record
    status: RecordStatus
    reviews: tuple[Hindsight, ...]
    may_answer: bool


@dataclass(frozen=True)
class RecordLine:
    id: str
    title: str
    status: RecordStatus
    decision: str
    at: datetime | None
    imported: bool


@dataclass(frozen=True)
class RecordList(Result):
    records: tuple[RecordLine, ...]
    page: int
    more: bool
    chosen: Selection = EVERYTHING


@dataclass(frozen=True)
class ClashCount:
    """How often one type of attack succeeded against one type of defence."""

    attack: str
    defence: str
    attacks: int
    succeeded: int


@dataclass(frozen=True)
class OutcomeCount:
    """How the decisions made on one basis turned out. `reviews` counts them by their latest review."""

    basis: Basis
    decisions: int
    reviews: Mapping[Aftermath, int]
    superseded: int

    @property
    def unreviewed(self) -> int:
        return self.decisions - sum(self.reviews.values())


@dataclass(frozen=True)
class Stats(Result):
    records: int
    clashes: tuple[ClashCount, ...]
    outcomes: tuple[OutcomeCount, ...]
