"""PostgreSQL going away and coming back, and the clock and wake-ups that its processes share."""

import asyncio
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import make_url
from sqlmodel import select

from storage import clock, database
from storage.clock import DatabaseClock
from storage.database import Database, StorageError, Unreachable, wake_after_commit
from storage.migrate import migrate
from storage.notifications import listening
from storage.tables.workspaces import WorkspaceRow
from storage.vocabulary import Platform
from tests.standins.relay import Relay


@pytest.fixture
async def relay(postgres_url):
    async with Relay(postgres_url) as made:
        yield made


@pytest.fixture
def relayed(relay):
    with closing(Database(relay.url)) as opened:
        yield opened


def add_workspace(session):
    session.add(WorkspaceRow(platform=Platform.SLACK, key="T1"))


async def test_a_commit_wakes_other_processes_before_and_after_a_restart(postgres_url, relay, relayed):
    woken = asyncio.Queue()
    relayed.on_new_work.append(lambda: woken.put_nowait(True))
    with closing(Database(postgres_url)) as other:
        async with asyncio.timeout(20), listening(relayed):
            for _ in range(2):
                assert await woken.get(), "On connecting, it looks for what it missed"
                await other.write(wake_after_commit)
                assert await woken.get()
                await relay.stop()
                await relay.start()


async def test_a_write_waits_for_a_restart_and_takes_effect_once(relay, relayed):
    await relayed.read(lambda session: session.get(WorkspaceRow, 1))
    await relay.stop()
    writing = asyncio.create_task(relayed.write(add_workspace))
    assert not (await asyncio.wait([writing], timeout=0.2))[0]
    await relay.start()
    await writing
    assert await relayed.read(lambda session: session.exec(select(WorkspaceRow.key)).all()) == ["T1"]


@pytest.mark.parametrize("flushed", [False, True])
async def test_only_what_was_cut_off_before_its_commit_is_run_again(relay, relayed, flushed):
    loop, runs = asyncio.get_running_loop(), []

    def work(session):
        runs.append(session.connection())
        add_workspace(session)
        if flushed:
            session.flush()
        if len(runs) == 1:
            for step in (relay.stop, relay.start):
                asyncio.run_coroutine_threadsafe(step(), loop).result()

    (outcome,) = await asyncio.gather(relayed.write(work), return_exceptions=True)
    assert (len(runs), type(outcome)) == ((1, Unreachable) if flushed else (2, type(None)))


async def test_a_server_that_stays_away_is_named_as_the_cause(relay, relayed, monkeypatch):
    monkeypatch.setattr(database, "_PATIENCE_SECONDS", 0)
    await relay.stop()
    with pytest.raises(Unreachable, match="cannot be reached"):
        await relayed.write(add_workspace)


async def test_winding_down_cuts_short_a_wait_that_has_begun(relay, relayed, monkeypatch):
    monkeypatch.setattr(database, "_PATIENCE_SECONDS", 3600)
    monkeypatch.setattr(database, "_LAST_PATIENCE_SECONDS", 0)
    await relay.stop()
    writing = asyncio.create_task(relayed.write(add_workspace))
    assert not (await asyncio.wait([writing], timeout=0.2))[0]
    relayed.wind_down()
    with pytest.raises(Unreachable):
        await asyncio.wait_for(writing, 20)


async def test_an_address_is_shown_without_its_password(relay):
    await relay.stop()
    url = make_url(relay.url).set(password="hunter22", query={"password": "hunter33"})
    with closing(Database(url.render_as_string(hide_password=False))) as opened:
        with pytest.raises(StorageError, match="cannot be opened") as raised:
            migrate(opened.engine)
        assert "hunter" not in f"{raised.value} {opened.address}"


async def test_a_host_with_a_wrong_clock_keeps_the_servers_time(postgres_url, monkeypatch):
    class DayAhead(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=1)

    monkeypatch.setattr(clock, "datetime", DayAhead)
    with closing(Database(postgres_url)) as opened:
        shared = DatabaseClock(opened)
        assert shared.now() - datetime.now(UTC) > timedelta(hours=23)
        await shared.synchronise()
    assert abs(shared.now() - datetime.now(UTC)) < timedelta(hours=1)
