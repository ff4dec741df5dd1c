"""What a topic or a record needs when it arrives in another workspace."""

from collections.abc import Iterable, Mapping

from sqlmodel import Session, select

from bot.operations.seats import bindings
from bot.operations.transaction.scope import Scope, holder
from bot.rules.exchange import renumbered
from bot.rules.identity import Identity
from bot.rules.topic.roles import CONDUCTOR
from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.topics import ViewRow


def follow_references(
    session: Session, topics: Iterable[TopicRow], records: Iterable[RecordRow], ids: Mapping[str, str]
) -> None:
    for topic in topics:
        for message in session.exec(select(MessageRow).filter_by(topic_id=topic.id)):
            message.body = renumbered(message.body, ids)
        for view in session.exec(select(ViewRow).filter_by(topic_id=topic.id)):
            view.verdict = renumbered(view.verdict, ids)
    for record in records:
        record.body = renumbered(record.body, ids)
    session.flush()


def free_alias(session: Session, workspace_id: int, alias: str | None) -> str | None:
    taken = (
        alias and session.exec(select(TopicRow.id).filter_by(workspace_id=workspace_id, alias=alias)).first()
    )
    return None if taken else alias


def restart_clock(scope: Scope) -> None:
    """Time that passed elsewhere counts against nobody, and nobody here was asked those escalations."""
    for escalation in scope.escalations:
        escalation.closed_at = escalation.closed_at or scope.now
    if scope.debate.is_open:
        scope.row.active_at = scope.now
        scope.set_course(scope.course.model_copy(update={"since": scope.now}))
    scope.changed()


def hand_over(scope: Scope, conductor: Identity) -> None:
    """People's and agents' ids mean nothing on another platform, so their seats fall free."""
    for binding in scope.active_bindings:
        if binding.role == CONDUCTOR or (scope.debate.is_open and not holder(binding).is_persona):
            bindings.vacate(scope, binding.role, holder(binding))
    bindings.seat(scope, scope.debate.role(CONDUCTOR), conductor)
