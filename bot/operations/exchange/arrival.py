"""Adjusting a topic or a record that has arrived from another workspace."""

from collections.abc import Iterable, Mapping

from sqlmodel import Session, select

from bot.operations.seats import bindings
from bot.operations.transaction import topic_keys
from bot.operations.transaction.scope import Scope, holder
from bot.rules.course.events import altered
from bot.rules.exchange import renumbered
from bot.rules.identity import Identity
from bot.rules.topic.roles import CONDUCTOR
from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.topics import ViewRow
from storage.vocabulary import RoleKind


def follow_references(
    session: Session, topics: Iterable[TopicRow], records: Iterable[RecordRow], ids: Mapping[str, str]
) -> None:
    """Rewrite the topic and record ids inside the arrived rows, by `ids` (old to new)."""
    for topic in topics:
        for message in session.exec(select(MessageRow).filter_by(topic_id=topic.id)):
            message.body = renumbered(message.body, ids)
        for view in session.exec(select(ViewRow).filter_by(topic_id=topic.id)):
            view.verdict = renumbered(view.verdict, ids)
    for record in records:
        record.body = renumbered(record.body, ids)
    session.flush()


def free_alias(session: Session, workspace_id: int, alias: str | None) -> str | None:
    """Return `alias`, or None if a topic in the workspace already uses it."""
    return None if alias and topic_keys.is_name_taken(session, workspace_id, alias) else alias


def restart_clock(scope: Scope) -> None:
    """Restart the topic's deadlines from now, and close its escalations, which nobody here has seen."""
    for escalation in scope.escalations:
        escalation.closed_at = escalation.closed_at or scope.now
    if scope.debate.is_open:
        scope.row.active_at = scope.now
        scope.set_course(altered(scope.course, since=scope.now))


def hand_over(scope: Scope, conductor: Identity) -> None:
    """Seat a new conductor and, in an open topic, unseat people and agents, whose ids are not valid here.

    Approvers stay, or a move would let the topic be decided without them, with no override on the record.
    """
    for binding in scope.active_bindings:
        stays = holder(binding).is_persona or scope.debate.role(binding.role).kind is RoleKind.APPROVER
        if binding.role == CONDUCTOR or (scope.debate.is_open and not stays):
            bindings.vacate(scope, binding.role, holder(binding))
    bindings.seat(scope, scope.debate.role(CONDUCTOR), conductor)
