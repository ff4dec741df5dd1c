"""Keeping the vectors by which records are found by meaning. They are made outside any transaction."""

from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, delete, exists, func
from sqlmodel import Session, col, select

from bot.operations.transaction import gate
from bot.operations.transaction.call import Call
from bot.rules.records.matching import passages_of
from bot.rules.records.record import Record
from storage.database import insert_new
from storage.tables.content import RecordRow
from storage.tables.records import VectorRow


def workspaces_with_records(session: Session) -> Sequence[int]:
    return session.exec(select(RecordRow.workspace_id).distinct()).all()


def has_records(call: Call) -> bool:
    """Whether there is anything for the actor to find, and so any reason to load the model."""
    return (
        call.session.exec(select(RecordRow.id).where(gate.visible_records(call)).limit(1)).first() is not None
    )


def lacking(session: Session, workspace: int, model: str, *conditions: ColumnElement[bool]) -> Sequence[int]:
    """The keys of the records that have no vectors from `model` yet, the newest first."""
    records = select(func.count()).where(RecordRow.workspace_id == workspace)
    done = select(func.count()).where(VectorRow.workspace_id == workspace, VectorRow.model == model)
    if session.exec(select(records.scalar_subquery() == done.scalar_subquery())).one():
        return []  # The usual case, which two indexes answer.
    has_vectors = exists().where(col(VectorRow.record_id) == RecordRow.id, col(VectorRow.model) == model)
    query = select(RecordRow.id).where(RecordRow.workspace_id == workspace, ~has_vectors, *conditions)
    return session.exec(query.order_by(col(RecordRow.id).desc())).all()


def texts(session: Session, keys: Sequence[int]) -> dict[int, list[str]]:
    rows = session.exec(select(RecordRow).where(col(RecordRow.id).in_(keys)))
    return {row.id: passages_of(Record.model_validate(row.body)) for row in rows}


def keep(session: Session, model: str, made: Mapping[int, tuple[list[str], bytes]]) -> None:
    """Store each record's vectors, unless the texts that they were made from have been erased meanwhile."""
    rows = select(RecordRow).where(col(RecordRow.id).in_(made)).order_by(col(RecordRow.id))
    for row in session.exec(rows.with_for_update(key_share=True)).all():
        passages, vectors = made[row.id]
        if passages_of(Record.model_validate(row.body)) == passages:
            kept = VectorRow(record_id=row.id, workspace_id=row.workspace_id, model=model, vectors=vectors)
            insert_new(session, kept)


def has_stale(session: Session, workspace: int, model: str) -> bool:
    return session.exec(select(VectorRow.id).where(*_stale(workspace, model)).limit(1)).first() is not None


def drop_stale(session: Session, workspace: int, model: str) -> None:
    session.exec(delete(VectorRow).where(*_stale(workspace, model)))


def _stale(workspace: int, model: str) -> tuple[ColumnElement[bool], ...]:
    """The vectors that any other model made."""
    return col(VectorRow.workspace_id) == workspace, col(VectorRow.model) != model
