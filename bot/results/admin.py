"""Results for admins. They name topics by id alone, since an admin may not see them all."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from bot.results.base import Result
from bot.rules.identity import Identity
from storage.vocabulary import Lane


class TaskStanding(StrEnum):
    """`stale`: its worker has stopped renewing the lease. `later`: it is not due yet."""

    FAILED = auto()
    STALE = auto()
    RUNNING = auto()
    WAITING = auto()
    LATER = auto()


@dataclass(frozen=True)
class TaskLine:
    """`kind` is empty for a topic that the admin may not see."""

    topic: str
    lane: Lane
    kind: str
    standing: TaskStanding
    worker: str
    attempts: int
    due_at: datetime


@dataclass(frozen=True)
class WorkShown(Result):
    counts: Mapping[Lane, Mapping[TaskStanding, int]]
    tasks: tuple[TaskLine, ...]
    more: bool


class Way(StrEnum):
    DM = auto()
    MODEL = auto()
    INBOX = auto()
    NOBODY = auto()


@dataclass(frozen=True)
class Reached:
    """`due` is the kinds of work and deadline that the role has now."""

    role: str
    who: Identity | None
    way: Way
    due: tuple[str, ...]


@dataclass(frozen=True)
class WakeShown(Result):
    topic: str
    reached: tuple[Reached, ...]


@dataclass(frozen=True)
class AuditLine:
    """`actor` is empty where Moot acted by itself."""

    at: datetime
    actor: str
    action: str
    subject: str


@dataclass(frozen=True)
class AuditShown(Result):
    lines: tuple[AuditLine, ...]
    page: int
    more: bool


@dataclass(frozen=True)
class Erasure(Result):
    """`target` is as the command takes it, and `what` as people read it. `beyond` is what stays."""

    target: str
    what: str
    done: bool
    beyond: tuple[str, ...]
