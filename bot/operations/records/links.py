"""The context graph: linking, superseding and walking. An edge shows only where both its ends do."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from sqlalchemy import delete, func, or_
from sqlmodel import col, select

from bot.commands.catalog.records import LinkRecord, ShowRecord, Supersede
from bot.operations.records import decision_log
from bot.operations.records.action_rows import with_actions
from bot.operations.records.find import as_decided, find_record, hindsight, owns
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, operation
from bot.results.base import Result
from bot.results.debates import Done
from bot.results.records import Node, RecordShown, Walk
from bot.rules.identity import Identity
from bot.rules.ids import TOPIC_ID, names_a_record, record_id
from bot.rules.refusal import Refusal
from bot.rules.values import shorten
from storage.tables.content import RecordRow
from storage.tables.records import EdgeRow
from storage.vocabulary import Relation

MAX_LINKS = 50
MAX_WALKED = 200

Route = Mapping[Relation, bool]
"""The relations that a walk follows: each with the arrow if true, and against it if false."""

RESTS_ON: Route = {Relation.DERIVED_FROM: True, Relation.IMPACTS: False}
SUPPORTS: Route = {Relation.DERIVED_FROM: False, Relation.IMPACTS: True}


@operation(ShowRecord, writes=False)
def show_record(call: Call, command: ShowRecord) -> Result:
    row = find_record(call, command.record)
    return RecordShown(
        with_actions(call.session, row.id, as_decided(call, row)),
        row.status,
        row.review_on,
        hindsight(call, row),
        rests_on=walk(call, row, RESTS_ON),
        supports=walk(call, row, SUPPORTS),
        supersedes=walk(call, row, {Relation.SUPERSEDES: True}),
        superseded_by=walk(call, row, {Relation.SUPERSEDES: False}),
        details=command.details,
    )


@operation(LinkRecord)
def link(call: Call, command: LinkRecord) -> Result:
    row, typed = find_record(call, command.record), " ".join(command.target.split())
    key = record_id(row.number)
    if not (call.actor.admin or gate.at_home(call, row)):
        raise Refusal("not_in_channel", f"{key} belongs to another channel. Join that channel to link it.")
    is_record = names_a_record(typed) or TOPIC_ID.fullmatch(typed)
    target = find_record(call, typed) if is_record else typed
    if target is row:
        raise Refusal("bad_value", "A record cannot be linked to itself.", field="target")
    name = f"“{shorten(target, 80)}”" if isinstance(target, str) else record_id(target.number)
    if command.remove:
        _unlink(call, row, target, f"{key} has no link to {name}.")
        return Done(f"Removed the link from {key} to {name}.")
    if not decision_log.relate(call.session, row, Relation.IMPACTS, target, by=call.actor.identity):
        return Done(f"{key} is linked to {name} already.")
    outward = select(func.count()).where(
        EdgeRow.record_id == row.id, EdgeRow.relation == Relation.IMPACTS, col(EdgeRow.target_id).is_(None)
    )
    if call.session.exec(outward).one() > MAX_LINKS:
        message = f"{key} has {MAX_LINKS} links besides records, which is the limit. Remove one first."
        raise Refusal("too_many", message, hint=f"record link {key} TARGET --remove")
    readers = "both records" if is_record else key
    return Done(f"{key} now impacts {name}. Whoever can read {readers} sees that.")


@operation(Supersede)
def supersede(call: Call, command: Supersede) -> Result:
    old, new = find_record(call, command.old), find_record(call, command.new)
    older, newer = record_id(old.number), record_id(new.number)
    if not (call.actor.admin or owns(call, old) or (owns(call, new) and gate.at_home(call, old))):
        message = f"Only {older}'s owner, {newer}'s owner if they are in {older}'s channel, or an admin can"
        raise Refusal("not_owner", f"{message} supersede it.")
    if not gate.reaches_readers_of(call, new, old):
        message = f"Not everybody who reads {older} may read {newer}, so they would learn that it exists."
        raise Refusal("not_shared", f"{message} Decide it again where they can, or link the two instead.")
    if not decision_log.supersede(call.session, old, new, by=call.actor.identity):
        return Done(f"{newer} supersedes {older} already.")
    call.audit("supersede", f"{older} by {newer}")
    return Done(f"{newer} now supersedes {older}, which can still be read and found.")


def walk(call: Call, start: RecordRow, route: Route) -> Walk:
    """Everything that `route` reaches, the nearest first. It never passes through a hidden record."""
    nodes: list[Node] = []
    seen, frontier, depth = {start.id}, {start.id: record_id(start.number)}, 0
    while frontier and len(nodes) <= MAX_WALKED:
        last, frontier, depth = frontier, {}, depth + 1
        for near, edge, far in _steps(call, last, route):
            if far is None:
                nodes.append(Node(None, edge.title, edge.locator, None, edge.relation, last[near], depth))
            elif far.id not in seen:
                seen.add(far.id)
                key = frontier[far.id] = record_id(far.number)
                nodes.append(Node(key, far.title, "", far.status, edge.relation, last[near], depth))
    return Walk(tuple(nodes[:MAX_WALKED]), len(nodes) > MAX_WALKED)


def _steps(
    call: Call, keys: Collection[int], route: Route
) -> Iterator[tuple[Any, EdgeRow, RecordRow | None]]:
    shown = or_(col(EdgeRow.target_id).is_(None), gate.visible_records(call))
    ends = col(EdgeRow.record_id), col(EdgeRow.target_id)
    for relation, forward in route.items():
        near, far = ends if forward else reversed(ends)
        query = (
            select(near, EdgeRow, RecordRow).select_from(EdgeRow).outerjoin(RecordRow, far == RecordRow.id)
        )
        query = query.where(near.in_(keys), EdgeRow.relation == relation, shown)
        yield from call.session.exec(query.order_by(col(EdgeRow.id)))


def _unlink(call: Call, row: RecordRow, target: RecordRow | str, missing: str) -> None:
    named = {"title": target} if isinstance(target, str) else {"target_id": target.id}
    edge = call.session.exec(
        select(EdgeRow).filter_by(record_id=row.id, relation=Relation.IMPACTS, **named)
    ).first()
    if edge is None:
        raise Refusal("not_found", missing, hint=f"record show {record_id(row.number)}")
    author = Identity.model_validate(edge.author) if edge.author else None
    if not (call.actor.identity.same(author) or call.actor.admin or owns(call, row)):
        raise Refusal("not_owner", "Only whoever made a link, the record's owner or an admin can remove it.")
    call.session.exec(delete(EdgeRow).where(col(EdgeRow.id) == edge.id))
