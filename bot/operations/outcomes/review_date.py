"""A record's review date: what to fetch again, and asking its owner whether the decision held."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, select

from bot.operations.records.find import awaiting_review
from bot.operations.transaction import inboxes
from bot.operations.transaction.scope import Scope
from bot.operations.workspace import settings
from bot.rules.arguing.thread_links import thread_link
from bot.rules.course.agenda import Job, agenda
from bot.rules.course.post_subjects import About, Subject
from bot.rules.identity import Identity
from bot.rules.records.record import Record
from bot.rules.topic.policy import Policy
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.topic.transcript import Evidence, ReviewDue, SourceLapsed
from bot.rules.values import listed
from storage.tables.topics import SignalRow
from storage.tables.work import TaskRow
from storage.vocabulary import IdentityKind, Lane, Platform, Priority, SignalKind, TaskState

_MOOT = Identity(kind=IdentityKind.PERSONA, key="moot", name="Moot")


@dataclass(frozen=True)
class Watched:
    """A linked source, with the passages that the debate quoted from it."""

    item: Evidence
    quotes: tuple[str, ...]


def watched(scope: Scope, defaults: Policy) -> tuple[list[Watched], list[str]]:
    """The links to fetch again, and the private hosts that they may lead to today."""
    debate = scope.debate
    grounds = [ground for played in debate.played for ground in played.move.grounds if ground.checked]
    awaited = awaiting_review(scope)
    links = [
        Watched(item, tuple(ground.quote for ground in grounds if ground.evidence == key))
        for key, item in debate.usable_evidence.items()
        if item.is_link and awaited and not thread_link(item.locator)
    ]
    return links, settings.policy_of(
        scope.session, scope.row.workspace_id, defaults, debate.channel
    ).private_hosts


def ask_owner(scope: Scope, changed: Sequence[str], unreachable: Collection[str]) -> None:
    if changed:
        scope.append(SourceLapsed(evidence=tuple(changed), withdrawn=False))
    scope.append(ReviewDue(changed=tuple(changed), unreachable=tuple(unreachable)), quiet=True)
    if record := awaiting_review(scope):
        news = f" Changed since: {listed(list(changed))}." if changed else ""
        asked = f"{record.id} is due for review. Did it hold?{news}"
        inboxes.deliver(scope, _owner(scope, record), _MOOT, asked, SignalKind.REVIEW, Priority.M)


def ask_the_rest(scope: Scope, signal: int) -> None:
    """Ask the topic's readers for a review, if `signal` asked for it and its recipient has left."""
    if scope.rows(SignalRow, SignalRow.number == signal, SignalRow.kind == SignalKind.REVIEW):
        for entry, _ in scope.debate.said(ReviewDue):
            scope.publish(Subject(About.MESSAGE, entry.seq))


def is_pending(scope: Scope) -> bool:
    """Whether somebody is still to be asked about this topic's record."""
    return not scope.debate.is_open and bool(agenda(scope.debate) and awaiting_review(scope))


def due(session: Session, platform: Platform, now: datetime) -> Sequence[int]:
    """The topics whose review date has come."""
    pending = select(TaskRow.topic_id).filter_by(
        state=TaskState.PENDING, lane=Lane.JOB, platform=platform, kind=Job.RECHECK
    )
    return list(filter(None, session.exec(pending.where(TaskRow.due_at <= now))))


def _owner(scope: Scope, record: Record) -> Identity:
    """Who to ask: whoever decided, or the conductor if the debate has since moved to another platform."""
    conductor = scope.debate.conductor
    stayed = any(each.role == CONDUCTOR and each.who.same(conductor) for each in record.participants)
    return record.decision.by if stayed and record.decision.by else conductor
