"""Finding a record by its id, and listing records."""

from collections.abc import Iterator
from datetime import UTC, datetime, time

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from bot.commands.catalog.debating import Status
from bot.commands.catalog.records import ListRecords
from bot.operations.records.action_rows import with_actions
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope, holder
from bot.results.records import RecordLine, RecordList
from bot.rules.identity import Identity, Workspace
from bot.rules.ids import RECORD_ID, record_id
from bot.rules.records.from_debate import with_arguments
from bot.rules.records.outcomes import Aftermath, Hindsight
from bot.rules.records.record import Record
from bot.rules.records.selection import EVERYTHING, Selection, selection
from bot.rules.refusal import Refusal
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.values import shorten
from storage.tables.content import RecordRow
from storage.tables.records import RecordReviewRow
from storage.tables.topics import BindingRow
from storage.tables.workspaces import WorkspaceRow


def find_record(call: Call, reference: str) -> RecordRow:
    """A record by its id or its debate's. One that the actor may not see is refused as if there were none."""
    if number := RECORD_ID.fullmatch(reference):
        named = col(RecordRow.number) == int(number[1])
    else:
        named = col(RecordRow.topic_id) == gate.read_topic(call, Status(topic=reference)).row.id
    if row := call.session.exec(
        select(RecordRow).where(named, gate.visible_records(call, by_id=True))
    ).first():
        return row
    raise Refusal(
        "not_found",
        f"There is no record for {shorten(reference, 40) or 'this debate'} here.",
        hint="record list",
    )


def record_of(scope: Scope, *conditions: ColumnElement[bool]) -> Record | None:
    """The record of a topic that is open already, and so has passed the gate."""
    row = scope.session.exec(select(RecordRow).filter_by(topic_id=scope.row.id).where(*conditions)).first()
    return with_actions(scope.session, row.id, Record.model_validate(row.body)) if row else None


def workspace_of(session: Session, record: int) -> Workspace:
    home = session.get_one(WorkspaceRow, session.get_one(RecordRow, record).workspace_id)
    return Workspace(home.platform, home.key)


def awaiting_review(scope: Scope) -> Record | None:
    """The topic's record, unless it has lost its review date by being superseded or reviewed."""
    return record_of(scope, col(RecordRow.review_on).is_not(None))


def as_decided(call: Call, row: RecordRow) -> Record:
    """The record as it was kept. One that does not hold its claims' fates gets them from its debate."""
    record = Record.model_validate(row.body)
    if row.topic_id and record.topic and record.claims and not record.standings:
        return with_arguments(record, gate.read_topic(call, Status(topic=record.topic)).debate)
    return record


def today(row: RecordRow) -> Record:
    """The record with its present status and review date, which its frozen body cannot know."""
    record = Record.model_validate(row.body)
    decision = record.decision.model_copy(update={"status": row.status})
    return record.model_copy(update={"decision": decision, "review_on": row.review_on})


def owns(call: Call, row: RecordRow) -> bool:
    """Whether the actor made the decision, conducted its debate, or was handed that debate since."""
    record = Record.model_validate(row.body)
    conductors = [person.who for person in record.participants if person.role == CONDUCTOR]
    if row.topic_id:
        seated = select(BindingRow).filter_by(topic_id=row.topic_id, role=CONDUCTOR, retired_at=None)
        conductors += map(holder, call.session.exec(seated))
    return any(map(call.actor.identity.same, (record.decision.by, *conductors)))


def review_rows(call: Call, row: RecordRow) -> list[RecordReviewRow]:
    """The record's reviews, oldest first."""
    query = select(RecordReviewRow).filter_by(record_id=row.id).order_by(col(RecordReviewRow.id))
    return list(call.session.exec(query))


def hindsight(call: Call, row: RecordRow) -> tuple[Hindsight, ...]:
    return tuple(map(as_hindsight, review_rows(call, row)))


def latest_review(session: Session, row: RecordRow) -> Hindsight | None:
    query = select(RecordReviewRow).filter_by(record_id=row.id).order_by(col(RecordReviewRow.id).desc())
    review = session.exec(query.limit(1)).first()
    return as_hindsight(review) if review else None


def as_hindsight(review: RecordReviewRow) -> Hindsight:
    author = Identity.model_validate(review.author) if review.author else None
    return Hindsight(Aftermath(review.outcome), review.note, author, review.at)


@operation(ListRecords, writes=False)
def list_records(call: Call, command: ListRecords) -> RecordList:
    chosen = selection(command.since, command.until, command.status, call.now.date())
    return newest_records(call, call.page_size, command.page, chosen)


def chosen_by(chosen: Selection) -> Iterator[ColumnElement[bool]]:
    if chosen.since:
        yield col(RecordRow.at) >= datetime.combine(chosen.since, time.min, UTC)
    if chosen.until:
        yield col(RecordRow.at) <= datetime.combine(chosen.until, time.max, UTC)
    if chosen.status:
        yield col(RecordRow.status).in_(chosen.statuses)


def newest_records(call: Call, most: int, page: int = 1, chosen: Selection = EVERYTHING) -> RecordList:
    query = select(RecordRow).where(gate.visible_records(call), *chosen_by(chosen))
    rows = call.session.exec(
        query.order_by(col(RecordRow.number).desc()).offset((page - 1) * most).limit(most + 1)
    ).all()
    lines = (
        RecordLine(
            record_id(r.number), r.title, r.status, r.body["decision"]["text"], r.at, bool(r.origin_sha256)
        )
        for r in rows[:most]
    )
    return RecordList(tuple(lines), page, len(rows) > most, chosen)
