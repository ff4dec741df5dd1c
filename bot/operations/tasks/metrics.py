"""Counts of the work in the database, for metrics and for admins."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product
from typing import Any

from sqlalchemy import ColumnElement, case, func
from sqlmodel import Session, col, select

from bot.operations.transaction.gate import IS_OPEN
from bot.results.admin import TaskStanding
from bot.rules.platforms import HOSTED
from storage.tables.topics import MICRODOLLARS, EscalationRow, ModelCallRow
from storage.tables.work import TaskRow
from storage.tables.workspaces import WorkspaceRow
from storage.vocabulary import Lane, TaskState

UNFINISHED = col(TaskRow.state).in_([TaskState.PENDING, TaskState.FAILED])

# No process runs a terminal topic's tasks between commands, so they would look late for ever.
_HOSTED = col(TaskRow.platform).in_(HOSTED)


@dataclass(frozen=True)
class Vitals:
    tasks: dict[tuple[Lane, TaskStanding], int]
    lag: dict[Lane, float]
    open_topics: int
    escalations: int
    dollars: float


def standing(now: datetime) -> ColumnElement[str]:
    """Where an unfinished task stands."""
    return case(
        (col(TaskRow.state) == TaskState.FAILED, TaskStanding.FAILED.value),
        (col(TaskRow.leased_until) > now, TaskStanding.RUNNING.value),
        (col(TaskRow.leased_until) <= now, TaskStanding.STALE.value),
        (col(TaskRow.due_at) <= now, TaskStanding.WAITING.value),
        (col(TaskRow.failures) > 0, TaskStanding.RETRYING.value),
        else_=TaskStanding.LATER.value,
    )


def count_tasks(
    session: Session, now: datetime, where: ColumnElement[bool]
) -> dict[tuple[Lane, TaskStanding], int]:
    each = select(TaskRow.lane, standing(now).label("standing")).where(UNFINISHED, where).subquery()
    found = session.exec(select(each.c.lane, each.c.standing, func.count()).group_by(*each.c))
    return dict.fromkeys(product(Lane, TaskStanding), 0) | {
        (lane, TaskStanding(s)): n for lane, s, n in found
    }


def ping(session: Session) -> None:
    session.exec(select(WorkspaceRow.id).limit(1)).first()


def take(session: Session, now: datetime) -> Vitals:
    def number(query: Any) -> int:
        return int(session.exec(query).one() or 0)

    oldest = select(TaskRow.lane, func.min(TaskRow.due_at)).group_by(TaskRow.lane)
    waiting = oldest.where(UNFINISHED, _HOSTED, standing(now).in_([TaskStanding.WAITING, TaskStanding.STALE]))
    spent = select(func.sum(ModelCallRow.microdollars)).where(
        col(ModelCallRow.workspace_id).in_(select(WorkspaceRow.id)), ModelCallRow.at > now - timedelta(days=1)
    )
    return Vitals(
        tasks=count_tasks(session, now, _HOSTED),
        lag=dict.fromkeys(Lane, 0.0)
        | {Lane(lane): (now - due).total_seconds() for lane, due in session.exec(waiting)},
        open_topics=number(select(func.count()).where(IS_OPEN)),
        escalations=number(select(func.count()).where(col(EscalationRow.closed_at).is_(None))),
        dollars=number(spent) / MICRODOLLARS,
    )
