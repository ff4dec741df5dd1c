"""Backups. One is always a SQLite file, so it needs no other program, and restores into either database."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, Engine, Table, func, select
from sqlalchemy.exc import DBAPIError
from sqlmodel import SQLModel

from storage.database import Database, StorageError, sqlite_file
from storage.migrate import migrate, revision, revisions
from storage.tables.content import TopicRow

_BATCH = 200


def write(url: str, path: Path) -> int:
    """Copy one moment of the database to a new file that only its owner can read. Count the topics."""
    if path.exists():
        raise StorageError(f"{path} exists already. Name a new file.")
    if (file := sqlite_file(url)) and not file.exists():  # Opening it would leave an empty one behind.
        raise StorageError(f"There is no database at {file}. Check MOOT_DATABASE_URL.")
    with closing(Database(url)) as source, _explained(f"{path} cannot be written"):
        schema = revision(source.engine)
        if schema is None:
            raise StorageError(f"{source.address} holds nothing of Moot's. Check MOOT_DATABASE_URL.")
        if source.is_server and schema != revisions()[-1]:
            raise StorageError(f"An older Moot wrote this database (schema {schema}). Back it up with that.")
        with TemporaryDirectory(dir=path.parent, prefix=".moot-") as folder:
            draft = Path(folder, "backup.db")
            if file:
                _copy_file(file, draft)
            with closing(_open(draft)) as copy:
                if source.is_server:
                    migrate(copy.engine)
                    _copy_rows(
                        source.engine.execution_options(isolation_level="REPEATABLE READ"), copy.engine
                    )
                topics = _count_topics(copy.engine)
            with closing(sqlite3.connect(draft)) as finished:
                finished.execute("PRAGMA journal_mode=DELETE")  # So it can be read from a read-only disk.
            draft.chmod(0o600)
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.rename(path)
    return topics


def restore(path: Path, url: str) -> int:
    """Load a backup, of this Moot or an older one, into an empty database: all or nothing."""
    if not path.is_file():
        raise StorageError(f"There is no file {path}.")
    with TemporaryDirectory(prefix="moot-") as folder:
        draft = Path(folder, "backup.db")
        with _explained(f"{path} is not a whole backup"):
            _copy_file(path, draft)
        with closing(_open(draft)) as source, closing(Database(url)) as target:
            if revision(source.engine) is None:
                raise StorageError(f"{path} is not a backup of Moot.")
            migrate(source.engine)
            migrate(target.engine)
            with _explained("Nothing was restored"):
                _copy_rows(source.engine, target.engine)
            return _count_topics(target.engine)


def _open(path: Path) -> Database:
    return Database(URL.create("sqlite", database=str(path)).render_as_string())


def _copy_file(source: Path, target: Path) -> None:
    with (
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy)
        if copy.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the database is damaged")


def _copy_rows(source: Engine, target: Engine) -> None:
    tables = SQLModel.metadata.sorted_tables
    with source.connect() as reading, target.begin() as writing:
        if any(writing.execute(select(table).limit(1)).first() for table in tables):
            raise StorageError("The database is not empty. Point MOOT_DATABASE_URL at a new one.")
        for table in tables:
            rows = reading.execute(
                select(table).order_by(*table.primary_key).execution_options(yield_per=_BATCH)
            )
            for batch in rows.mappings().partitions(_BATCH):
                writing.execute(table.insert(), [dict(row) for row in batch])
            _continue_ids(writing, table)


def _continue_ids(connection: Connection, table: Table) -> None:
    if connection.dialect.name == "postgresql" and (key := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(f'"{table.name}"', key.name)
        connection.execute(select(func.setval(sequence, func.max(key))))


def _count_topics(engine: Engine) -> int:
    with engine.connect() as connection:
        return int(connection.execute(select(func.count()).select_from(TopicRow)).scalar_one())


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"{what}: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise StorageError(f"{what}: {error}.") from None
    except DBAPIError as error:  # Lines after the first may quote a row.
        raise StorageError(f"{what}: {str(error.orig).splitlines()[0]}.") from None
