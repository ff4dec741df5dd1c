"""Results about records, and search."""

from dataclasses import dataclass
from datetime import datetime

from bot.results.base import Result
from bot.rules.records import Record
from storage.vocabulary import RecordStatus


@dataclass(frozen=True)
class Hit:
    """`id` is a topic's or a record's. `seq` is the message, if the text was in one."""

    id: str
    title: str
    seq: int | None
    excerpt: str
    status: RecordStatus | None = None


@dataclass(frozen=True)
class Found(Result):
    text: str
    hits: tuple[Hit, ...]
    more: bool


@dataclass(frozen=True)
class RecordShown(Result):
    """`status` is today's; the record keeps the one that it was made with."""

    record: Record
    status: RecordStatus


@dataclass(frozen=True)
class RecordLine:
    id: str
    title: str
    status: RecordStatus
    decision: str
    at: datetime | None


@dataclass(frozen=True)
class RecordList(Result):
    records: tuple[RecordLine, ...]
    page: int
    more: bool
