import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from storage.database import Database, StorageError
from storage.migrate import migrate
from storage.search import is_declared
from storage.tables.base import Row
from tests.conftest import migrated


def test_the_migrations_build_exactly_the_declared_tables(database_url):
    database = Database(database_url)
    with database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_declared})
        assert compare_metadata(context, Row.metadata) == []
    database.close()


def test_a_database_from_a_newer_moot_is_refused(database_url):
    database = Database(database_url)
    with database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="newer Moot"):
        migrate(database.engine)
    database.close()


@pytest.mark.parametrize("url", ["nonsense", "mysql://x/y", "sqlite://", "sqlite:///junk.db"])
def test_an_unusable_address_is_named(url, tmp_path):
    (tmp_path / "junk.db").write_text("This is not a database, however long it goes on. " * 9)
    with pytest.raises(StorageError, match=r"MOOT_DATABASE_URL|junk\.db"):
        migrated(url)
