"""The lease that jobs, deadlines and the outbox share."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Executable,
    Integer,
    String,
    and_,
    bindparam,
    case,
    delete,
    exists,
    func,
    insert,
    or_,
    update,
)
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from storage.database import wake_after_commit
from storage.tables.base import Json
from storage.tables.content import RecordRow, TopicRow
from storage.tables.work import TaskRow
from storage.tables.workspaces import WorkspaceRow
from storage.vocabulary import Lane, Platform, TaskState

LEASE = timedelta(seconds=30)

_PENDING = col(TaskRow.state) == TaskState.PENDING
_TRAILS = "+"  # Ends the name of a trailing stream.

# These run many times for each turn, and building a statement takes longer than running it.
_HELD = update(TaskRow).where(
    _PENDING, col(TaskRow.id) == bindparam("task"), col(TaskRow.attempt) == bindparam("held")
)
_STREAM = bindparam("same_stream", type_=String)
_TWIN = update(TaskRow).where(
    _PENDING,
    col(TaskRow.stream).in_([_STREAM, func.rtrim(_STREAM, _TRAILS)]),
    col(TaskRow.kind) == bindparam("same_kind"),
    col(TaskRow.owner).is_(None),
)
_TOPIC, _RECORD = aliased(TopicRow), aliased(RecordRow)
_WORKSPACE = func.coalesce(
    select(_TOPIC.workspace_id).where(_TOPIC.id == TaskRow.topic_id).correlate(TaskRow).scalar_subquery(),
    select(_RECORD.workspace_id).where(_RECORD.id == TaskRow.record_id).correlate(TaskRow).scalar_subquery(),
)
_WITHDRAW = delete(TaskRow).where(col(TaskRow.id) == bindparam("task"))
_DUE = col(TaskRow.due_at) <= bindparam("now")
_FREE = or_(col(TaskRow.leased_until).is_(None), col(TaskRow.leased_until) <= bindparam("now"))
_IS_TRAILING = func.coalesce(TaskRow.stream, "").endswith(_TRAILS)


@dataclass(frozen=True)
class Lease:
    """The right to finish one attempt at a task. A record's task has the `topic_id` 0."""

    id: int
    attempt: int
    failures: int
    topic_id: int
    platform: Platform
    lane: Lane
    kind: str
    key: str | None
    payload: Json
    taken_over: bool = False
    trails: bool = False
    record_id: int | None = None


@dataclass(frozen=True)
class Beat:
    """The tasks that a worker is responsible for.

    Attributes:
        only_kinds: If there are any, no other kind.
        trailing: Only the tasks of trailing streams, only the others, or if None both.
        workspaces: Their keys, or None for all.
    """

    platforms: Collection[Platform]
    lanes: Collection[Lane] = tuple(Lane)
    topic_id: int | None = None
    except_kinds: tuple[str, ...] = ()
    only_kinds: tuple[str, ...] = ()
    trailing: bool | None = None
    workspaces: frozenset[str] | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        mine = [_PENDING, col(TaskRow.platform).in_(self.platforms), col(TaskRow.lane).in_(self.lanes)]
        mine += [col(TaskRow.kind).not_in(self.except_kinds)] if self.except_kinds else []
        if self.only_kinds:
            mine.append(col(TaskRow.kind).in_(self.only_kinds))
        if self.trailing is not None:
            mine.append(_IS_TRAILING if self.trailing else ~_IS_TRAILING)
        if self.workspaces is not None:
            served = select(WorkspaceRow.id).where(col(WorkspaceRow.key).in_(self.workspaces))
            mine.append(_WORKSPACE.in_(served))
        return mine if self.topic_id is None else [*mine, col(TaskRow.topic_id) == self.topic_id]

    def admits(self, kind: str, *, trails: bool) -> bool:
        """Whether such a task can meet `conditions`."""
        wanted = kind not in self.except_kinds and (kind in self.only_kinds or not self.only_kinds)
        return wanted and self.trailing in (None, trails)


def trailing(stream: str) -> str:
    """Name a second stream, whose tasks wait for the earlier ones of both, and hold up none of `stream`."""
    return stream + _TRAILS


def enqueue(session: Session, task: TaskRow) -> None:
    session.add(task)
    wake_after_commit(session)


def revive(session: Session, task: TaskRow, now: datetime) -> None:
    """Give a task that has failed a fresh start."""
    task.state, task.failures, task.due_at = TaskState.PENDING, 0, now
    enqueue(session, task)


def enqueue_once(session: Session, task: TaskRow) -> None:
    """Enqueue `task` unless it would wait for one of the same kind that nobody has begun."""
    # An UPDATE rather than a SELECT: its lock keeps workers off the twin until this transaction commits.
    if not _run(session, _TWIN, same_stream=task.stream, same_kind=task.kind, version=task.version):
        session.add(task)
    wake_after_commit(session)


def enqueue_each(session: Session, task: TaskRow, kinds: Iterable[str]) -> None:
    """Enqueue a copy of `task` for each kind, in one statement, as there may be thousands."""
    session.flush()  # So that they go behind the tasks that were enqueued before.
    values = task.model_dump(exclude={"id"})
    session.connection().execute(insert(TaskRow), [values | {"kind": kind} for kind in kinds])
    wake_after_commit(session)


def claimable(session: Session, beat: Beat, now: datetime) -> list[tuple[Lane, str, bool]]:
    """The sorts of task that could be claimed now: each lane and kind, and whether its stream is trailing."""
    looking = _looking(replace(beat, platforms=tuple(beat.platforms), lanes=tuple(beat.lanes)))
    connection = session.connection()
    if connection.dialect.name == "postgresql":
        # Every record has a review waiting, which the planner counts as due. With thousands of them it
        # would start a parallel worker for each look at a queue that is nearly empty.
        connection.exec_driver_sql("SET LOCAL max_parallel_workers_per_gather = 0")
    return list(map(tuple, connection.execute(looking, {"now": now})))


def claim(session: Session, beat: Beat, lane: Lane, owner: str, now: datetime, most: int) -> list[Lease]:
    """Lease up to `most` due tasks, including those whose last lease ran out.

    Workspaces take turns: the one with the fewest running tasks, in any process, is served first.
    """
    taking = _claiming(replace(beat, platforms=tuple(beat.platforms), lanes=(lane,)))
    values = {"claimant": owner, "now": now, "until": now + LEASE, "most": most}
    rows = sorted(session.connection().execute(taking, values), key=lambda row: (row.due_at, row.id))
    return [
        Lease(
            r.id,
            r.attempt,
            r.failures,
            r.topic_id or 0,
            r.platform,
            r.lane,
            r.kind,
            r.key,
            r.payload,
            taken_over=bool(r.taken_from),
            trails=(r.stream or "").endswith(_TRAILS),
            record_id=r.record_id,
        )
        for r in rows
    ]


def finish(session: Session, lease: Lease, state: TaskState = TaskState.DONE) -> bool:
    """End the task. False means that the lease is lost, and the caller must write nothing."""
    return _change(session, lease, state=state)


def postpone(session: Session, lease: Lease, until: datetime, *, failed: bool) -> bool:
    return _change(session, lease, due_at=until, failures=lease.failures + failed)


def hasten(session: Session, now: datetime, *which: ColumnElement[bool]) -> None:
    """Make tasks that are due later due now."""
    session.exec(update(TaskRow).where(_PENDING, col(TaskRow.due_at) > now, *which).values(due_at=now))
    wake_after_commit(session)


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
    wake_after_commit(session)


def reclaim(session: Session, workspace: int, now: datetime) -> int:
    """Free a workspace's tasks whose leases have run out. Their last owners can no longer finish them."""
    stale = update(TaskRow).where(_PENDING, col(TaskRow.leased_until) <= now, of_workspace(workspace))
    wake_after_commit(session)
    return session.exec(stale.values(owner=None, leased_until=None, attempt=TaskRow.attempt + 1)).rowcount


def of_workspace(workspace: int) -> ColumnElement[bool]:
    return _WORKSPACE.in_([workspace])


def withdraw(session: Session, task: TaskRow) -> None:
    """Drop a task that is no longer wanted. Whoever is running it loses the lease."""
    _run(session, _WITHDRAW, task=task.id)


def reap(session: Session, workspace: int, before: datetime) -> int:
    """Delete finished tasks. One with a key stays as proof of its work, and a failed one for a retry."""
    spent = delete(TaskRow).where(col(TaskRow.state) == TaskState.DONE, col(TaskRow.key).is_(None))
    return session.exec(spent.where(col(TaskRow.due_at) <= before, of_workspace(workspace))).rowcount


def any_due(session: Session, beat: Beat, by: datetime | None) -> bool:
    """Whether any task is still to be done by that time, or at all."""
    due = [] if by is None else [col(TaskRow.due_at) <= by]
    return session.exec(select(TaskRow.id).where(*beat.conditions(), *due).limit(1)).first() is not None


def _first_in_stream() -> ColumnElement[bool]:
    earlier = aliased(TaskRow)
    return ~exists().where(
        col(earlier.stream).in_([col(TaskRow.stream), func.rtrim(TaskRow.stream, _TRAILS)]),
        col(earlier.state) == TaskState.PENDING,
        col(earlier.id) < TaskRow.id,
    )


@lru_cache(maxsize=64)
def _looking(beat: Beat) -> Executable:
    sorts = select(TaskRow.lane, TaskRow.kind, _IS_TRAILING).distinct()
    return sorts.where(*beat.conditions(), _DUE, _FREE, _first_in_stream())


@lru_cache(maxsize=64)
def _claiming(beat: Beat) -> Executable:
    """Every commit leads to a claim, and building this statement takes longer than running it."""
    due = and_(*beat.conditions(), _DUE)
    oldest = col(TaskRow.due_at), col(TaskRow.id)
    # Running tasks take the first places in their workspace's line, and so push its waiting ones back.
    place = func.row_number().over(partition_by=_WORKSPACE, order_by=(case((_FREE, 1), else_=0), *oldest))
    lines = select(TaskRow.id, place.label("place")).where(due, _first_in_stream()).subquery()
    chosen = (
        select(TaskRow.id)
        .join(lines, lines.c.id == TaskRow.id)
        .where(due, _FREE)  # PostgreSQL checks these again on a row that another claim has just changed.
        .order_by(lines.c.place, *oldest)
        .limit(bindparam("most", type_=Integer))
        .with_for_update(of=TaskRow, skip_locked=True)
        .cte("chosen")
        .prefix_with("MATERIALIZED", dialect="postgresql")
    )
    return (
        update(TaskRow)
        .where(col(TaskRow.id).in_(select(chosen.c.id)))
        .values(attempt=TaskRow.attempt + 1, taken_from=TaskRow.owner)
        .values(owner=bindparam("claimant"), leased_until=bindparam("until"))
        .returning(TaskRow)
    )


def _change(session: Session, lease: Lease, **values: Any) -> bool:
    return bool(
        _run(session, _HELD, task=lease.id, held=lease.attempt, owner=None, leased_until=None, **values)
    )


def _run(session: Session, statement: Executable, **values: Any) -> int:
    """Return how many rows it changed. A value that is named as a column is written to it."""
    session.flush()
    return session.connection().execute(statement, values).rowcount
