"""The one access gate. A topic that somebody may not see is refused exactly as one that does not exist."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, SelectBase, and_, case, exists, false, or_, true
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from bot.commands.catalog.debating import Escalate
from bot.commands.grammar import TopicCommand
from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.rules.course.events import not_now
from bot.rules.identity import Actor
from bot.rules.ids import TOPIC_ID, names_a_record, topic_id
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import FROZEN_PHASES, HANDED_TO_ADMINS, OPEN_STATES
from bot.rules.topic.roles import CONDUCTOR, JUDGE, OBSERVER, Role
from bot.rules.topic.transcript import Override
from bot.rules.values import listed, shorten
from storage.tables.base import Row
from storage.tables.content import RecordRow, TopicRow
from storage.tables.topics import BindingRow, EscalationRow
from storage.tables.workspaces import WorkspaceRow
from storage.vocabulary import IdentityKind, Platform, RoleKind

IS_OPEN = col(TopicRow.state).in_(OPEN_STATES)

_CHOICES_NAMED = 5
_DELEGATED = frozenset(
    {
        "add a role",
        "seat somebody",
        "hand a seat on",
        "move it on",
        "hold it",
        "jump to the ruling",
        "compact the transcript",
        "end it",
        "archive it",
    }
)
"""What a deputy may do for the conductor. Deciding is not among them."""


def visible(call: Call, actor: Actor | None = None, *, by_id: bool = False) -> ColumnElement[bool]:
    """The condition that every query for topics or messages must have.

    A sealed topic answers to its id anywhere, but is listed only in a DM or where it was started.
    """
    return and_(col(TopicRow.workspace_id) == call.workspace_id, _open_to(actor or call.actor, by_id=by_id))


def _open_to(actor: Actor, *, by_id: bool) -> ColumnElement[bool]:
    if actor.identity.is_agent:  # One that judges gets only the frozen views, until the topic is over.
        return and_(holds_a_role(actor), ~and_(IS_OPEN, holds_a_role(actor, JUDGE)))
    sealed = and_(col(TopicRow.sealed), holds_a_role(actor))
    if actor.channel is not None and (actor.confined or not by_id):
        sealed = and_(sealed, col(TopicRow.channel) == actor.channel)
    readable = true() if actor.readable is None else col(TopicRow.channel).in_(actor.readable)
    unsealed = and_(~col(TopicRow.sealed), readable)
    return or_(sealed, unsealed)


def visible_records(call: Call, actor: Actor | None = None, *, by_id: bool = False) -> ColumnElement[bool]:
    """The condition that every query for records must have. It needs no join.

    A record is visible wherever its topic is. One without a topic is its channel's, or the whole workspace's.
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

    Its readers are the channel's. A sealed topic's can be anybody, so it gets only what is everybody's.
    """
    actor = call.actor
    if actor.identity.is_agent:  # Its seats are in any channel, so what it knows is not this one's to read.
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
    """Whether the actor, who can see the record, is one of those whose record it is."""
    channel, sealed = home(call, row)
    return sealed or not channel or call.actor.is_in(channel)


def reaches_readers_of(call: Call, row: RecordRow, other: RecordRow) -> bool:
    """Whether everybody who may read `other` may read `row`."""
    (channel, sealed), (others, other_sealed) = home(call, row), home(call, other)
    if sealed:
        return other_sealed and _members(call, other) <= _members(call, row)
    public = not channel or call.actor.public is None or channel in call.actor.public
    return public or (channel == others and not other_sealed)


def holds_a_role(actor: Actor, role: str = "") -> ColumnElement[bool]:
    return _for_each_row(
        TopicRow,
        col(BindingRow.topic_id) == TopicRow.id,
        col(BindingRow.holder_kind) == actor.identity.kind,
        col(BindingRow.holder_key) == actor.identity.key,
        col(BindingRow.retired_at).is_(None),
        col(BindingRow.role) == role if role else true(),
    )


def read_topic(call: Call, command: TopicCommand) -> Scope:
    """Open a topic for reading."""
    return _scope(call, _find(call, command.topic, lock=False))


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
    """Open a topic in which an agent has any seat. The caller must keep a judge blind."""
    query = select(TopicRow).where(_named(command.topic), _seated(call))
    if row := _first(call, query, lock=lock):
        return _scope(call, row)
    raise not_found(command.topic)


def seats_of(call: Call, *, most: int) -> list[Scope]:
    """As `seat_in`, for the open topics, the oldest first."""
    query = select(TopicRow).where(IS_OPEN, _seated(call)).order_by(col(TopicRow.number))
    return [_scope(call, row) for row in call.session.exec(query.limit(most))]


def open_to_agents(session: Session, platform: Platform) -> set[int]:
    """The keys of a platform's open topics in which some agent has a seat."""
    seated = _for_each_row(
        TopicRow,
        col(BindingRow.topic_id) == TopicRow.id,
        col(BindingRow.holder_kind) == IdentityKind.AGENT,
        col(BindingRow.retired_at).is_(None),
    )
    query = select(TopicRow.id).join(WorkspaceRow).where(WorkspaceRow.platform == platform, IS_OPEN, seated)
    return set(session.exec(query))


def lock_topic(call: Call, command: TopicCommand) -> Scope:
    """Open a topic for a change that even a finished one admits."""
    return _scope(call, _find(call, command.topic, lock=True))


def change_topic(call: Call, command: TopicCommand) -> Scope:
    """Open an unfinished topic for a change."""
    if call.actor.identity.is_agent and isinstance(command, Escalate):  # A blind judge too may call for help.
        return admit_change(seat_in(call, command, lock=True), command)
    return admit_change(lock_topic(call, command), command)


def admit_change(scope: Scope, command: TopicCommand) -> Scope:
    """Refuse a finished topic or a stale button. Any other change counts as activity."""
    if scope.course.state not in OPEN_STATES:
        raise not_now(scope.debate, "It is too late for that")
    if command.revision not in (None, scope.course.revision):
        refusal = not_now(scope.debate, "That button is out of date, so nothing was done")
        raise Refusal("stale", refusal.message, hint=f"status {scope.debate.id}")
    scope.row.active_at = scope.now
    scope.changed()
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


def aliases_among(call: Call, words: Iterable[str]) -> set[str]:
    named = col(TopicRow.alias).in_([word.casefold() for word in words])
    return set(
        filter(None, call.session.exec(select(TopicRow.alias).where(named, visible(call, by_id=True))))
    )


def participant(call: Call, scope: Scope) -> str:
    """The role in which the actor takes part: a seat if they have one, else as the channel's observer."""
    held = scope.debate.roles_of(call.actor.identity)
    if held:
        return max(held, key=lambda role: (bool(role.marker), role.name != OBSERVER)).name
    if not call.actor.is_in(scope.row.channel):
        message = f"{scope.debate.id} belongs to another channel. Join that channel to take part."
        raise Refusal("not_in_channel", message)
    return OBSERVER


def act_as(call: Call, scope: Scope, role: Role, action: str, override: str = "") -> None:
    """Require a binding to `role`, or else a reasoned override by the conductor or an admin."""
    debate, who = scope.debate, call.actor.identity
    if role in debate.roles_of(who):
        return
    deputises = any(held.kind is RoleKind.DEPUTY for held in debate.roles_of(who))
    if deputises and role.name == CONDUCTOR and action in _DELEGATED:
        if debate.phase in FROZEN_PHASES:
            message = (
                f"From the ruling on, {debate.id} is in people's hands: {debate.conductor.called} decides."
            )
            raise Refusal("people_decide", message)
        call.audit(f"as deputy: {action}", debate.id)
        return
    if call.actor.admin and role.name == CONDUCTOR and debate.handed_over:
        override = override or "An unanswered escalation was handed to the admins."
    privileged = call.actor.admin or who.same(debate.conductor)
    if not (privileged and override):
        seat = f"{role.name} ({role.holder.called})" if role.holder else role.name
        advice = " You may act in their place with --override REASON, which is shown." if privileged else ""
        raise Refusal("not_bound", f"Only {debate.id}'s {seat} can {action}.{advice}")
    scope.append(Override(action=action, as_role=role.name, text=override), author=who)
    call.audit(f"override: {action}", debate.id)


def conduct(call: Call, scope: Scope, action: str, override: str = "") -> None:
    act_as(call, scope, scope.debate.role(CONDUCTOR), action, override)


def manage(call: Call, scope: Scope, action: str) -> None:
    """Require the conductor or an admin. An admin's use of the power is audited."""
    if not call.actor.admin:
        conduct(call, scope, action)
    elif not call.actor.identity.same(scope.debate.conductor):
        call.audit(action, scope.debate.id)


def require_admin(call: Call, action: str) -> None:
    if not call.actor.admin:
        raise Refusal("not_admin", f"Only this workspace's admins can {action}.")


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
