"""Bring a database's schema up to date."""

from pathlib import Path

from sqlalchemy import Connection, Engine, inspect
from sqlalchemy.exc import DBAPIError

from storage.database import StorageError, shown

MIGRATIONS = Path(__file__).with_name("migrations")

_ADVISORY_LOCK = 0x6D6F6F74  # "moot"


def revisions() -> list[str]:
    """Every revision, oldest first. A migration's file name begins with its revision."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def migrate(engine: Engine) -> None:
    """Upgrade to the newest schema. Several processes may call this at once."""
    try:
        if revision(engine) != revisions()[-1]:
            _upgrade(engine)
    except DBAPIError as error:
        raise _unopened(engine, error) from error


def revision(engine: Engine) -> str | None:
    """The database's schema, or None if it has none yet. One from a newer Moot is refused."""
    try:
        with engine.execution_options(read_only=True).connect() as connection:
            found = _revision(connection)
    except DBAPIError as error:
        raise _unopened(engine, error) from error
    if found is not None and found not in revisions():
        raise StorageError(f"This database was written by a newer Moot (schema {found}). Upgrade Moot.")
    return found


def _unopened(engine: Engine, error: DBAPIError) -> StorageError:
    return StorageError(f"The database at {shown(engine.url)} cannot be opened: {error.orig}")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _upgrade(engine: Engine) -> None:
    # Importing Alembic is slow, and almost every start finds the schema current.
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.connect() as connection:
        if engine.dialect.name == "sqlite":
            # Rebuilding a table breaks references for a moment. The pragma is ignored in a transaction.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
        with connection.begin():
            if engine.dialect.name == "postgresql":
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        connection.invalidate()  # Never reuse a connection that does not enforce foreign keys.
