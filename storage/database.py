"""Transactions: synchronous SQLModel on database threads, behind awaitable calls.

A transaction is a plain function, so it cannot wait for the network while it holds a lock.
"""

import asyncio
import math
import sqlite3
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlmodel import Session, SQLModel

from storage.slow_work import OUTCOMES, Outcomes, Postponed

T = TypeVar("T")

_SQLITE_READERS = 2
_POSTGRES_THREADS = 4
_SLOW_WORK_THREADS = 4  # Its own, so that it cannot use up those that look up host names.
_WRITE_PLACES = 8  # The most that an urgent write waits behind.
_CONFLICTS = {"40001", "40P01"}  # Serialisation failure and deadlock: PostgreSQL asks for another try.
_TRIES = 3
_WAKE, _ERASED = "wake", "erased"
_BUSY_SECONDS = 30
_READER_PATIENCE_MS = 1_000
_PATIENCE_SECONDS = 20  # Long enough for a restart or a failover.
_LAST_PATIENCE_SECONDS = 5
_LONGEST_WAIT_SECONDS = 1.0
# Without these, a server that vanishes holds a connection's thread for a quarter of an hour or more.
_POSTGRES_DEFAULTS = {
    "application_name": "moot",
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
}

WORK_CHANNEL = "moot_work"


class StorageError(Exception):
    """The database cannot be used; the message says why."""


class Unreachable(StorageError):
    """The server is away. If it went during a commit, the transaction may have taken effect."""


class Database:
    """One process's connections. `origin` marks its notifications, so that it can pass over its own."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.origin = uuid.uuid4().hex
        self.is_server = self.engine.dialect.name != "sqlite"
        self.on_new_work: list[Callable[[], None]] = []
        self._write_places = asyncio.Semaphore(_WRITE_PLACES)
        self._slow_work = ThreadPoolExecutor(_SLOW_WORK_THREADS, "slow-work")
        self._last_wait_ends = math.inf
        self._log_holds_erased = not self.is_server  # The last process may have stopped before emptying it.
        if not self.is_server:
            self._snapshots = self.engine.execution_options(read_only=True)
            self._writers = ThreadPoolExecutor(1, "database-write")
            self._readers = ThreadPoolExecutor(_SQLITE_READERS, "database-read")
        else:
            self._snapshots = self.engine.execution_options(isolation_level="REPEATABLE READ")
            self._writers = ThreadPoolExecutor(_POSTGRES_THREADS, "database-write")
            self._readers = ThreadPoolExecutor(_POSTGRES_THREADS, "database-read")

    async def write(self, work: Callable[[Session], T], *, urgent: bool = False) -> T:
        """Run `work` in one transaction, which commits unless it raises. If `urgent`, it passes a backlog."""
        places = None if urgent else self._write_places
        outcomes: Outcomes = []
        while True:
            try:
                result, wake = await self._patiently(
                    self._writers, lambda: self._commit(work, outcomes), places
                )
            except Postponed as slow:
                outcomes.append(
                    (slow.inputs, await asyncio.wrap_future(self._slow_work.submit(slow.outcome)))
                )
                continue
            if wake:
                self.wake()
            return result

    async def read(self, work: Callable[[Session], T]) -> T:
        """Run `work` on one consistent snapshot, without waiting for writers."""
        return await self._patiently(self._readers, lambda: self._look(work))

    @property
    def address(self) -> str:
        return shown(self.engine.url)

    def wake(self) -> None:
        for listener in self.on_new_work:
            listener()

    def wind_down(self) -> None:
        """The process is stopping, so the transactions that are left share one short wait for the server."""
        self._last_wait_ends = asyncio.get_running_loop().time() + _LAST_PATIENCE_SECONDS

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        self._slow_work.shutdown(cancel_futures=True)
        self.engine.dispose()

    async def _patiently(
        self,
        threads: ThreadPoolExecutor,
        transaction: Callable[[], T],
        places: asyncio.Semaphore | None = None,
    ) -> T:
        """Wait for a server that is restarting. What it cut off before the commit has had no effect."""
        loop = asyncio.get_running_loop()

        async def run() -> T:
            async with places or nullcontext():
                return await loop.run_in_executor(threads, transaction)

        if not self.is_server:
            return await run()
        import tenacity  # Only here, so that a command on SQLite starts without it.

        give_up = loop.time() + _PATIENCE_SECONDS
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(self._is_outage),
            wait=tenacity.wait_exponential(multiplier=0.1, max=_LONGEST_WAIT_SECONDS),
            stop=lambda _: loop.time() >= min(give_up, self._last_wait_ends),
        )
        try:
            return await retrying(run)
        except tenacity.RetryError as error:
            raise Unreachable("The database cannot be reached.") from error.__cause__

    def _commit(
        self, work: Callable[[Session], T], outcomes: Outcomes, tries: int = _TRIES
    ) -> tuple[T, bool]:
        """Run and commit `work`, and say whether to wake workers. A conflict is tried again with no wait."""
        committing = False
        try:
            with Session(self.engine, expire_on_commit=False) as session, session.begin():
                session.info[OUTCOMES] = outcomes
                result, wake = work(session), _WAKE in session.info
                erased = _ERASED in session.info and not self.is_server
                session.flush()
                if wake and self.is_server:
                    session.connection().execute(select(func.pg_notify(WORK_CHANNEL, self.origin)))
                committing = True
        except DBAPIError as error:
            if tries > 1 and getattr(error.orig, "sqlstate", None) in _CONFLICTS:
                return self._commit(work, outcomes, tries - 1)
            if committing and self._is_outage(error):
                raise Unreachable("The database went away during a commit.") from error
            raise
        if erased or self._log_holds_erased:
            self._log_holds_erased = not self._empty_log(_READER_PATIENCE_MS if erased else 0)
        return result, wake

    def _empty_log(self, patience_ms: int) -> bool:
        """Overwrite SQLite's old pages, and empty its log. False if a reader, such as a backup, holds it."""
        with closing(self.engine.raw_connection()) as connection, closing(connection.cursor()) as cursor:
            cursor.execute(f"PRAGMA busy_timeout={patience_ms}")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                return not cursor.fetchall()[0][0]
            except sqlite3.OperationalError:  # The transaction has committed, so its caller must not fail.
                return False
            finally:
                cursor.execute(f"PRAGMA busy_timeout={_BUSY_SECONDS * 1000}")

    def _look(self, work: Callable[[Session], T]) -> T:
        with Session(self._snapshots) as session:
            return work(session)

    def _is_outage(self, error: BaseException) -> bool:
        if not isinstance(error, DBAPIError):
            return False
        unanswered = isinstance(error, OperationalError) and not getattr(error.orig, "sqlstate", None)
        return self.is_server and (error.connection_invalidated or unanswered)


def shown(url: URL) -> str:
    """A database's address without its password, which may also be among the options."""
    return url.set(drivername=url.get_backend_name(), query={}).render_as_string(hide_password=True)


def wake_after_commit(session: Session) -> None:
    session.info[_WAKE] = True


def overwrite_after_commit(session: Session) -> None:
    """Have what this transaction erases leave SQLite's files at once, and not at some later write."""
    session.info[_ERASED] = True


def insert_new(session: Session, row: SQLModel) -> bool:
    """Insert `row` unless a unique constraint says that it is there already. Return whether it was new."""
    dialect = sqlite if session.get_bind().dialect.name == "sqlite" else postgresql
    table: Any = type(row)
    statement = dialect.insert(table).values(row.model_dump(exclude={"id"})).on_conflict_do_nothing()
    return session.exec(statement.returning(table.id)).first() is not None


def sqlite_file(address: str) -> Path | None:
    """Where the database is kept, or None if it is not SQLite."""
    url = _url(address)
    if url.get_backend_name() != "sqlite":
        return None
    if not url.database or url.database == ":memory:":
        raise StorageError("MOOT_DATABASE_URL must name a file, such as sqlite:///moot.db.")
    return Path(url.database).expanduser()


def _url(address: str) -> URL:
    try:
        return make_url(address)
    except (ArgumentError, ValueError):
        raise StorageError("MOOT_DATABASE_URL is not a URL such as sqlite:///moot.db.") from None


def _engine(address: str) -> Engine:
    url = _url(address)
    if path := sqlite_file(address):
        return _sqlite_engine(url, path)
    if url.get_backend_name() not in {"postgres", "postgresql"}:
        raise StorageError("MOOT_DATABASE_URL must begin with sqlite:/// or postgresql://.")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **url.query}),
            pool_size=2 * _POSTGRES_THREADS,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise StorageError('PostgreSQL needs its extra: pip install ".[postgres]".') from None


def _sqlite_engine(url: URL, path: Path) -> Engine:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"The database's folder {path.parent} cannot be made: {error.strerror}.") from None
    engine = create_engine(
        url.set(database=str(path)), connect_args={"timeout": _BUSY_SECONDS}, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # The driver would otherwise begin nothing for a SELECT.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A deferred writer fails at once when it meets another; an immediate one waits its turn.
        read_only = connection.get_execution_options().get("read_only")
        connection.exec_driver_sql("BEGIN" if read_only else "BEGIN IMMEDIATE")

    return engine
