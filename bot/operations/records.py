"""Finding decision records. A record is visible wherever its topic is."""

from sqlmodel import col, select

from bot.commands.catalog.debating import Status
from bot.commands.catalog.records import ListRecords, ShowRecord
from bot.operations import gate
from bot.operations.call import Call, operation
from bot.results.base import Result
from bot.results.records import RecordLine, RecordList, RecordShown
from bot.rules.framing import RECORD_ID
from bot.rules.records import Record, record_id
from bot.rules.refusal import Refusal
from bot.rules.values import shorten
from storage.tables.records import RecordRow
from storage.tables.topics import TopicRow


@operation(ShowRecord, writes=False)
def show_record(call: Call, command: ShowRecord) -> Result:
    if number := RECORD_ID.fullmatch(command.record):
        named = col(RecordRow.number) == int(number[1])
    else:
        named = col(RecordRow.topic_id) == gate.read_topic(call, Status(topic=command.record)).row.id
    row = call.session.exec(
        select(RecordRow).join(TopicRow).where(named, gate.visible(call, by_id=True))
    ).first()
    if row is None:
        raise Refusal(
            "not_found", f"There is no record for {shorten(command.record, 40)} here.", hint="record list"
        )
    return RecordShown(Record.model_validate(row.body))


@operation(ListRecords, writes=False)
def list_records(call: Call, command: ListRecords) -> RecordList:
    return newest_records(call, call.page_size, command.page)


def newest_records(call: Call, most: int, page: int = 1) -> RecordList:
    query = (
        select(RecordRow)
        .join(TopicRow)
        .where(RecordRow.workspace_id == call.workspace_id, gate.visible(call))
    )
    rows = call.session.exec(
        query.order_by(col(RecordRow.number).desc()).offset((page - 1) * most).limit(most + 1)
    ).all()
    lines = (
        RecordLine(record_id(r.number), r.title, r.status, r.body["decision"]["text"], r.at)
        for r in rows[:most]
    )
    return RecordList(tuple(lines), page, len(rows) > most)
