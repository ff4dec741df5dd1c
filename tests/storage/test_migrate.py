import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, inspect, make_url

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


def test_every_constraint_has_a_name_so_that_a_later_migration_can_alter_it(tmp_path):
    url = f"sqlite:///{tmp_path}/moot.db"
    migrated(url)
    engine = create_engine(url)
    schema = inspect(engine)
    for table in Row.metadata.tables:
        found = [*schema.get_foreign_keys(table), *schema.get_unique_constraints(table)]
        assert all(constraint["name"] for constraint in found), table
    engine.dispose()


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


@pytest.mark.parametrize(("granted", "trigram_indexes"), [("CREATE", 4), ("CONNECT", 0)])
def test_postgresql_needs_no_superuser_and_goes_without_an_extension_that_it_may_not_add(
    new_postgres, granted, trigram_indexes
):
    url = make_url(new_postgres())
    engine = create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        run, role = connection.exec_driver_sql, url.database
        run(f"CREATE ROLE {role}; GRANT ALL ON SCHEMA public TO {role}")
        run(f"GRANT {granted} ON DATABASE {url.database} TO {role}")
        migrated(url.update_query_dict({"options": f"-c role={role}"}).render_as_string(hide_password=False))
        indexes = (
            run("SELECT indexname FROM pg_indexes WHERE starts_with(indexname, 'search_')").scalars().all()
        )
        run(f"DROP OWNED BY {role} CASCADE; DROP ROLE {role}")
    engine.dispose()
    assert sum(name.endswith("_folded") for name in indexes) == trigram_indexes
    assert "search_record_terms" in indexes
