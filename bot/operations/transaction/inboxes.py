"""Storing signals, and the cursors over them.

Signals are numbered within their topic, under its lock, so a cursor can never pass one that commits late.
The `unread` columns repeat what the cursors say, so that an inbox need not look through a whole history.
"""

from sqlalchemy import ColumnElement, Connection, and_, event, false, func, or_, true
from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from bot.operations.transaction.scope import Scope, holder
from bot.rules.course.briefs import Signal
from bot.rules.course.events import agent_judges
from bot.rules.course.post_subjects import About, Subject
from bot.rules.identity import Identity
from bot.rules.topic.roles import CONDUCTOR, JUDGE, OBSERVER
from bot.rules.topic.transcript import Question
from storage.tables.topics import BindingRow, CursorRow, SignalRow
from storage.vocabulary import Priority, SignalKind


def head(scope: Scope) -> int:
    """The number of the topic's latest signal."""
    return (
        scope.session.exec(select(func.max(SignalRow.number)).where(SignalRow.topic_id == scope.row.id)).one()
        or 0
    )


def deliver(
    scope: Scope, to: str | Identity, sender: Identity, text: str, kind: SignalKind, priority: Priority
) -> None:
    """Put something in the inbox of a role, given by name, or of a person."""
    if to == JUDGE and agent_judges(scope.debate):  # It is blind, so it has no inbox.
        to = CONDUCTOR
    role, person = (to, "") if isinstance(to, str) else ("", to.key)
    row = SignalRow(
        topic_id=scope.row.id,
        number=head(scope) + 1,
        kind=kind,
        to_role=role,
        to_person=person,
        sender=sender.model_dump(mode="json"),
        priority=priority,
        text=text,
        unread=bool(person),
        at=scope.now,
    )
    scope.session.add(row)
    for binding in scope.active_bindings:
        binding.unread |= binding.role == role
    scope.tell([person] if person else scope.people(role), Subject(About.SIGNAL, row.number))


def redraw(scope: Scope, question: Question) -> None:
    """Take the Answer button off the DMs of a question that is being answered or deferred."""
    for row in scope.rows(SignalRow, SignalRow.to_role == question.to, SignalRow.text == question.in_inbox):
        scope.redraw(Subject(About.SIGNAL, row.number))


def unread(scope: Scope, reader: Identity) -> tuple[Signal, ...]:
    """What is past the reader's own cursor and those of the roles that they hold, oldest first."""
    own = and_(_addressed_to(reader), col(SignalRow.number) > position(scope, _inbox(reader)))
    by_role = (
        and_(col(SignalRow.to_role) == binding.role, col(SignalRow.number) > binding.inbox_cursor)
        for binding in _bindings(scope, reader)
    )
    return tuple(map(_signal, scope.rows(SignalRow, or_(own, *by_role))))


def topics_with_unread(reader: Identity) -> list[SelectOfScalar[int]]:
    """Queries for the topics in which `unread` finds something."""
    return [
        select(SignalRow.topic_id).where(_addressed_to(reader), col(SignalRow.unread) == true()),
        select(BindingRow.topic_id).filter_by(
            holder_kind=reader.kind, holder_key=reader.key, unread=True, retired_at=None
        ),
    ]


def received(scope: Scope, reader: Identity) -> tuple[Signal, ...]:
    """Everything that the reader's inbox has held for them, read or not."""
    by_role = (
        and_(col(SignalRow.to_role) == binding.role, col(SignalRow.number) > binding.inbox_start)
        for binding in _bindings(scope, reader)
    )
    return tuple(map(_signal, scope.rows(SignalRow, or_(_addressed_to(reader), *by_role))))


def signal(scope: Scope, number: int, reader: Identity) -> Signal | None:
    return next((signal for signal in received(scope, reader) if signal.number == number), None)


def acknowledge(scope: Scope, reader: Identity, through: int) -> None:
    through = min(through, head(scope))
    move_forward(scope, _inbox(reader), through)
    for binding in _bindings(scope, reader):
        binding.inbox_cursor = max(binding.inbox_cursor, through)
        binding.unread = _is_behind(scope.session.connection(), binding)
    for row in scope.rows(SignalRow, _addressed_to(reader), SignalRow.unread, SignalRow.number <= through):
        row.unread = False


def watermark(scope: Scope, reader: Identity) -> str:
    """The name of the reader's place in the transcript: their seat's, or for an observer their own."""
    seats = [
        role for role in scope.debate.roles_of(reader) if role.name != OBSERVER and len(role.bindings) == 1
    ]
    return f"read:{seats[-1].name}" if seats else f"read:@{reader.key}"


def position(scope: Scope, name: str) -> int:
    return next((row.position for row in scope.rows(CursorRow, CursorRow.name == name)), 0)


def move_forward(scope: Scope, name: str, to: int) -> None:
    rows = scope.rows(CursorRow, CursorRow.name == name) or [
        CursorRow(topic_id=scope.row.id, name=name, position=0)
    ]
    rows[0].position = max(rows[0].position, to)
    scope.session.add(rows[0])


@event.listens_for(BindingRow, "before_insert")
def _inherit(_: object, connection: Connection, binding: BindingRow) -> None:
    """Mark a new binding as having mail if its cursor starts before the role's latest signal."""
    binding.unread = _is_behind(connection, binding)


def _is_behind(connection: Connection, binding: BindingRow) -> bool:
    later = select(SignalRow.id).filter_by(topic_id=binding.topic_id, to_role=binding.role)
    return connection.scalar(later.where(SignalRow.number > binding.inbox_cursor).limit(1)) is not None


def _addressed_to(reader: Identity) -> ColumnElement[bool]:
    """The condition on signals sent to this person. A persona whose key equals their id gets none."""
    return col(SignalRow.to_person) == reader.key if reader.is_person else false()


def _inbox(reader: Identity) -> str:
    return f"inbox:{reader.kind}:{reader.key}"


def _bindings(scope: Scope, reader: Identity) -> list[BindingRow]:
    return [binding for binding in scope.active_bindings if reader.same(holder(binding))]


def _signal(row: SignalRow) -> Signal:
    return Signal(
        row.number, row.kind, row.to_role, Identity.model_validate(row.sender), row.priority, row.text
    )
