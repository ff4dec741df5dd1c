"""`admin workers` and `admin wake`, and auditing what the workers do to the queue."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import case
from sqlmodel import Session, col, select

from bot.commands.catalog.admin import Wake, Workers
from bot.operations.course import escalations
from bot.operations.records import action_posts
from bot.operations.tasks import metrics
from bot.operations.transaction import gate, permissions, topic_keys, ungated
from bot.operations.transaction.advance import settle
from bot.operations.transaction.call import Call, operation
from bot.operations.workspace.audit import audit_own
from bot.results.admin import (
    Reached,
    TaskLine,
    TaskStanding,
    WakeShown,
    Way,
    WorkShown,
)
from bot.results.base import Result
from bot.results.debates import Done
from bot.rules.course.agenda import agenda
from bot.rules.identity import Identity
from bot.rules.values import counted
from storage import tasks
from storage.tables.work import TaskRow
from storage.tables.workspaces import WorkspaceRow
from storage.tasks import Lease
from storage.vocabulary import IdentityKind, Lane, TaskState

_WAYS = {IdentityKind.PERSON: Way.DM, IdentityKind.PERSONA: Way.MODEL, IdentityKind.AGENT: Way.INBOX}
_WORKER_NAME_CHARS = 8


def note_takeovers(session: Session, leases: Iterable[Lease], now: datetime) -> None:
    for workspace, key in {_address(session, lease) for lease in leases if lease.taken_over}:
        audit_own(session, workspace, "reclaim", key, now)


def _address(session: Session, task: Lease | TaskRow) -> tuple[int, str]:
    """The workspace and the id of the topic or the record that a task belongs to."""
    if task.record_id:
        return action_posts.record_address(session, task.record_id)
    return topic_keys.address(session, task.topic_id or 0)


def reap_everywhere(session: Session, before: datetime, now: datetime) -> None:
    for workspace in session.exec(select(WorkspaceRow.id).order_by(col(WorkspaceRow.id))).all():
        if reaped := tasks.reap(session, workspace, before):
            audit_own(session, workspace, "reap", counted(reaped, "task"), now)


@operation(Workers, writes=lambda command: command.action != "list")
def workers(call: Call, command: Workers) -> Result:
    permissions.require_admin(call, "look after the workers")
    match command.action:
        case "reclaim":
            count, verb, kind = tasks.reclaim(call.session, call.workspace_id, call.now), "Reclaimed", "stale"
        case "reap":
            count, verb, kind = tasks.reap(call.session, call.workspace_id, call.now), "Reaped", "finished"
        case "retry":
            count, verb, kind = _retry(call), "Retrying", "failed"
        case _:
            return _work(call)
    if not count:
        return Done(f"There is no {kind} task to {command.action}.")
    call.audit(command.action, counted(count, "task"))
    return Done(f"{verb} {counted(count, f'{kind} task')}.")


@operation(Wake)
def wake(call: Call, command: Wake) -> Result:
    permissions.require_admin(call, "try a wake-up")
    debate = gate.read_topic(call, command).debate
    work, reached = agenda(debate).values(), []
    for role in [debate.role(command.role)] if command.role else debate.roles:
        due = tuple(dict.fromkeys(item.kind.value for item in work if item.role == role.name))
        holders: list[Identity | None] = [binding.holder for binding in role.bindings]
        reached += [
            Reached(role.name, who, _WAYS[who.kind] if who else Way.NOBODY, due) for who in holders or [None]
        ]
    call.audit("wake (dry run)", debate.id)
    return WakeShown(debate.id, tuple(reached))


def _work(call: Call) -> WorkShown:
    counts = metrics.count_tasks(call.session, call.now, tasks.of_workspace(call.workspace_id))
    standing = metrics.standing(call.now)
    worst_first = case({each.value: rank for rank, each in enumerate(TaskStanding)}, value=standing)
    query = select(TaskRow, standing).where(
        tasks.of_workspace(call.workspace_id), metrics.UNFINISHED, standing != TaskStanding.LATER
    )
    rows = call.session.exec(query.order_by(worst_first, col(TaskRow.id)).limit(call.page_size + 1)).all()
    seen = gate.readable_among(call, {task.topic_id for task, _ in rows if task.topic_id})
    lines = (
        TaskLine(
            topic=_address(call.session, task)[1],
            lane=task.lane,
            # A post's kind would tell that a signal was sent.
            kind=task.kind if task.topic_id in seen and task.lane is not Lane.OUTBOX else "",
            standing=TaskStanding(stands),
            worker=(task.owner or "")[:_WORKER_NAME_CHARS],
            attempts=task.attempt,
            due_at=task.due_at,
        )
        for task, stands in rows[: call.page_size]
    )
    by_lane = {lane: {each: counts[lane, each] for each in TaskStanding} for lane in Lane}
    return WorkShown(by_lane, tuple(lines), len(rows) > call.page_size)


def _retry(call: Call) -> int:
    query = select(TaskRow).where(TaskRow.state == TaskState.FAILED, tasks.of_workspace(call.workspace_id))
    failed, count = call.session.exec(query).all(), 0
    for task in (task for task in failed if task.record_id):
        tasks.revive(call.session, task, call.now)
        count += 1
    for key in sorted({task.topic_id for task in failed if task.topic_id}):
        scope = ungated.system_scope(call.session, key, call.now, lock=True)
        count += escalations.retry(scope)
        settle(scope)
    return count
