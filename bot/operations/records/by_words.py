"""Finding records by their search terms, for `search` and for `record ask`."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from bot.operations.transaction.call import Call
from bot.rules.records.search_terms import mostly_among, relevance, terms
from storage.search import with_terms
from storage.tables.content import RecordRow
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

    return rows_of(call, sorted(found, key=rank, reverse=True)[:most])


def worth_rating(
    call: Call, wanted: Sequence[str], among: ColumnElement[bool], *, any_term: bool
) -> set[int]:
    """The keys of the records that have all the `wanted` terms, or some of them in their subject.

    With `any_term`, records that share only one or two terms are added, unless there are many better ones.
    """
    if not wanted:
        return set()
    found = _candidates(call, among, "subject", [wanted]) | _candidates(call, among, "terms", [wanted])
    found |= _sharing(call, among, wanted)
    if len(found) < _MOST_RANKED and any_term:
        found |= _candidates(call, among, "terms", combinations(wanted, min(2, len(wanted))))
        found |= _candidates(call, among, "subject", combinations(wanted, 1))
    return set(found)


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
    rows = call.session.exec(with_terms(call.session, query, field, groups).limit(_MOST_RANKED))
    return {key: _Candidate(title, subject.split(), superseded) for key, title, subject, superseded in rows}


def rows_of(call: Call, keys: list[int]) -> list[RecordRow]:
    rows = call.session.exec(select(RecordRow).where(col(RecordRow.id).in_(keys)))
    return sorted(rows, key=lambda row: keys.index(row.id))
