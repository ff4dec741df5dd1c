"""Who may read a topic or a record. What somebody may not read is refused exactly as if it did not exist."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, SelectBase, and_, case, exists, false, or_, true
from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from bot.commands.grammar import TopicCommand
from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.rules.course.events import not_now
from bot.rules.identity import Actor
from bot.rules.ids import TOPIC_ID, names_a_record, topic_id
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import HANDED_TO_ADMINS, OPEN_STATES
from bot.rules.topic.roles import JUDGE
from bot.rules.values import listed, shorten
from storage.tables.agents import ClaimRow
from storage.tables.base import Row
from storage.tables.content import RecordRow, TopicRow
from storage.tables.topics import BindingRow, EscalationRow
from storage.tables.work import TaskRow
from storage.vocabulary import IdentityKind

IS_OPEN = col(TopicRow.state).in_(OPEN_STATES)

FORGET = "forget"
"""The kind of task that erases a person's words from a topic. While it exists, the topic cannot be read."""

_CHOICES_NAMED = 5


def visible(call: Call, actor: Actor | None = None, *, by_id: bool = False) -> ColumnElement[bool]:
    """The condition that every query for topics or messages must have.

    A sealed topic answers to its id anywhere, but is listed only in a DM or where it was started.
    """
    return and_(col(TopicRow.workspace_id) == call.workspace_id, _open_to(actor or call.actor, by_id=by_id))


def _open_to(actor: Actor, *, by_id: bool) -> ColumnElement[bool]:
    if actor.identity.is_agent:  # As judge, it sees only the frozen views until the topic is over.
        return and_(holds_a_role(actor), ~and_(IS_OPEN, holds_a_role(actor, JUDGE)))
    sealed = and_(col(TopicRow.sealed), holds_a_role(actor))
    if actor.channel is not None and (actor.confined or not by_id):
        sealed = and_(sealed, col(TopicRow.channel) == actor.channel)
    readable = true() if actor.readable is None else col(TopicRow.channel).in_(actor.readable)
    unsealed = and_(~col(TopicRow.sealed), readable)
    return or_(sealed, unsealed)


def visible_records(call: Call, actor: Actor | None = None, *, by_id: bool = False) -> ColumnElement[bool]:
    """The condition that every query for records must have. It needs no join.

    A record is visible wherever its topic is. One without a topic is visible as its channel is, or with
    no channel to the whole workspace.
    """
    actor = actor or call.actor
    with_topic = _for_each_row(
        RecordRow, col(TopicRow.id) == RecordRow.topic_id, visible(call, actor, by_id=by_id)
    )
    everybodys = set() if actor.confined else {""}
    readable = true() if actor.readable is None else col(RecordRow.channel).in_(actor.readable | everybodys)
    alone = and_(col(RecordRow.topic_id).is_(None), readable if actor.identity.is_person else false())
    mine = col(RecordRow.workspace_id) == call.workspace_id
    return and_(mine, or_(alone, with_topic))


def shareable_records(call: Call, *, sealed: bool) -> ColumnElement[bool]:
    """The condition on records that a topic started here may post, or put in a prompt.

    Everybody in the channel must be able to read them. A sealed topic's members may come from any channel,
    so it gets only the records that the whole workspace can read.
    """
    actor = call.actor
    # An agent reads topics from many channels, which this one's readers may not.
    if actor.identity.is_agent:
        return false()
    if sealed:
        if actor.confined or any(person and person.confined for person in call.people.values()):
            return false()
        actor = replace(actor, channel=None)
    secret = _for_each_row(RecordRow, col(TopicRow.id) == RecordRow.topic_id, col(TopicRow.sealed).is_(True))
    return and_(visible_records(call, replace(actor, member_of=frozenset())), ~secret)


def home(call: Call, row: RecordRow) -> tuple[str, bool]:
    """A record's channel, which is empty if it is the whole workspace's, and whether it is sealed."""
    topic = call.session.get(TopicRow, row.topic_id) if row.topic_id else None
    return (topic.channel, topic.sealed) if topic else (row.channel, False)


def at_home(call: Call, row: RecordRow) -> bool:
    """Whether the actor, who can see the record, also belongs to its channel or its sealed topic."""
    channel, sealed = home(call, row)
    return sealed or not channel or call.actor.is_in(channel)


def reaches_readers_of(call: Call, row: RecordRow, other: RecordRow) -> bool:
    """Whether everybody who may read `other` may read `row`."""
    (channel, sealed), (others, other_sealed) = home(call, row), home(call, other)
    if sealed:
        return other_sealed and _members(call, other) <= _members(call, row)
    public = not channel or call.actor.public is None or channel in call.actor.public
    return public or (channel == others and not other_sealed)


def has_binding(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """The condition that a topic has an active binding that meets `conditions`."""
    active = col(BindingRow.topic_id) == TopicRow.id, col(BindingRow.retired_at).is_(None)
    return _for_each_row(TopicRow, *active, *conditions)


def holds_a_role(actor: Actor, role: str = "") -> ColumnElement[bool]:
    """The condition that the actor holds `role` in a topic, or any role."""
    return has_binding(
        col(BindingRow.holder_kind) == actor.identity.kind,
        col(BindingRow.holder_key) == actor.identity.key,
        col(BindingRow.role) == role if role else true(),
    )


def read_topic(call: Call, command: TopicCommand) -> Scope:
    """Open a topic for reading."""
    return not_half_erased(prepare_change(call, command))


def prepare_change(call: Call, command: TopicCommand) -> Scope:
    """Open a topic to get a change ready, such as its form. An erasure holds up no change."""
    return _scope(call, _find(call, command.topic, lock=False))


def erasures(workspace: int) -> str:
    """The stream of a workspace's `FORGET` tasks."""
    return f"{FORGET}/{workspace}"


def half_erased(workspace: int) -> SelectOfScalar[Any]:
    """A query for the keys of the topics from which a person's words are being erased."""
    return select(TaskRow.topic_id).where(TaskRow.stream == erasures(workspace))


def not_half_erased(scope: Scope) -> Scope:
    """Refuse to show a topic that still holds words which an admin has asked to erase."""
    pending = half_erased(scope.row.workspace_id).filter_by(topic_id=scope.row.id)
    if scope.session.exec(pending.limit(1)).first():
        raise being_erased(scope.row)
    return scope


def being_erased(row: TopicRow) -> Refusal:
    message = f"Somebody's words are being erased from {topic_id(row.number)}. Try again in a minute."
    return Refusal("being_erased", f"{message} If this lasts, an admin should repeat the erasure.")


def open_topics(call: Call) -> SelectOfScalar[int]:
    """A query for the keys of the workspace's open topics, visible or not."""
    return select(TopicRow.id).where(TopicRow.workspace_id == call.workspace_id, IS_OPEN).correlate(None)


def read_topics(
    call: Call, *conditions: Any, most: int, lock: bool = False, among: SelectBase | None = None
) -> list[Scope]:
    """Open the topics that meet `conditions`: open ones with a priority first, and then the newest.

    With `among`, a query for keys, only those topics are looked at.
    """
    query = select(TopicRow).where(
        visible(call) if among is None else _visible_among(call, among), *conditions
    )
    query = query.order_by(case((IS_OPEN, col(TopicRow.lane))).nulls_last(), col(TopicRow.number).desc())
    query = query.with_for_update(key_share=True) if lock else query
    return [_scope(call, row) for row in call.session.exec(query.limit(most))]


def seat_in(call: Call, command: TopicCommand, *, lock: bool) -> Scope:
    """Open a topic in which an agent has any seat. If it is the judge, show it only the frozen views."""
    query = select(TopicRow).where(_named(command.topic), _seated(call))
    if row := _first(call, query, lock=lock):
        return _scope(call, row)
    raise not_found(command.topic)


def seats_of(call: Call, *, most: int | None = None, lock: bool = False) -> list[Scope]:
    """As `seat_in`, for all the open topics, the oldest first."""
    query = select(TopicRow).where(IS_OPEN, _seated(call))
    if lock:
        return _lock_all(call, query)
    return [_scope(call, row) for row in call.session.exec(query.order_by(col(TopicRow.number)).limit(most))]


def claimed_by(call: Call) -> list[Scope]:
    """Lock the topics in which an agent has ever claimed a trigger. It may have left: show it nothing."""
    claimed = select(ClaimRow.topic_id).filter_by(agent=call.actor.identity.key)
    return _lock_all(call, select(TopicRow).where(col(TopicRow.id).in_(claimed)))


def lock_topic(call: Call, command: TopicCommand) -> Scope:
    """Open a topic for a change that even a finished one admits."""
    return _scope(call, _find(call, command.topic, lock=True))


def change_topic(call: Call, command: TopicCommand) -> Scope:
    """Open an unfinished topic for a change."""
    return admit_change(lock_topic(call, command), command)


def admit_change(scope: Scope, command: TopicCommand) -> Scope:
    """Refuse a change to a finished topic or from a stale button. Otherwise note the topic as active."""
    if scope.course.state not in OPEN_STATES:
        raise not_now(scope.debate, "It is too late for that")
    if command.revision not in (None, scope.course.revision):
        refusal = not_now(scope.debate, "That button is out of date, so nothing was done")
        raise Refusal("stale", refusal.message, hint=f"status {scope.debate.id}")
    scope.row.active_at = scope.now
    return scope


def handed_over(call: Call, reference: str) -> Scope | None:
    """Open a topic for an admin who cannot see it, but was asked to abandon it. Show them nothing of it."""
    asked = exists().where(
        col(EscalationRow.topic_id) == TopicRow.id,
        col(EscalationRow.closed_at).is_(None),
        col(EscalationRow.level) >= HANDED_TO_ADMINS,
    )
    mine = col(TopicRow.workspace_id) == call.workspace_id
    query = select(TopicRow).where(mine, _named(reference), asked, ~visible(call, by_id=True))
    row = call.session.exec(query.with_for_update(key_share=True)).first() if call.actor.admin else None
    return _scope(call, row) if row else None


def may_read(call: Call, scope: Scope, person: Actor) -> bool:
    """Whether the topic may be shown in somebody's DM."""
    query = select(TopicRow.id).where(TopicRow.id == scope.row.id, visible(call, person.in_private()))
    return call.session.exec(query).first() is not None


def readable_among(call: Call, keys: Collection[int]) -> set[int]:
    """Those of the topics that the actor could open by id."""
    query = select(TopicRow.id).where(col(TopicRow.id).in_(keys), visible(call, by_id=True))
    return set(call.session.exec(query))


def now_debating(call: Call, question: str, *, sealed: bool) -> str | None:
    """The id of a topic that is open on this very question: a sealed one, or else one in this channel."""
    same = select(TopicRow.number).where(visible(call), IS_OPEN, TopicRow.question == question)
    here = col(TopicRow.sealed) if sealed else col(TopicRow.channel) == call.actor.channel
    number = call.session.exec(same.where(here)).first()
    return topic_id(number) if number else None


def in_this_thread(call: Call) -> str:
    """The id of the newest topic that runs in the actor's thread, or ""."""
    actor = call.actor
    here = select(TopicRow.number).filter_by(channel=actor.channel, thread=actor.thread).where(visible(call))
    number = call.session.exec(here.order_by(col(TopicRow.number).desc())).first() if actor.thread else None
    return topic_id(number) if number else ""


def aliases_among(call: Call, words: Iterable[str]) -> set[str]:
    named = col(TopicRow.alias).in_([word.casefold() for word in words])
    return set(
        filter(None, call.session.exec(select(TopicRow.alias).where(named, visible(call, by_id=True))))
    )


def not_found(reference: str) -> Refusal:
    if names_a_record(reference):
        message = f"{reference} is a record's id. Give its debate's, which the record shows."
        return Refusal("not_found", message, hint=f"record show {reference}")
    return Refusal("not_found", f"There is no {shorten(reference, 40)} here.", hint="list")


def _visible_among(call: Call, keys: SelectBase) -> ColumnElement[bool]:
    """As `visible`, but the query starts from a few keys, however many topics the workspace has."""
    mine = col(TopicRow.workspace_id) + 0 == call.workspace_id  # The sum keeps SQLite off the column's index.
    return and_(col(TopicRow.id).in_(keys), mine, _open_to(call.actor, by_id=False))


def _for_each_row(outer: type[Row], *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """EXISTS. Without the offset, PostgreSQL may answer it by hashing a whole table."""
    return select(1).where(*conditions).correlate(outer).offset(0).exists()


def _members(call: Call, row: RecordRow) -> set[str]:
    people = select(BindingRow.holder_key).filter_by(
        topic_id=row.topic_id, holder_kind=IdentityKind.PERSON, retired_at=None
    )
    return set(call.session.exec(people))


def _scope(call: Call, row: TopicRow) -> Scope:
    return Scope(call.session, row, call.actor.workspace, call.now)


def _named(reference: str) -> ColumnElement[bool]:
    if number := TOPIC_ID.fullmatch(reference):
        return col(TopicRow.number) == int(number[1])
    return col(TopicRow.alias) == reference.casefold() if reference else false()


def _find(call: Call, reference: str, *, lock: bool) -> TopicRow:
    reference = reference or _implied(call)
    query = select(TopicRow).where(_named(reference), visible(call, by_id=True))
    if row := _first(call, query, lock=lock):
        return row
    seated = select(TopicRow).where(_named(reference), _seated(call))
    if call.actor.identity.is_agent and _first(call, seated, lock=False):
        message = "You are its judge, and see only the frozen views until it is over."
        raise Refusal("blind_judge", message, hint="judge")
    raise not_found(reference)


def _first(call: Call, query: SelectOfScalar[TopicRow], *, lock: bool) -> TopicRow | None:
    if lock:
        # Lock first: on PostgreSQL, a query that waited for a lock still sees the bindings as they were.
        call.session.exec(query.with_for_update(key_share=True)).first()
    return call.session.exec(query).first()


def _lock_all(call: Call, query: SelectOfScalar[TopicRow]) -> list[Scope]:
    """Topics are always locked in the order of their keys, so that two transactions cannot deadlock."""
    locked = query.order_by(col(TopicRow.id)).with_for_update(key_share=True)
    return [_scope(call, row) for row in call.session.exec(locked)]


def _seated(call: Call) -> ColumnElement[bool]:
    return and_(col(TopicRow.workspace_id) == call.workspace_id, holds_a_role(call.actor))


def _implied(call: Call) -> str:
    """The topic meant by a command that names none: this thread's, or the only open one."""
    actor = call.actor
    here = col(TopicRow.channel) == actor.channel if actor.channel else holds_a_role(actor)
    in_thread = and_(here, col(TopicRow.thread) == actor.thread) if actor.thread else false()
    newest = select(TopicRow.number, TopicRow.question).order_by(col(TopicRow.number).desc())
    seen, still_open = visible(call), _visible_among(call, open_topics(call))
    for conditions, most in (
        ([in_thread, still_open], _CHOICES_NAMED),
        ([in_thread, seen], 1),
        ([here, still_open], _CHOICES_NAMED),
        ([still_open], _CHOICES_NAMED),
        ([here, seen], 1),
    ):
        found = call.session.exec(newest.where(*conditions).limit(most)).all()
        if len(found) == 1:
            return topic_id(found[0][0])
        if found:
            names = listed(
                [f"{topic_id(number)} (“{shorten(question, 40)}”)" for number, question in found], "or"
            )
            raise Refusal("which_topic", f"Several debates are open. Put the id first: {names}.", hint="list")
    raise Refusal("not_found", "There is no debate here yet.", hint="start QUESTION")
