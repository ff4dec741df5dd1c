"""Gathering topics and records for export. Signals, hidden turns, secret votes and unsent posts stay out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import SQLModel, col, select

from bot.commands.catalog.debating import Status
from bot.operations.records.action_rows import actions_by_record
from bot.operations.records.find import review_rows
from bot.operations.records.whole_log import log_of
from bot.operations.transaction import gate, ungated
from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.results.records import RecordShown
from bot.rules.deciding.ballots.single import IN_SECRET
from bot.rules.exchange import Archive, Bundle, Edge, Filed, objects_in
from bot.rules.ids import RECORD_ID, record_id, topic_id
from bot.rules.records.from_debate import with_arguments
from bot.rules.records.record import Record
from bot.rules.refusal import Refusal
from bot.rules.values import ERASED
from storage.tables.base import TopicPart
from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.records import EdgeRow
from storage.tables.topics import BindingRow, EscalationRow, ModelCallRow, ReactionRow, RoleRow, ViewRow
from storage.tables.workspaces import DocumentRow

TOPIC_PARTS: tuple[type[TopicPart], ...] = (
    RoleRow,
    BindingRow,
    MessageRow,
    ViewRow,
    ReactionRow,
    EscalationRow,
    ModelCallRow,
)
"""The tables exported with a topic, each with all its columns except `_NOT_EXPORTED`."""

DERIVED = frozenset({"folded", "subject", "terms", "terms_version", "figures", "origin_sha256"})
"""The columns of a record that are made from its body."""

_NOT_EXPORTED = {"id", "workspace_id", "topic_id", "record_id", "target_id", "inbox_start", "inbox_cursor"}


@dataclass(frozen=True)
class Selection:
    topics: list[TopicRow]
    records: list[RecordRow]


def choose(call: Call, named: Sequence[str]) -> Selection:
    """Select what is `named`, or else all that is not sealed or erased. A record goes with its topic."""
    if not call.actor.admin:
        raise Refusal("not_admin", "Only an admin can move a workspace's debates and records.")
    topics = select(TopicRow).where(gate.visible(call, by_id=True)).order_by(col(TopicRow.number))
    records = select(RecordRow).where(gate.visible_records(call, by_id=True)).order_by(col(RecordRow.number))
    wanted: ColumnElement[bool] = ~col(TopicRow.sealed) & (col(TopicRow.question) != ERASED)
    alone: ColumnElement[bool] = col(RecordRow.topic_id).is_(None) & (col(RecordRow.title) != ERASED)
    if named:
        keys, numbers = [], []
        for reference in named:
            if number := RECORD_ID.fullmatch(reference):
                row = call.session.exec(records.where(RecordRow.number == int(number[1]))).first()
                if row is None:
                    raise Refusal(
                        "not_found", f"There is no {record_id(int(number[1]))} here.", hint="record list"
                    )
                numbers.append(row.number)
                keys += [row.topic_id] if row.topic_id else []
            else:
                keys.append(gate.read_topic(call, Status(topic=reference)).row.id)
        wanted, alone = col(TopicRow.id).in_(keys), col(RecordRow.number).in_(numbers)
    half_erased = col(TopicRow.id).in_(gate.half_erased(call.workspace_id))
    if topic := call.session.exec(topics.where(wanted, half_erased)).first():
        raise gate.being_erased(topic)
    with_topic = col(RecordRow.topic_id).in_(select(TopicRow.id).where(wanted).correlate(None))
    return Selection(
        list(call.session.exec(topics.where(wanted))),
        list(call.session.exec(records.where(alone | with_topic))),
    )


def bundle(call: Call, named: Sequence[str]) -> Bundle:
    """Return the selection as records and debates, for the format adapters to write."""
    chosen = choose(call, named)
    edges = _edges(call, chosen)
    debates = {row.id: scope_of(call, row).debate for row in chosen.topics}
    actions = actions_by_record(call.session, [row.id for row in chosen.records])
    return Bundle(
        records=tuple(
            Filed(
                with_arguments(
                    Record.model_validate(row.body | {"actions": actions[row.id]}),
                    debates.get(row.topic_id or 0),
                ),
                row.status,
                tuple(
                    Edge(edge.relation, target, edge.title, edge.locator) for edge, target in edges[row.id]
                ),
            )
            for row in chosen.records
        ),
        debates=tuple(debates.values()),
    )


def log(call: Call, named: Sequence[str]) -> tuple[RecordShown, ...]:
    """Return the selection's records, for the log's page or its CSV."""
    return log_of(call, choose(call, named).records)


def archive(call: Call, named: Sequence[str]) -> Archive:
    """Return the selection as stored rows and cited documents, which `restore` can read back."""
    chosen = choose(call, named)
    edges = _edges(call, chosen)
    topics = [_topic(scope_of(call, row)) for row in chosen.topics]
    actions = actions_by_record(call.session, [row.id for row in chosen.records])
    records = [
        _columns(row, DERIVED)
        | {"actions": [action.model_dump(mode="json") for action in actions[row.id]]}
        | {"id": record_id(row.number), "record_review": list(map(_columns, review_rows(call, row)))}
        | {"edge": [_columns(edge, {"key"}) | {"target": target} for edge, target in edges[row.id]]}
        for row in chosen.records
    ]
    texts = (
        call.session.exec(
            select(DocumentRow.text).filter_by(workspace_id=call.workspace_id, sha256=sha256)
        ).first()
        for sha256 in sorted(cited([topic["message"] for topic in topics]))
    )
    return Archive(call.actor.workspace.key, topics, records, [text for text in texts if text is not None])


def cited(bodies: Any) -> set[str]:
    """The hashes of the documents that stored JSON refers to."""
    return {each["sha256"] for each in objects_in(bodies) if "sha256" in each} - {ERASED}


def scope_of(call: Call, row: TopicRow) -> Scope:
    return ungated.system_scope(call.session, row.id, call.now, lock=False)


def _topic(scope: Scope) -> dict[str, Any]:
    return (
        _columns(scope.row)
        | {"id": topic_id(scope.row.number), "platform": scope.workspace.platform}
        | {str(table.__tablename__): list(map(_columns, _exported(scope, table))) for table in TOPIC_PARTS}
    )


def _exported(scope: Scope, table: type[TopicPart]) -> Sequence[TopicPart]:
    return (
        scope.rows(ReactionRow, ReactionRow.mark != IN_SECRET) if table is ReactionRow else scope.rows(table)
    )


def _columns(row: SQLModel, left_out: Collection[str] = ()) -> dict[str, Any]:
    dumped = row.model_dump(mode="json")
    return {name: dumped[name] for name in type(row).model_fields if name not in (*_NOT_EXPORTED, *left_out)}


def _edges(call: Call, chosen: Selection) -> dict[int, list[tuple[EdgeRow, str]]]:
    """Return each record's edges with their target's id, omitting any that reveal an unexported record."""
    ids: dict[int | None, str] = {None: ""} | {row.id: record_id(row.number) for row in chosen.records}
    query = select(EdgeRow).join(RecordRow, col(RecordRow.id) == EdgeRow.record_id)
    found = defaultdict(list)
    for edge in call.session.exec(
        query.where(RecordRow.workspace_id == call.workspace_id).order_by(col(EdgeRow.id))
    ):
        if edge.target_id in ids:
            found[edge.record_id].append((edge, ids[edge.target_id]))
    return found
