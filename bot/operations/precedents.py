"""Earlier records as evidence in a new debate."""

import re

from sqlmodel import select

from bot.operations import gate, recall, records
from bot.operations.call import Call
from bot.rules.debate import Debate
from bot.rules.evidence import Document
from bot.rules.records import as_evidence
from bot.rules.refusal import Refusal
from storage.tables.records import RecordRow

_TYPED_RECORD = re.compile(r"dr[-–—]?\d{1,9}", re.IGNORECASE)


def names_a_record(source: object) -> bool:
    return isinstance(source, str) and bool(_TYPED_RECORD.fullmatch(source))


def recalled(call: Call, question: str, *, sealed: bool) -> tuple[Document, ...]:
    return tuple(map(as_evidence, recall.precedents(call, question, sealed=sealed)))


def named(call: Call, reference: str, debate: Debate | None, *, sealed: bool) -> Document:
    """A record that the actor can see, provided that everybody who reads the debate may too."""
    row = records.find_record(call, reference)
    if debate and not sealed and debate.channel != call.actor.channel:
        raise Refusal("needs_channel", f"Add a record from {debate.id}'s own channel.")
    shareable = select(RecordRow.id).where(
        RecordRow.id == row.id, gate.shareable_records(call, sealed=sealed)
    )
    if call.session.exec(shareable).first() is None:
        raise Refusal("no_access", "That record is private, and this debate has other readers.")
    return as_evidence(records.today(row))
