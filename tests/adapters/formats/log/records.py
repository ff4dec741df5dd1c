"""Records as the log's page and CSV get them."""

from datetime import UTC, datetime, timedelta

from bot.results.records import Node, RecordShown, Walk
from bot.rules.deciding.decisions import Decision
from bot.rules.identity import Identity
from bot.rules.ids import record_id
from bot.rules.records.record import Record
from storage.vocabulary import RecordStatus, Relation

NOTHING = Walk((), more=False)


def logged(number, title, reason="", *, by="Ana", older=0, newer=0, **fields):
    """Decided `number` days into 2020. `older` is the record that it supersedes, `newer` its successor."""

    def link(other):
        node = Node(record_id(other), f"Choice {other}", "", None, Relation.SUPERSEDES, record_id(number), 1)
        return Walk((node,), more=False) if other else NOTHING

    at = datetime(2019, 12, 31, 12, tzinfo=UTC) + timedelta(days=number)
    who = Identity(key=by, name=by)
    decision = Decision(text=title, option=None, status="decided", reason=reason, by=who)
    record = Record(id=record_id(number), question=title, decision=decision, decided_at=at, **fields)
    status = RecordStatus.SUPERSEDED if newer else RecordStatus.DECIDED
    return RecordShown(record, status, None, (), NOTHING, NOTHING, link(older), link(newer))
