"""Telling whether an uploaded document is an ADR."""

from adapters.formats.adr.reading import read
from adapters.formats.files import File
from bot.rules.records.record import as_evidence
from bot.rules.topic.transcript import Precedent

_LONGEST = 100_000


def precedent_in(name: str, text: str) -> Precedent | None:
    """The document as a precedent without a record id, or None if it is no ADR.

    It must state a status, because a design note may have a context and a decision too.
    """
    for filed in read([File(name, text)]).records if len(text) <= _LONGEST else ():
        record = filed.record
        if record.origin and record.origin.status and record.decision.text != record.question:
            return as_evidence(record.model_copy(update={"id": ""})).precedent
    return None
