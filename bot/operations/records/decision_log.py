"""Entering records, and the edges between them, in a workspace's decision log."""

import hashlib
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from sqlalchemy import delete
from sqlalchemy.orm import object_session
from sqlmodel import Session, col, select

from bot.operations.records import action_rows, shares
from bot.operations.transaction.call import lock_workspace
from bot.operations.transaction.scope import Scope
from bot.rules.deciding.decisions import Decision
from bot.rules.deciding.sign_off import SignOff
from bot.rules.identity import Identity
from bot.rules.ids import record_id
from bot.rules.records.from_debate import make_record
from bot.rules.records.outcomes import basis
from bot.rules.records.record import Record, precedent_number
from bot.rules.records.search_terms import TERMS_VERSION, all_terms, subject_terms
from bot.rules.refusal import Refusal
from storage.database import Database, insert_new
from storage.tables.content import RecordRow
from storage.tables.records import EdgeRow, VectorRow
from storage.vocabulary import RecordStatus, Relation

_REINDEX_BATCH = 200
_OLD_TERMS = select(RecordRow).where(RecordRow.terms_version < TERMS_VERSION)


def keep_decision(scope: Scope, decision: Decision, review: date | None, stood: SignOff | None) -> Record:
    def make(key: str) -> Record:
        record = make_record(scope.debate, key, decision, review, scope.spend(), scope.now)
        return record.model_copy(update={"sign_off": stood})

    return Record.model_validate(
        keep(scope.session, scope.row.workspace_id, make, topic_id=scope.row.id).body
    )


def keep(
    session: Session,
    workspace_id: int,
    make: Callable[[str], Record],
    *,
    topic_id: int | None = None,
    channel: str = "",
) -> RecordRow:
    """Store the record that `make` builds for the next id, with edges to its evidence and precedents.

    A record is read wherever its topic is. Without a topic it is `channel`'s, or else the whole workspace's.
    """
    workspace = lock_workspace(session, workspace_id)
    workspace.records += 1
    record = make(record_id(workspace.records))
    row = RecordRow(
        workspace_id=workspace_id,
        number=workspace.records,
        topic_id=topic_id,
        channel=channel,
        origin_sha256=record.origin.sha256 if record.origin else None,
        status=record.decision.status,
        **_columns(record),
        figures={"basis": basis(record), "clashes": [clash.model_dump() for clash in record.clashes]},
        at=record.decided_at,
        review_on=record.review_on,
    )
    session.add(row)
    session.flush()
    action_rows.store(session, row.id, record.actions)
    for item in record.evidence:
        earlier = select(RecordRow).filter_by(workspace_id=workspace_id, number=precedent_number(item))
        precedent = session.exec(earlier.where(RecordRow.id != row.id)).first()
        relate(session, row, Relation.DERIVED_FROM, precedent or item.title, locator=item.locator)
    return row


def fill(session: Session, row: RecordRow, record: Record, now: datetime) -> None:
    """Replace a record's words, which only erasure may do."""
    row.sqlmodel_update(_columns(record))
    drop_vectors(row)
    shares.redraw(session, row, now)


def drop_vectors(row: RecordRow) -> None:
    """Delete the vectors of a record that has changed or moved. They are made again in the background."""
    if session := object_session(row):
        session.flush()  # This locks the record first, so that vectors being stored just now go too.
        session.execute(delete(VectorRow).filter_by(record_id=row.id))


async def reindex(database: Database) -> None:
    """Remake the search terms that an older Moot stored. It may be interrupted, or run by several at once."""

    def remake_some(session: Session) -> None:
        # Locked, so that words which are erased meanwhile are not written back as terms.
        for row in session.exec(_OLD_TERMS.limit(_REINDEX_BATCH).with_for_update(key_share=True)).all():
            row.sqlmodel_update(_term_columns(Record.model_validate(row.body)))

    while await database.read(lambda session: session.exec(_OLD_TERMS.limit(1)).first() is not None):
        await database.write(remake_some)


def imported(session: Session, workspace_id: int, sha256: str) -> RecordRow | None:
    """The record made from the file with this hash. It takes the lock, so two imports cannot both miss it."""
    lock_workspace(session, workspace_id)
    return session.exec(select(RecordRow).filter_by(workspace_id=workspace_id, origin_sha256=sha256)).first()


def relate(
    session: Session,
    row: RecordRow,
    relation: Relation,
    target: RecordRow | str,
    *,
    locator: str = "",
    by: Identity | None = None,
) -> bool:
    """Add an edge to a record, or to something else by its title and `locator`. Return whether it is new."""
    target_id, title, locator = (None, target, locator) if isinstance(target, str) else (target.id, "", "")
    edge = EdgeRow(
        record_id=row.id,
        relation=relation,
        key=hashlib.sha256(f"{target_id}\n{title}\n{locator}".encode()).hexdigest(),
        target_id=target_id,
        title=title,
        locator=locator,
        author=by.model_dump(mode="json") if by else None,
    )
    return insert_new(session, edge)


def supersede(session: Session, old: RecordRow, new: RecordRow, *, by: Identity | None = None) -> bool:
    """Let `new` replace `old`, unless that would close a circle. Return whether this was news."""
    lock_workspace(session, old.workspace_id)
    if old.id == new.id:
        raise Refusal("bad_value", "A record cannot supersede itself.", field="new")
    if new.id in _replaced_by(session, old):
        older, newer = record_id(old.number), record_id(new.number)
        raise Refusal("circular", f"{older} supersedes {newer}, so {newer} cannot supersede it.", field="new")
    old.status, old.review_on = RecordStatus.SUPERSEDED, None
    session.add(old)
    return relate(session, new, Relation.SUPERSEDES, old, by=by)


def _replaced_by(session: Session, row: RecordRow) -> set[int | None]:
    step = select(EdgeRow.target_id).where(EdgeRow.relation == Relation.SUPERSEDES)
    chain = step.where(EdgeRow.record_id == row.id).cte(recursive=True)
    chain = chain.union(step.where(col(EdgeRow.record_id) == chain.c.target_id))
    return set(session.exec(select(chain.c.target_id)))


def _columns(record: Record) -> dict[str, Any]:
    return {
        "body": record.model_dump(mode="json", exclude={"actions"}),
        "title": record.question,
        "folded": "\n".join([record.question, record.decision.text, record.decision.reason]).casefold(),
        **_term_columns(record),
    }


def _term_columns(record: Record) -> dict[str, Any]:
    return {
        "terms_version": TERMS_VERSION,
        "subject": " ".join(subject_terms(record)),
        "terms": " ".join(all_terms(record)),
    }
