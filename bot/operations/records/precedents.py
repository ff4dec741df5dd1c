"""Earlier records as evidence in a new debate."""

from collections.abc import Iterable, Sequence

from sqlmodel import col, select

from bot.operations.records.ask import precedents
from bot.operations.records.find import find_record, today
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call
from bot.rules.arguing.evidence import Document
from bot.rules.records.record import as_evidence, precedent_number
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import Evidence
from storage.tables.content import RecordRow


def recalled(call: Call, question: str, *, sealed: bool) -> tuple[Document, ...]:
    return tuple(map(as_evidence, precedents(call, question, sealed=sealed)))


def named(call: Call, reference: str, debate: Debate | None, *, sealed: bool) -> Document:
    """A record that the actor can see, provided that everybody who reads the debate may too."""
    row = find_record(call, reference)
    if debate and not sealed and debate.channel != call.actor.channel:
        raise Refusal("needs_channel", f"Add a record from {debate.id}'s own channel.")
    if not (shared := _shareable(call, [row.number], sealed=sealed)):
        raise Refusal("no_access", "That record is private, and this debate has other readers.")
    return shared[0]


def renewed(call: Call, items: Iterable[Evidence], *, sealed: bool) -> tuple[Document, ...]:
    """Fresh copies of the records among another debate's evidence, if a new debate here may read them."""
    return _shareable(call, [number for item in items if (number := precedent_number(item))], sealed=sealed)


def _shareable(call: Call, numbers: Sequence[int], *, sealed: bool) -> tuple[Document, ...]:
    query = select(RecordRow).where(
        col(RecordRow.number).in_(numbers), gate.shareable_records(call, sealed=sealed)
    )
    rows = call.session.exec(query.order_by(col(RecordRow.number)))
    return tuple(as_evidence(today(row)) for row in rows)
