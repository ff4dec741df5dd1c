import asyncio
import threading
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlmodel import Session, func, select

from storage import tasks
from storage.database import Database
from storage.tables.content import TopicRow
from storage.tables.work import TaskRow
from storage.tables.workspaces import WorkspaceRow
from storage.vocabulary import Lane, Platform, State

NOW = datetime(2030, 1, 1, tzinfo=UTC)
BEAT = tasks.Beat([Platform.SLACK])


@pytest.fixture
async def database(database_url):
    def topic(session):
        session.add(WorkspaceRow(platform=Platform.SLACK, key="T1"))
        session.flush()
        words = {"channel": "C1", "question": "?", "folded": "?", "created_at": NOW, "active_at": NOW}
        session.add(TopicRow(workspace_id=1, number=1, sealed=False, state=State.INIT, **words))

    opened = Database(database_url)
    await opened.write(topic)
    yield opened
    opened.close()


def task(kind, stream=None):
    return TaskRow(
        topic_id=1, platform=Platform.SLACK, lane=Lane.OUTBOX, kind=kind, stream=stream, due_at=NOW
    )


async def add(database, *rows):
    for row in rows:
        await database.write(lambda session, row=row: tasks.enqueue_once(session, row))


async def claim(database, owner="one", now=NOW, most=10):
    return await database.write(lambda session: tasks.claim(session, BEAT, Lane.OUTBOX, owner, now, most))


async def test_workers_that_claim_at_once_never_share_a_task(database, database_url):
    await add(database, *(task(str(n)) for n in range(40)))
    other = Database(database_url)
    claimed = await asyncio.gather(*(claim(each, most=3) for each in (database, other) * 10))
    other.close()
    assert sorted(int(lease.kind) for leases in claimed for lease in leases) == list(range(40))


async def test_an_urgent_write_passes_a_backlog(database):
    order, queued = [], threading.Event()

    def write(name, **how):
        return asyncio.create_task(database.write(lambda _: queued.wait() and order.append(name), **how))

    writes = [*(write(number) for number in range(40)), write("urgent", urgent=True)]
    await asyncio.sleep(0)
    queued.set()
    await asyncio.gather(*writes)
    assert order.index("urgent") < 30


async def test_a_stream_runs_in_order_without_holding_up_another(database):
    await add(database, task("first", "a"), task("second", "a"), task("other", "b"))
    first, other = await claim(database)
    assert (first.kind, other.kind, await claim(database)) == ("first", "other", [])
    await database.write(lambda session: tasks.finish(session, first))
    assert [lease.kind for lease in await claim(database)] == ["second"]


async def test_a_lease_that_ran_out_is_taken_over_and_can_no_longer_finish(database):
    await add(database, task("slow"))
    [old] = await claim(database)
    [new] = await claim(database, "two", NOW + tasks.LEASE)
    assert not await database.write(lambda session: tasks.finish(session, old))
    assert await database.write(lambda session: tasks.finish(session, new))


async def test_a_renewed_lease_is_kept_and_a_released_one_is_free_at_once(database):
    await add(database, task("slow"))
    [lease] = await claim(database)
    await database.write(lambda session: tasks.renew(session, "one", [lease.id], NOW + tasks.LEASE / 2))
    assert await claim(database, "two", NOW + tasks.LEASE) == []
    await database.write(lambda session: tasks.release(session, "one"))
    assert len(await claim(database, "two")) == 1


async def test_a_busy_workspace_cannot_starve_another(database):
    def second_workspace(session):
        session.add(WorkspaceRow(platform=Platform.SLACK, key="T2"))
        session.flush()
        session.add(TopicRow(**session.get(TopicRow, 1).model_dump() | {"id": 2, "workspace_id": 2}))
        session.flush()
        session.add_all(task("quiet").sqlmodel_update({"topic_id": 2}) for _ in range(5))

    await add(database, *(task(f"busy {n}") for n in range(20)))
    await claim(database, "another process", most=2)
    await database.write(second_workspace)
    assert [lease.topic_id for lease in await claim(database, most=2)] == [2, 2]
    assert sorted(lease.topic_id for lease in await claim(database, most=4)) == [1, 1, 2, 2]


async def test_a_beat_leaves_the_kinds_that_it_excepts(database):
    await add(database, task("count"), task("turn"))
    beat = tasks.Beat([Platform.SLACK], except_kinds=("count",))
    leases = await database.write(lambda session: tasks.claim(session, beat, Lane.OUTBOX, "one", NOW, 9))
    assert [lease.kind for lease in leases] == ["turn"]


async def test_only_what_a_claim_would_take_is_claimable(database):
    later = task("later").sqlmodel_update({"due_at": NOW + 2 * tasks.LEASE})
    await add(database, task("post", "a"), task("behind", "a"), task("edit", tasks.trailing("b")), later)

    async def claimable(now):
        return sorted(await database.read(lambda session: tasks.claimable(session, BEAT, now)))

    first_in_line = [(Lane.OUTBOX, "edit", True), (Lane.OUTBOX, "post", False)]
    assert await claimable(NOW) == first_in_line
    await claim(database)
    assert await claimable(NOW) == []
    assert await claimable(NOW + tasks.LEASE) == first_in_line


async def test_edits_are_merged_only_until_one_has_begun(database):
    await add(database, task("edit", "a"), task("edit", "a"))
    await claim(database)
    await add(database, task("edit", "a"), task("edit", "a"))
    assert len(await database.read(lambda session: session.exec(select(TaskRow.id)).all())) == 2


async def test_a_transaction_that_raises_writes_nothing_and_wakes_nobody(database):
    def fail(session):
        tasks.enqueue(session, task("lost"))
        session.flush()
        raise ValueError("no")

    woken = []
    database.on_new_work.append(lambda: woken.append(True))
    with pytest.raises(ValueError, match="no"):
        await database.write(fail)
    assert (await claim(database), woken) == ([], [])


def test_a_look_at_the_queue_starts_no_parallel_worker_and_leaves_them_to_searches(postgres_url):
    allowed = select(func.current_setting("max_parallel_workers_per_gather"))
    with closing(Database(postgres_url)) as database, Session(database.engine) as session:
        tasks.claimable(session, BEAT, NOW)
        assert session.exec(allowed).one() == "0"
        session.commit()
        assert session.exec(allowed).one() != "0"
