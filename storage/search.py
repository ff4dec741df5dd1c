"""Queries through the text indexes, which the database itself keeps in step with the rows.

SQLite has FTS5 tables, and PostgreSQL has GIN indexes. Both only find rows; ranking is the caller's.
"""

from collections.abc import Iterable
from typing import Any, Literal, TypeVar

from sqlalchemy import ColumnElement, Select, cast, column, func, literal_column, table
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlmodel import Session, col

from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.workspaces import DocumentRow

Q = TypeVar("Q", bound=Select[*tuple[Any, ...]])

INDEX_PREFIX = "search_"
"""Begins the name of every text index. They are written by hand, so Alembic must pass over them."""

TRIGRAM = 3
"""The shortest text that an index can find."""


def is_declared(name: str | None, *_: object) -> bool:
    """Alembic's `include_name`."""
    return not (name or "").startswith(INDEX_PREFIX)


def containing(
    session: Session, query: Q, rows: type[TopicRow | MessageRow | RecordRow | DocumentRow], text: str
) -> Q:
    """Narrow `query` to the `rows` whose folded text holds `text`, the newest first."""
    query = query.where(col(rows.folded).contains(text, autoescape=True))
    if not _is_sqlite(session) or len(text) < TRIGRAM:
        return query.order_by(col(rows.id).desc())
    trigrams = dict.fromkeys(text[at : at + TRIGRAM] for at in range(len(text) - TRIGRAM + 1))
    match = " AND ".join(_quoted(trigram, '"') for trigram in trigrams)
    return _through(query, f"{rows.__tablename__}_folded", col(rows.id), match)


def with_terms(
    session: Session, query: Q, field: Literal["subject", "terms"], groups: Iterable[Iterable[str]]
) -> Q:
    """Narrow `query` to the records that have every term of any one group, the newest first."""
    if _is_sqlite(session):
        match = " OR ".join(" AND ".join(_quoted(term, '"') for term in group) for group in groups)
        return _through(query, f"record_{field}", col(RecordRow.id), match)
    # Casts, where to_tsvector and to_tsquery would split and fold the terms again by the server's locale.
    match = " | ".join(" & ".join(_quoted(term, "'") for term in group) for group in groups)
    vector = func.array_to_tsvector(func.string_to_array(getattr(RecordRow, field), literal_column("' '")))
    return query.where(vector.bool_op("@@")(cast(match, TSQUERY))).order_by(col(RecordRow.id).desc())


def _through(query: Q, name: str, key: Any, match: str) -> Q:
    """Ordered by the index's own rowid, SQLite stops at the limit instead of collecting every match."""
    index = table(INDEX_PREFIX + name, column("rowid"))
    matches: ColumnElement[bool] = literal_column(index.name).bool_op("MATCH")(match)
    return query.join(index, index.c.rowid == key).where(matches).order_by(index.c.rowid.desc())


def _quoted(text: str, mark: str) -> str:
    return mark + text.replace(mark, 2 * mark) + mark


def _is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"
