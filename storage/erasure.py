"""Finding everything that belongs to a row. It reads the schema, so a new table is included by itself."""

import json
from collections.abc import Callable, Collection, Iterator
from typing import Any

from sqlalchemy import JSON, ColumnElement, Enum, String, Table, TypeDecorator, bindparam, cast, select
from sqlmodel import Session, SQLModel

from storage.database import overwrite_after_commit
from storage.tables.base import Json, Row

Part = tuple[Table, ColumnElement[bool]]
"""Some rows of one table."""

_AUTHORS = ("author", "sender")


def table_of(row: type[Row]) -> Table:
    return SQLModel.metadata.tables[str(row.__tablename__)]


def parts(owner: type[Row], key: int, *, but: Collection[type[Row]] = ()) -> list[Part]:
    """The rows that descend from one through columns named `<table>_id`, children before their parents.

    The tables in `but` are left out, with whatever descends from them.
    """
    root, spared = table_of(owner), set(map(table_of, but))
    found: dict[Table, ColumnElement[bool]] = {root: root.c.id == key}
    for table in SQLModel.metadata.sorted_tables:
        parents = [parent for parent in found if f"{parent.name}_id" in table.c]
        if parents and table not in spared:
            parent = parents[-1]
            found[table] = table.c[f"{parent.name}_id"].in_(select(parent.c.id).where(found[parent]))
    return list(found.items())[:0:-1]


def has_author(table: Table) -> bool:
    return any(name in table.c for name in _AUTHORS)


def written_by(table: Table, kind: str, key: str) -> ColumnElement[bool]:
    """The rows whose `author` or `sender` is this identity."""
    who = next(table.c[name] for name in _AUTHORS if name in table.c)
    written: ColumnElement[bool] = (who["kind"].as_string() == kind) & (who["key"].as_string() == key)
    return written


def mentions(column: Any, value: str) -> ColumnElement[bool]:
    """Whether JSON holds `value`, an id or a hash, as a whole string."""
    return cast(column, String).contains(json.dumps(value), autoescape=True)


def texts(session: Session, part: Part) -> Iterator[tuple[int, Json]]:
    """Each row's id, with its text and JSON by column."""
    table, rows = part
    columns = [column for column in table.c if _holds_text(column.type)]
    for key, *values in session.connection().execute(select(table.c.id, *columns).where(rows)).all():
        yield key, {column.name: value for column, value in zip(columns, values, strict=True)}


def rewrite(session: Session, part: Part, change: Callable[[Json], Json]) -> None:
    """Pass each row's text through `change`."""
    table, changed = part[0], []
    for key, before in texts(session, part):
        if (after := change(before)) != before:
            changed.append(after | {"row": key})
    if changed:
        session.connection().execute(table.update().where(table.c.id == bindparam("row")), changed)


def remove(session: Session, *doomed: Part) -> None:
    for table, rows in doomed:
        session.connection().execute(table.delete().where(rows))


def purge_traces(session: Session) -> None:
    """SQLite keeps a deleted row's words in its text indexes until they are merged, and in its files."""
    overwrite_after_commit(session)
    connection = session.connection()
    if connection.dialect.name == "sqlite":
        indexes = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'"
        for name in connection.exec_driver_sql(indexes).scalars().all():
            connection.exec_driver_sql(f"INSERT INTO {name}({name}) VALUES ('optimize')")  # noqa: S608


def _holds_text(kind: Any) -> bool:
    stored = kind.impl_instance if isinstance(kind, TypeDecorator) else kind
    return isinstance(stored, String | JSON) and not isinstance(stored, Enum)
