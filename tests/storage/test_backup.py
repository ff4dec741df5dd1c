import sqlite3
from contextlib import closing

import pytest
from sqlmodel import SQLModel, select

from storage import backup
from storage.database import Database, StorageError
from tests.world import World


def contents(url):
    with closing(Database(url)) as database, database.engine.connect() as connection:
        return {
            table.name: connection.execute(select(*table.c).order_by(*table.primary_key)).all()
            for table in SQLModel.metadata.sorted_tables
        }


async def test_a_backup_of_a_running_moot_restores_into_either_database(any_world, new_postgres, tmp_path):
    await any_world.open("--depth quick --pause 0")
    await any_world.do("ana", "decide accept")
    await any_world.open("--depth quick", question="Tabs or spaces?")
    path = tmp_path / "my backup?.db"
    assert backup.write(any_world.url, path) == 2
    assert path.stat().st_mode & 0o077 == 0

    for url in (f"sqlite:///{tmp_path}/restored.db", new_postgres()):
        assert backup.restore(path, url) == 2
        assert contents(url) == contents(any_world.url)
        restored = World(url)
        restored.chat = any_world.chat
        async with restored:
            await restored.do("ana", "next D-2")
            assert (await restored.debate("D-2")).ruling
            assert "DR-001" in [hit.id for hit in (await restored.do("ana", "search redis")).hits]


async def test_nothing_is_overwritten(any_world, tmp_path):
    await any_world.open_copy("")
    path, before = tmp_path / "backup.db", contents(any_world.url)
    backup.write(any_world.url, path)
    with pytest.raises(StorageError, match="exists already"):
        backup.write(any_world.url, path)
    with pytest.raises(StorageError, match="not empty"):
        backup.restore(path, any_world.url)
    assert contents(any_world.url) == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda whole: whole[: len(whole) // 2], "not a whole backup"),
        (lambda _: b"Some notes, and no database. " * 20, "not a whole backup"),
        (lambda _: b"", "not a backup of Moot"),
    ],
)
def test_a_file_that_is_no_backup_is_refused(sqlite_url, tmp_path, spoil, cause):
    backup.write(sqlite_url, path := tmp_path / "backup.db")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(StorageError, match=cause):
        backup.restore(path, f"sqlite:///{tmp_path}/restored.db")
    assert not (tmp_path / "restored.db").exists()


def test_a_backup_from_a_newer_moot_is_refused(sqlite_url, tmp_path):
    backup.write(sqlite_url, path := tmp_path / "backup.db")
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="newer Moot"):
        backup.restore(path, f"sqlite:///{tmp_path}/restored.db")


def test_a_wrong_address_or_folder_makes_no_backup(sqlite_url, tmp_path):
    with pytest.raises(StorageError, match=r"no database at .*mistyped"):
        backup.write(f"sqlite:///{tmp_path}/mistyped/moot.db", tmp_path / "backup.db")
    assert not (tmp_path / "mistyped").exists()
    (tmp_path / "empty.db").touch()
    with pytest.raises(StorageError, match="holds nothing"):
        backup.write(f"sqlite:///{tmp_path}/empty.db", tmp_path / "backup.db")
    with pytest.raises(StorageError, match="cannot be written: No such file"):
        backup.write(sqlite_url, tmp_path / "nowhere" / "backup.db")
