"""The lease that jobs, deadlines and the outbox share."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Executable, Integer, bindparam, delete, exists, or_, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from storage.database import wake_after_commit
from storage.tables.base import Json
from storage.tables.work import TaskRow
from storage.vocabulary import Lane, Platform, TaskState

LEASE = timedelta(seconds=30)

_PENDING = col(TaskRow.state) == TaskState.PENDING


@dataclass(frozen=True)
class Lease:
    """The right to finish one attempt at a task."""

    id: int
    attempt: int
    failures: int
    topic_id: int
    platform: Platform
    lane: Lane
    kind: str
    key: str | None
    payload: Json


@dataclass(frozen=True)
class Beat:
    """The tasks that a worker is responsible for."""

    platforms: Collection[Platform]
    lanes: Collection[Lane] = tuple(Lane)
    topic_id: int | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        mine = [_PENDING, col(TaskRow.platform).in_(self.platforms), col(TaskRow.lane).in_(self.lanes)]
        return mine if self.topic_id is None else [*mine, col(TaskRow.topic_id) == self.topic_id]


def enqueue(session: Session, task: TaskRow) -> None:
    session.add(task)
    wake_after_commit(session)


def enqueue_once(session: Session, task: TaskRow) -> None:
    """Enqueue `task` unless its stream holds one of the same kind that nobody has begun."""
    # An UPDATE rather than a SELECT: its lock keeps workers off the twin until this transaction commits.
    twin = (
        update(TaskRow)
        .where(_PENDING, col(TaskRow.stream) == task.stream, col(TaskRow.kind) == task.kind)
        .where(col(TaskRow.owner).is_(None))
        .values(version=task.version)
    )
    if not session.exec(twin.execution_options(synchronize_session=False)).rowcount:
        session.add(task)
    wake_after_commit(session)


def claim(session: Session, beat: Beat, lane: Lane, owner: str, now: datetime, most: int) -> list[Lease]:
    """Lease up to `most` due tasks, including those whose last lease ran out."""
    taking = _claiming(tuple(beat.platforms), lane, beat.topic_id)
    values = {"claimant": owner, "now": now, "until": now + LEASE, "most": most}
    rows = sorted(session.connection().execute(taking, values), key=lambda row: (row.due_at, row.id))
    return [
        Lease(r.id, r.attempt, r.failures, r.topic_id, r.platform, r.lane, r.kind, r.key, r.payload)
        for r in rows
    ]


def finish(session: Session, lease: Lease, state: TaskState = TaskState.DONE) -> bool:
    """End the task. False means that the lease is lost, and the caller must write nothing."""
    return _change(session, lease, state=state)


def postpone(session: Session, lease: Lease, until: datetime, *, failed: bool) -> bool:
    return _change(session, lease, due_at=until, failures=lease.failures + failed)


def reopen(session: Session, lease: Lease, until: datetime) -> None:
    """Undo `finish` within its transaction."""
    session.exec(
        update(TaskRow).where(col(TaskRow.id) == lease.id).values(state=TaskState.PENDING, due_at=until)
    )


def renew(session: Session, owner: str, ids: Collection[int], now: datetime) -> set[int]:
    """Extend the leases on `ids`, and return those that `owner` still holds."""
    held = (
        update(TaskRow)
        .where(_PENDING, col(TaskRow.owner) == owner, col(TaskRow.id).in_(ids))
        .values(leased_until=now + LEASE)
    )
    return set(session.exec(held.returning(col(TaskRow.id))).scalars())


def release(session: Session, owner: str) -> None:
    """Hand back everything that `owner` holds, so that a successor need not wait out the leases."""
    session.exec(
        update(TaskRow).where(_PENDING, col(TaskRow.owner) == owner).values(owner=None, leased_until=None)
    )


def withdraw(session: Session, task: TaskRow) -> None:
    """Drop a task that is no longer wanted. Whoever is running it loses the lease."""
    session.exec(delete(TaskRow).where(col(TaskRow.id) == task.id))


def reap(session: Session, before: datetime) -> None:
    """Delete finished tasks. One with a key stays as proof of its work, and a failed one for a retry."""
    done = col(TaskRow.state) == TaskState.DONE
    session.exec(delete(TaskRow).where(done, col(TaskRow.key).is_(None), col(TaskRow.due_at) < before))


def any_due(session: Session, beat: Beat, by: datetime | None) -> bool:
    """Whether any task is still to be done by that time, or at all."""
    due = [] if by is None else [col(TaskRow.due_at) <= by]
    return session.exec(select(TaskRow.id).where(*beat.conditions(), *due).limit(1)).first() is not None


@lru_cache(maxsize=64)
def _claiming(platforms: tuple[Platform, ...], lane: Lane, topic_id: int | None) -> Executable:
    """Every commit leads to a claim, and building this statement takes longer than running it."""
    earlier = aliased(TaskRow)
    blocked = exists().where(
        col(earlier.stream) == TaskRow.stream,
        col(earlier.state) == TaskState.PENDING,
        col(earlier.id) < TaskRow.id,
    )
    due = (
        select(TaskRow.id)
        .where(
            *Beat(platforms, [lane], topic_id).conditions(), col(TaskRow.due_at) <= bindparam("now"), ~blocked
        )
        .where(or_(col(TaskRow.leased_until).is_(None), col(TaskRow.leased_until) <= bindparam("now")))
        .order_by(col(TaskRow.due_at), col(TaskRow.id))
        .limit(bindparam("most", type_=Integer))
        .with_for_update(skip_locked=True)
    )
    return (
        update(TaskRow)
        .where(col(TaskRow.id).in_(due))
        .values(attempt=TaskRow.attempt + 1, owner=bindparam("claimant"), leased_until=bindparam("until"))
        .returning(TaskRow)
    )


def _change(session: Session, lease: Lease, **values: Any) -> bool:
    held = update(TaskRow).where(_PENDING, col(TaskRow.id) == lease.id, col(TaskRow.attempt) == lease.attempt)
    return bool(session.exec(held.values(owner=None, leased_until=None, **values)).rowcount)
