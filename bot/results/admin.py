"""Results for admins. They name topics by id alone, since an admin may not see them all."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from bot.results.base import Result
from bot.rules.identity import Identity
from storage.vocabulary import Lane


class TaskStanding(StrEnum):
    """A task's state for admins.

    `stale`: its lease is no longer renewed. `retrying`: it waits after a failure. `later`: it is not due yet.
    """

    FAILED = auto()
    STALE = auto()
    RETRYING = auto()
    RUNNING = auto()
    WAITING = auto()
    LATER = auto()


@dataclass(frozen=True)
class TaskLine:
    """One task in the admin's list. `kind` is empty if the admin may not see its topic."""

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
    """How Moot notifies a role's holder."""

    DM = auto()
    MODEL = auto()
    INBOX = auto()
    NOBODY = auto()


@dataclass(frozen=True)
class Reached:
    """How one role is notified. `due` is the kinds of job and deadline that it has now."""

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
    """One line of the audit trail. `actor` is empty where Moot acted by itself."""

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
    """An erasure, or its preview if not `done`.

    `target` is the command's argument, `what` describes it for people, and `beyond` lists what is not erased.
    """

    target: str
    what: str
    done: bool
    beyond: tuple[str, ...]


@dataclass(frozen=True)
class Forgetting(Result):
    """A person's erasure has begun. Nobody sees this: `erasure` is shown once `topics` are done."""

    who: Identity
    topics: tuple[int, ...]
    erasure: Erasure
