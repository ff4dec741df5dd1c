"""Records stored by an older Moot are still found."""

import asyncio

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations

from adapters.app import assembled
from adapters.settings import Settings
from bot.operations.records import decision_log
from bot.rules.topic.policy import Policy
from storage.migrate import migrate
from storage.tables.content import RecordRow
from tests.bot.operations.records.log import found, keep, precedents

TITLE = "Retry policy for migrations"
# Schema 0003, and the terms that commit 11f3cac stored in it.
AS_RELEASED = (
    "UPDATE record SET subject = 'retr polic migration agreed', terms = 'retr polic migration agreed librar'",
    "DROP INDEX ix_record_terms_version",
    "ALTER TABLE record DROP COLUMN terms_version",
    "DROP TABLE citation",
    "DROP TABLE pace",
    "DROP TABLE share",
    "DROP TABLE nonce",
    "DROP TABLE installation",
    "DROP TABLE action_post",
    "DROP TABLE action",
    "ALTER TABLE reaction DROP COLUMN reason",
    "DROP TABLE record_vector",
    *(f"ALTER TABLE agent_token DROP COLUMN {name}" for name in ("records", "public", "public_at")),
    "DROP INDEX ix_document_folded_version",
    "ALTER TABLE document DROP COLUMN folded_version",
    "ALTER TABLE document DROP COLUMN folded",
    "UPDATE alembic_version SET version_num = '0003'",
)


@pytest.fixture
async def released(any_world, monkeypatch):
    monkeypatch.setattr(decision_log, "_REINDEX_BATCH", 2)
    for number in range(3):
        await keep(any_world, TITLE, f"{number} library")
    await any_world.do(
        "ana", "start Tabs or spaces? --pause manual", files={"poll.md": "Most **chose** tabs."}
    )
    with any_world.context.database.engine.begin() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("DROP TABLE search_document_folded")
            for event in ("insert", "update", "delete"):
                connection.exec_driver_sql(f"DROP TRIGGER search_document_folded_{event}")
        with Operations(MigrationContext.configure(connection)).batch_alter_table("task") as task:
            task.drop_column("record_id")
        for statement in AS_RELEASED:
            connection.exec_driver_sql(statement)
    return any_world


async def test_starting_moot_remakes_the_released_terms_and_their_indexes(released, database_url):
    async with assembled(Settings(moot_database_url=database_url, moot_model="none"), Policy()):
        pass

    everything = ["DR-003", "DR-002", "DR-001"]
    assert await found(released, "migration policies") == everything
    assert await found(released, "libraries") == everything
    assert await precedents(released, "Which policy for retrying a migration?") == everything
    assert await found(released, "police") == []
    assert [hit.evidence for hit in (await released.do("ana", "search most chose")).hits] == ["E1"]


async def test_several_processes_may_remake_terms_at_once_and_change_nothing_else(released):
    database = released.context.database
    migrate(database.engine)
    assert await found(released, "libraries") == []

    async def the_rest():
        rows = await released.rows(RecordRow)
        return {row.id: row.model_dump(exclude={"subject", "terms", "terms_version"}) for row in rows}

    before = await the_rest()
    await asyncio.gather(decision_log.reindex(database), decision_log.reindex(database))

    assert len(await found(released, "libraries")) == 3
    assert await the_rest() == before
