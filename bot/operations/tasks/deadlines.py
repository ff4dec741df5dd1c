"""What happens when a deadline comes."""

from datetime import datetime, timedelta

from sqlalchemy import delete
from sqlmodel import Session, col

from bot.operations.course import escalations
from bot.operations.deciding import decisions
from bot.operations.tasks import jobs, workers
from bot.operations.transaction.advance import apply, settle
from bot.operations.transaction.scope import Scope
from bot.rules.course.agenda import Deadline, Work
from bot.rules.course.events import Happened
from bot.rules.course.post_subjects import About, Subject
from storage import tasks
from storage.tables.workspaces import EventRow, FormDraftRow
from storage.tasks import Lease
from storage.vocabulary import Cause, TaskState

_TASKS_KEPT = timedelta(days=1)
_EVENTS_KEPT = timedelta(days=7)
_DRAFTS_KEPT = timedelta(days=7)


def fire(session: Session, lease: Lease, now: datetime) -> None:
    due = jobs.assignment(session, lease, now, end=TaskState.DONE)
    # A deadline may have been moved since it was claimed. Only a change of the daily cap brings one forward.
    if due.work.starts(now) > now and due.work.kind is not Deadline.RESUME:
        tasks.reopen(session, lease, due.work.due_at)
    else:
        _act(due.scope, due.work)
        settle(due.scope)


def sweep(session: Session, now: datetime) -> None:
    """Delete bookkeeping that has served its purpose."""
    # Whole days at a time, so that an hourly sweep leaves one audit row a day.
    workers.reap_everywhere(
        session, now.replace(hour=0, minute=0, second=0, microsecond=0) - _TASKS_KEPT, now
    )
    session.exec(delete(EventRow).where(col(EventRow.at) < now - _EVENTS_KEPT))
    session.exec(delete(FormDraftRow).where(col(FormDraftRow.at) < now - _DRAFTS_KEPT))


def _act(scope: Scope, work: Work) -> None:
    match work.kind:
        case Deadline.CONTINUE:
            apply(scope, Happened.CONTINUE)
        case Deadline.CALL | Deadline.REMIND:
            about = About.CALL if work.kind is Deadline.CALL else About.REMINDER
            scope.tell(scope.people(work.role), Subject(about, scope.course.revision))
        case Deadline.REQUEST | Deadline.REQUEST_AGAIN:
            about = About.REQUEST if work.kind is Deadline.REQUEST else About.SECOND_REQUEST
            scope.tell([work.role], Subject(about, int(work.about)))
        case Deadline.ESCALATE:
            escalations.raise_escalation(scope, Cause(work.about), work=work.key, role=work.role)
        case Deadline.CHASE:
            escalations.chase(scope, int(work.about))
        case Deadline.RESUME:
            escalations.retry(scope)
        case Deadline.ABANDON:
            decisions.abandon(
                scope, f"Nothing happened for {scope.plan.policy.idle_days} days.", None, defer=True
            )
