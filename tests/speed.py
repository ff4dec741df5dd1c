"""Costs that Moot pays once in a process, and that the tests would otherwise pay once each."""

from contextlib import contextmanager
from unittest.mock import patch

from sqlalchemy import create_engine, event

from storage import database


@contextmanager
def quick_sqlite():
    """Make every SQLite engine in this process share its compiled statements, and never wait for the disk.

    SQLAlchemy keys compiled statements on the dialect object, so the engines must share that too.
    Tests that kill Moot start processes of their own, which keep the real settings.
    """
    real, first, compiled = database._sqlite_engine, create_engine("sqlite://"), {}
    first.connect().close()  # A dialect is complete only after its first connection.

    def engine(url, path):
        made = real(url, path)
        made.dialect = first.dialect
        made.update_execution_options(compiled_cache=compiled)
        event.listen(made, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=OFF"))
        return made

    with patch.object(database, "_sqlite_engine", engine):
        yield
    first.dispose()
