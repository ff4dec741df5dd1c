"""`record ask` and Share, and the search behind them, which also finds precedents."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from bot.commands.catalog.records import AskRecords
from bot.commands.catalog.sharing import ShareRecord
from bot.operations.records import by_words, shares, vectors
from bot.operations.records.find import find_record, latest_review, today
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, operation
from bot.results.answers import Answer, Answered
from bot.results.debates import Done
from bot.rules.ids import record_id, record_numbers_in
from bot.rules.records.matching import ANSWERS, NEARLY, SAME_QUESTION, Candidate, Wording, fits
from bot.rules.records.record import Record
from bot.rules.refusal import Refusal
from bot.rules.values import ERASED
from storage.tables.content import RecordRow
from storage.tables.records import EdgeRow
from storage.vocabulary import RecordStatus, Relation

MOST_ANSWERS = 3

_RATED = 60
"""So many of the nearest records are rated exactly, besides those that their words bring in."""
_LARGEST_LOOK = 4_000
_CLOSE_BEHIND = 0.2
_SUPERSEDED_BEHIND = 0.05


class Match(NamedTuple):
    key: int
    fit: float


@operation(AskRecords, writes=False)
def ask(call: Call, command: AskRecords) -> Answered:
    among, meaning = gate.visible_records(call), call.meaning
    found = _named(call, command.question, among) or matches(call, command.question, among, NEARLY)
    best = max((match.fit for match in found), default=0)
    keys = [match.key for match in found[:MOST_ANSWERS]]
    rows = by_words.rows_of(call, keys)
    answers = tuple(answer(call, row, among) for row in rows)
    waiting = vectors.lacking(call.session, call.workspace_id, meaning.index.model, among) if meaning else ()
    return Answered(
        command.question,
        records=answers if best >= ANSWERS else (),
        nearest=() if best >= ANSWERS else answers,
        by_meaning=meaning is not None,
        unindexed=len(waiting),
        log_is_empty=not (found or vectors.has_records(call)),
        shareable=best >= ANSWERS and may_share(call, rows[0]),
    )


@operation(ShareRecord)
def share(call: Call, command: ShareRecord) -> Done:
    row = find_record(call, command.record)
    if call.actor.channel is None:
        raise Refusal("needs_channel", "Open the record in the channel where you want to share it.")
    if call.actor.obstacle:
        raise Refusal("cannot_post", call.actor.obstacle)
    if not may_share(call, row):
        raise Refusal("no_access", "Not everybody here may read that record, so it was not shared.")
    successors = _successors(call, row, gate.shareable_records(call, sealed=False))
    shares.post(call, call.actor.channel, row, successors)
    return Done(f"Shared {record_id(row.number)}.")


def may_share(call: Call, row: RecordRow) -> bool:
    query = select(RecordRow.id).where(RecordRow.id == row.id, gate.shareable_records(call, sealed=False))
    return call.actor.channel is not None and call.session.exec(query).first() is not None


def answer(call: Call, row: RecordRow, among: ColumnElement[bool]) -> Answer:
    successors = tuple(map(today, _successors(call, row, among)))
    return Answer(today(row), successors, latest_review(call.session, row))


def precedents(call: Call, question: str, *, sealed: bool) -> tuple[Record, ...]:
    """Records that settled much the same question, and that everybody in a new debate here may read.

    One that is superseded gives way to what replaced it.
    """
    among = gate.shareable_records(call, sealed=sealed)
    keys = [match.key for match in matches(call, question, among, SAME_QUESTION)]
    standing: dict[int, RecordRow] = {}
    for row in by_words.rows_of(call, keys[: 3 * MOST_ANSWERS]):
        for current in _successors(call, row, among) if row.status is RecordStatus.SUPERSEDED else [row]:
            if current.status is not RecordStatus.SUPERSEDED:
                standing[current.id] = current
    return tuple(map(today, list(standing.values())[:MOST_ANSWERS]))


def matches(call: Call, question: str, among: ColumnElement[bool], least: float) -> list[Match]:
    """The records whose fit is at least `least` and close to the best. Only those `among` are rated."""
    asked, meaning = Wording.of(question), call.meaning
    keys, closeness = by_words.worth_rating(call, asked.terms, among, any_term=not meaning), {}
    if meaning:
        nearest = meaning.index.nearest(call.session, call.workspace_id, meaning.vector)
        keys |= set(_first_among(call, nearest, among))
        closeness = meaning.index.closeness(call.session, keys, meaning.vector)
    rated = select(RecordRow.id, RecordRow.subject, RecordRow.terms, RecordRow.status).where(
        col(RecordRow.id).in_(keys), RecordRow.title != ERASED
    )
    rows = call.session.exec(rated).all()
    candidates = [
        Candidate(frozenset(subject.split()), frozenset(text.split()), *closeness.get(key, (0, 0)))
        for key, subject, text, _ in rows
    ]
    ratings = fits(asked, candidates)
    least = max(least, max(ratings, default=0) - _CLOSE_BEHIND)
    found = [
        (rating - _SUPERSEDED_BEHIND * (status is RecordStatus.SUPERSEDED), Match(key, rating))
        for (key, _, _, status), rating in zip(rows, ratings, strict=True)
        if rating >= least
    ]
    return [match for _, match in sorted(found, reverse=True)]


def _named(call: Call, question: str, among: ColumnElement[bool]) -> list[Match]:
    """The records whose ids are in a question, such as "why DR-7?"."""
    if not (numbers := record_numbers_in(question)):
        return []
    query = select(RecordRow.id).where(col(RecordRow.number).in_(numbers), among, RecordRow.title != ERASED)
    return [Match(key, ANSWERS) for key in call.session.exec(query.order_by(col(RecordRow.number)))]


def _first_among(call: Call, keys: Sequence[int], among: ColumnElement[bool]) -> list[int]:
    """The first `_RATED` of `keys` that meet `among`. It reads in batches, so hidden ones use up no place."""
    kept: list[int] = []
    at, size = 0, 2 * _RATED
    while at < len(keys) and len(kept) < _RATED:
        some = keys[at : at + size]
        allowed = set(call.session.exec(select(RecordRow.id).where(col(RecordRow.id).in_(some), among)))
        kept += [key for key in some if key in allowed]
        at, size = at + size, min(4 * size, _LARGEST_LOOK)
    return kept[:_RATED]


def _successors(call: Call, row: RecordRow, among: ColumnElement[bool]) -> list[RecordRow]:
    """The ends of the chains that replaced a record. A chain stops before a record that is not `among`."""
    if row.status is not RecordStatus.SUPERSEDED:
        return []
    newer = (
        select(RecordRow).join(EdgeRow, col(EdgeRow.record_id) == RecordRow.id).order_by(col(RecordRow.id))
    )
    newer = newer.where(EdgeRow.relation == Relation.SUPERSEDES, among)
    ends, waiting, seen = [], [row], {row.id}
    while waiting:
        step = waiting.pop(0)
        later = call.session.exec(newer.where(EdgeRow.target_id == step.id)).all()
        if not later and step is not row:
            ends.append(step)
        waiting += [each for each in later if each.id not in seen]
        seen.update(each.id for each in later)
    return ends[:MOST_ANSWERS]
