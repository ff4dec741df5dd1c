"""Several processes on one database."""

import asyncio
from contextlib import AsyncExitStack

from adapters.app import OFFSTAGE
from bot.results.debates import Repeated
from bot.runtime.worker.loop import SLOTS, Worker
from storage.tables.content import TopicRow
from storage.tables.topics import EscalationRow
from storage.tables.work import TaskRow
from storage.tasks import Beat
from storage.vocabulary import Lane, Phase, Platform
from tests.world import World


def twin(world):
    other = World(world.url)
    other.chat, other.clock, other.model = world.chat, world.clock, world.model
    return other


async def test_no_deadline_fires_twice(any_world):
    await any_world.open_copy("--pro <@ben> --con <@cy> --pause 0")
    async with AsyncExitStack() as stack:
        processes = [any_world, *[await stack.enter_async_context(twin(any_world)) for _ in range(2)]]
        for hours in (13, 12):
            await asyncio.gather(any_world.advance(hours=hours), *(each.advance() for each in processes[1:]))
    assert sorted(row.role for row in await any_world.rows(EscalationRow)) == ["con", "pro"]
    assert len(any_world.dms("ben")) == 3, "Seated, called and reminded"


async def test_an_event_that_two_processes_receive_takes_effect_once(any_world):
    async with twin(any_world) as other:
        results = await asyncio.gather(
            *(each.do("ana", "start Tabs?", event="Ev1") for each in (any_world, other))
        )
    assert [isinstance(result, Repeated) for result in results].count(True) == 1
    assert (len(await any_world.rows(TopicRow)), len(any_world.channel())) == (1, 1)


async def test_a_worker_with_no_platform_argues_and_leaves_posts_and_the_count(any_world):
    await any_world.worker.stop()
    any_world.context.chats.pop(OFFSTAGE.platforms[0])
    any_world.worker = Worker(any_world.context, OFFSTAGE)
    any_world.worker.start()
    await any_world.open("--depth quick --pause 0")
    await any_world.advance(hours=25)
    assert ((await any_world.debate()).phase, any_world.chat.messages) == (Phase.VOTE, [])
    await any_world.restart()
    assert (await any_world.debate()).vote_result.reconciled


async def test_model_slots_bound_the_jobs_and_stopping_hands_them_back(any_world):
    await any_world.worker.stop()
    any_world.model.gate.clear()
    for number in range(5):
        await any_world.do("ana", f"start Plan {number}?", settle=False)
    any_world.worker = Worker(any_world.context, OFFSTAGE, {**SLOTS, Lane.JOB: 3})
    any_world.worker.start()
    async with asyncio.timeout(20):
        while not (held := [task for task in await any_world.rows(TaskRow) if task.owner]):
            await asyncio.sleep(0.005)
    assert len(held) == 3
    any_world.model.gate.set()
    await any_world.restart()
    assert all([(await any_world.debate(f"D-{number}")).course.framed for number in range(1, 6)])


async def test_a_vote_closes_while_a_hanging_model_holds_every_slot(any_world):
    await any_world.open_copy("--depth quick --pause 0")
    await any_world.worker.stop()
    any_world.model.gate.clear()
    await any_world.do("ana", "start Tabs?", settle=False)
    any_world.worker = Worker(any_world.context, Beat([Platform.SLACK]), {**SLOTS, Lane.JOB: 1})
    any_world.worker.start()
    await any_world.settle()
    await any_world.do("ana", "next D-1")
    async with asyncio.timeout(10):
        while (await any_world.debate()).phase is Phase.VOTE:
            await asyncio.sleep(0.005)
    assert (await any_world.debate()).vote_result.reconciled
