"""Finding records by what they are about."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from bot.operations.records.find import today
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call
from bot.rules.records.record import Record
from bot.rules.records.search_terms import kinship, mostly_among, relevance, terms
from storage import search
from storage.tables.records import RecordRow
from storage.vocabulary import RecordStatus

_MOST_WANTED = 24
_MOST_RANKED = 100
"""Of the records that match equally many terms, only the newest so many are ranked."""

_REPLACED = col(RecordRow.status) == RecordStatus.SUPERSEDED


class _Candidate(NamedTuple):
    title: str
    subject: list[str]
    superseded: bool


def ranked(call: Call, text: str, among: ColumnElement[bool], most: int) -> list[RecordRow]:
    """The records with all the words of `text`, or most of them in their subject, the best first."""
    wanted = terms(text)[:_MOST_WANTED]
    if not wanted:
        return []
    found = _candidates(call, among, "subject", [wanted])
    if len(found) < most:
        found |= _candidates(call, among, "terms", [wanted])
    whole = set(found)
    if len(found) < most:
        near = _sharing(call, among, wanted).items()
        found |= {key: record for key, record in near if mostly_among(wanted, record.subject)}

    def rank(key: int) -> tuple[bool, float, bool, int]:
        title, subject, superseded = found[key]
        return key in whole, relevance(wanted, title, subject), not superseded, key

    return _rows(call, sorted(found, key=rank, reverse=True)[:most])


def precedents(call: Call, question: str, *, sealed: bool, most: int = 3) -> tuple[Record, ...]:
    """Records that settled much the same question, and that everybody in a new debate here may read."""
    asked, among = terms(question), gate.shareable_records(call, sealed=sealed) & ~_REPLACED
    if not asked:
        return ()
    wanted = asked[:_MOST_WANTED]
    found = _candidates(call, among, "subject", [wanted]) | _sharing(call, among, wanted)
    scored = sorted(((kinship(asked, r.title, r.subject), key) for key, r in found.items()), reverse=True)
    best = [key for score, key in scored[:most] if score]
    return tuple(map(today, _rows(call, best)))


def _sharing(call: Call, among: ColumnElement[bool], wanted: Sequence[str]) -> dict[int, _Candidate]:
    """The records whose subject lacks one of the terms, and those that have any two."""
    found: dict[int, _Candidate] = {}
    for size in {len(wanted) - 1, 2} if wanted[2:] else ():
        found |= _candidates(call, among, "subject", combinations(wanted, size))
    return found


def _candidates(
    call: Call,
    among: ColumnElement[bool],
    field: Literal["subject", "terms"],
    groups: Iterable[Iterable[str]],
) -> dict[int, _Candidate]:
    query = select(RecordRow.id, RecordRow.title, RecordRow.subject, _REPLACED).where(among)
    rows = call.session.exec(search.with_terms(call.session, query, field, groups).limit(_MOST_RANKED))
    return {key: _Candidate(title, subject.split(), superseded) for key, title, subject, superseded in rows}


def _rows(call: Call, keys: list[int]) -> list[RecordRow]:
    rows = call.session.exec(select(RecordRow).where(col(RecordRow.id).in_(keys)))
    return sorted(rows, key=lambda row: keys.index(row.id))
