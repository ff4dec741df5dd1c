"""Moving the terminal's topics and records into a chat workspace. The terminal keeps no copy."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import delete, update
from sqlmodel import Session, SQLModel, col, select

from bot.operations.erasure.redact import Erasing
from bot.operations.exchange import export_bundle
from bot.operations.exchange.arrival import follow_references, free_alias, hand_over, restart_clock
from bot.operations.exchange.duplicates import Duplicates, catch_up
from bot.operations.outcomes import review_date
from bot.operations.records import decision_log
from bot.operations.transaction import gate, ungated
from bot.operations.transaction.advance import settle
from bot.operations.transaction.call import Call, lock_workspace, workspace_id
from bot.operations.transaction.documents import keep
from bot.operations.transaction.scope import Scope
from bot.results.exchange import Arrival, Reconciled
from bot.rules.course.post_subjects import STATUS, About, Subject
from bot.rules.exchange import elsewhere, renumbered
from bot.rules.identity import Identity, Workspace
from bot.rules.ids import record_id, topic_id
from bot.rules.platforms import HOSTED
from bot.rules.records.record import Record
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import make_plan
from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.records import EdgeRow
from storage.tables.work import PostRow, TaskRow
from storage.tables.workspaces import DocumentRow, WorkspaceRow
from storage.vocabulary import Relation


@dataclass(frozen=True)
class Destination:
    """Where to move to. `channel` decides who may read it; `conductor` is needed for unfinished topics."""

    workspace: Workspace
    channel: str
    conductor: Identity | None = None


def chat_workspaces(session: Session) -> list[Workspace]:
    rows = session.exec(select(WorkspaceRow).where(col(WorkspaceRow.platform).in_(HOSTED)))
    return [Workspace(row.platform, row.key) for row in rows]


def move_to_chat(call: Call, to: Destination, named: Sequence[str] = ()) -> Reconciled:
    """Move the `named` topics and records, or else all that are not sealed, from the terminal to `to`."""
    if call.actor.workspace.traits.hosted or not to.workspace.traits.hosted:
        raise Refusal("bad_value", "Material is reconciled from the terminal into Slack or Discord.")
    session = call.session
    for row in export_bundle.choose(call, named).topics:
        gate.not_half_erased(ungated.system_scope(session, row.id, call.now, lock=True))
    if call.workspace_id:
        lock_workspace(session, call.workspace_id)
    session.expire_all()  # Whoever held those locks may have moved or changed what was read.
    there = lock_workspace(session, workspace_id(session, to.workspace, create=True))
    chosen, duplicates = export_bundle.choose(call, named), Duplicates(session, there)
    topics, skipped = _movable_topics(call, chosen.topics, duplicates)
    records, standing_for, known = _movable_records(chosen.records, topics, duplicates, to.channel)
    if not (topics or records or skipped or known):
        raise Refusal("not_found", "The terminal has no debate or record left to reconcile.")
    for row in () if to.conductor else topics:
        if why := _unfinished(export_bundle.scope_of(call, row)):
            message = f"{topic_id(row.number)} {why}, so it needs a conductor there. Add --conductor."
            raise Refusal("missing_value", message, field="conductor")

    leftovers = Erasing(session, call.workspace_id, call.now)
    moved = Reconciled(
        tuple(_move_topic(leftovers, row, there, to.channel) for row in topics),
        tuple(_move_record(row, there, to.channel) for row in records),
        (*skipped, *known),
    )
    follow_references(session, topics, records, moved.ids)
    _follow_supersessions(session, records, standing_for)
    _follow_edges(
        session, {row.id: arrival.was for row, arrival in zip(records, moved.records, strict=True)}, moved.ids
    )
    for row in topics:
        _settle_in(export_bundle.scope_of(call, row), to.conductor)
    leftovers.finish()
    arrived = replace(call, actor=replace(call.actor, workspace=to.workspace))
    for old, new in moved.ids.items():
        call.audit("reconcile", f"{old} to {to.workspace.platform}:{to.workspace.key} {new}")
        arrived.audit("reconcile", new)
    return moved


def _unfinished(scope: Scope) -> str:
    """Say why a topic still needs a conductor, or return "" if it does not."""
    if scope.debate.is_open:
        return "is open"
    return "has a review to come" if review_date.is_pending(scope) else ""


def _movable_topics(
    call: Call, chosen: Sequence[TopicRow], duplicates: Duplicates
) -> tuple[list[TopicRow], list[str]]:
    """Return the topics to move, and a note for each that the destination has already."""
    topics, skipped = [], []
    for row in chosen:
        if row.sealed:
            raise Refusal(
                "sealed", f"{topic_id(row.number)} is sealed, and its members exist only in the terminal."
            )
        debate = export_bundle.scope_of(call, row).debate
        duplicate = duplicates.of_topic(row.question, row.created_at)
        if debate.turns and not duplicate:
            duplicate = duplicates.of_transcript(row.question, (entry.body for entry in debate.entries))
        if duplicate:
            skipped.append(f"{debate.id}: it is there already, as {topic_id(duplicate.number)}.")
        else:
            topics.append(row)
    return topics, skipped


def _movable_records(
    chosen: Sequence[RecordRow], topics: Sequence[TopicRow], duplicates: Duplicates, channel: str
) -> tuple[list[RecordRow], dict[int, RecordRow], list[str]]:
    """Return the records to move, the destination's copies of the others by key, and notes on those.

    A copy counts, and has its status updated, only if it is in `channel`.
    """
    records, standing_for, skipped = [], {}, []
    keys = {row.id for row in topics}
    for row in chosen:
        if row.topic_id is not None:
            if row.topic_id in keys:
                records.append(row)
            continue
        record = Record.model_validate(row.body)
        if (same := duplicates.of_record(record)) is None:
            records.append(row)
            continue
        if same.channel == channel:
            standing_for[row.id] = same
            remark = catch_up(same, record, row.status)
        else:
            remark = ", in another channel, and is left as it is"
        skipped.append(f"{record_id(row.number)}: it is there already, as {record_id(same.number)}{remark}.")
    return records, standing_for, skipped


def _move_topic(leftovers: Erasing, row: TopicRow, there: WorkspaceRow, channel: str) -> Arrival:
    session, was = leftovers.session, topic_id(row.number)
    for sha256 in export_bundle.cited(list(session.exec(select(MessageRow.body).filter_by(topic_id=row.id)))):
        for text in session.exec(
            select(DocumentRow.text).filter_by(workspace_id=row.workspace_id, sha256=sha256)
        ).all():
            keep(session, there.id, sha256, text)
        leftovers.documents.add(sha256)
    for made_for_the_terminal in (TaskRow, PostRow):
        session.exec(delete(made_for_the_terminal).filter_by(topic_id=row.id))
    for table in SQLModel.metadata.sorted_tables:
        if {"topic_id", "workspace_id"} <= set(table.c.keys()) and table.name != RecordRow.__tablename__:
            session.exec(update(table).where(table.c.topic_id == row.id).values(workspace_id=there.id))
    row.alias = free_alias(session, there.id, row.alias)
    there.topics += 1
    row.sqlmodel_update(
        {"workspace_id": there.id, "number": there.topics, "channel": channel, "thread": None}
    )
    return Arrival(topic_id(row.number), was, row.question)


def _move_record(row: RecordRow, there: WorkspaceRow, channel: str) -> Arrival:
    was = record_id(row.number)
    there.records += 1
    row.sqlmodel_update({"workspace_id": there.id, "number": there.records, "channel": channel})
    decision_log.drop_vectors(row)
    return Arrival(record_id(row.number), was, row.title)


def _follow_supersessions(
    session: Session, moved: Sequence[RecordRow], standing_for: Mapping[int, RecordRow]
) -> None:
    """Redo each supersession that involves a duplicate, using the destination's copy in its place."""
    there = {row.id: row for row in moved} | dict(standing_for)
    within = col(EdgeRow.record_id).in_(there), col(EdgeRow.target_id).in_(there)
    for edge in session.exec(select(EdgeRow).filter_by(relation=Relation.SUPERSEDES).where(*within)).all():
        if edge.target_id and standing_for.keys() & {edge.record_id, edge.target_id}:
            with suppress(Refusal):  # The workspace has since decided it the other way round.
                decision_log.supersede(session, there[edge.target_id], there[edge.record_id])
            if edge.record_id not in standing_for:
                session.delete(edge)


def _follow_edges(session: Session, moved: Mapping[int, str], ids: Mapping[str, str]) -> None:
    """Renumber ids in edges' text, and turn each edge that would cross workspaces into a text-only one."""
    touching = col(EdgeRow.record_id).in_(moved) | col(EdgeRow.target_id).in_(moved)
    for edge in session.exec(select(EdgeRow).where(touching)).all():
        if edge.target_id is None:
            edge.title, edge.locator = renumbered([edge.title, edge.locator], ids)
            continue
        row, target = (session.get_one(RecordRow, key) for key in (edge.record_id, edge.target_id))
        if row.workspace_id != target.workspace_id:
            was = moved.get(edge.target_id) or record_id(target.number)
            decision_log.relate(session, row, edge.relation, elsewhere(was))
            session.delete(edge)


def _settle_in(scope: Scope, conductor: Identity | None) -> None:
    """Restart a moved topic's clock, seat its new conductor and, if it is unfinished, open its thread."""
    restart_clock(scope)
    if conductor:
        hand_over(scope, conductor)
    if not _unfinished(scope):  # A finished topic needs a thread only for its record's review.
        return
    if scope.plan.pause is not None:  # The terminal's pauses are too short for chat.
        waits = make_plan(scope.plan.policy, None, live=False, models=scope.plan.personas_available)
        scope.set_plan(pause=waits.pause, cross=waits.cross, cross_with_people=waits.cross_with_people)
    scope.publish(STATUS)  # It opens the thread, so it goes before anything else.
    if scope.debate.is_open and (ballot := scope.debate.ballot):
        scope.publish(Subject(About.MESSAGE, ballot.seq))
    settle(scope)
