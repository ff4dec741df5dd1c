"""Transactions: synchronous SQLModel on database threads, behind awaitable calls.

A transaction is a plain function, so it cannot wait for the network while it holds a lock.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlmodel import Session, SQLModel

T = TypeVar("T")

_SQLITE_READERS = 2
_POSTGRES_THREADS = 4
_CONFLICTS = {"40001", "40P01"}  # Serialisation failure and deadlock: PostgreSQL asks for another try.
_TRIES = 3
_WAKE = "wake"


class StorageError(Exception):
    """The database cannot be used; the message says why."""


class Database:
    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.on_new_work: list[Callable[[], None]] = []
        if self.engine.dialect.name == "sqlite":
            self._snapshots = self.engine.execution_options(read_only=True)
            self._writers = ThreadPoolExecutor(1, "database-write")
            self._readers = ThreadPoolExecutor(_SQLITE_READERS, "database-read")
        else:
            self._snapshots = self.engine.execution_options(isolation_level="REPEATABLE READ")
            self._writers = ThreadPoolExecutor(_POSTGRES_THREADS, "database-write")
            self._readers = ThreadPoolExecutor(_POSTGRES_THREADS, "database-read")

    async def write(self, work: Callable[[Session], T]) -> T:
        """Run `work` in one transaction, which commits unless it raises."""
        result, wake = await asyncio.get_running_loop().run_in_executor(self._writers, self._commit, work)
        if wake:
            for listener in self.on_new_work:
                listener()
        return result

    async def read(self, work: Callable[[Session], T]) -> T:
        """Run `work` on one consistent snapshot, without waiting for writers."""
        return await asyncio.get_running_loop().run_in_executor(self._readers, self._look, work)

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        self.engine.dispose()

    def _commit(self, work: Callable[[Session], T], tries: int = _TRIES) -> tuple[T, bool]:
        try:
            with Session(self.engine, expire_on_commit=False) as session, session.begin():
                return work(session), _WAKE in session.info
        except DBAPIError as error:
            if tries > 1 and getattr(error.orig, "sqlstate", None) in _CONFLICTS:
                return self._commit(work, tries - 1)
            raise

    def _look(self, work: Callable[[Session], T]) -> T:
        with Session(self._snapshots) as session:
            return work(session)


def wake_after_commit(session: Session) -> None:
    session.info[_WAKE] = True


def insert_new(session: Session, row: SQLModel) -> bool:
    """Insert `row` unless a unique constraint says that it is there already. Return whether it was new."""
    dialect = sqlite if session.get_bind().dialect.name == "sqlite" else postgresql
    table: Any = type(row)
    statement = dialect.insert(table).values(row.model_dump(exclude={"id"})).on_conflict_do_nothing()
    return session.exec(statement.returning(table.id)).first() is not None


def _engine(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise StorageError("MOOT_DATABASE_URL is not a URL such as sqlite:///moot.db.") from None
    if url.get_backend_name() == "sqlite":
        return _sqlite_engine(url)
    if url.get_backend_name() not in {"postgres", "postgresql"}:
        raise StorageError("MOOT_DATABASE_URL must begin with sqlite:/// or postgresql://.")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            pool_size=2 * _POSTGRES_THREADS,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise StorageError('PostgreSQL needs its extra: pip install ".[postgres]".') from None


def _sqlite_engine(url: URL) -> Engine:
    if not url.database or url.database == ":memory:":
        raise StorageError("MOOT_DATABASE_URL must name a file, such as sqlite:///moot.db.")
    path = Path(url.database).expanduser()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"The database's folder {path.parent} cannot be made: {error.strerror}.") from None
    engine = create_engine(url.set(database=str(path)), connect_args={"timeout": 30}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # The driver would otherwise begin nothing for a SELECT.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A deferred writer fails at once when it meets another; an immediate one waits its turn.
        read_only = connection.get_execution_options().get("read_only")
        connection.exec_driver_sql("BEGIN" if read_only else "BEGIN IMMEDIATE")

    return engine
