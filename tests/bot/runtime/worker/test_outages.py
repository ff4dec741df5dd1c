"""A post that is about to be sent when the database goes away, and whose lease runs out, is sent once."""

import asyncio
from datetime import timedelta
from unittest.mock import Mock, patch

import pytest

from bot.runtime.worker import scheduler
from storage import tasks
from storage.database import Unreachable
from storage.tables.work import TaskRow
from tests.bot.runtime.worker.test_loop import twin
from tests.bot.runtime.worker.test_precedence import Held, until


async def about_to_post(world):
    """The post waits as it does for its turn at Slack's limit, which it asks the database for."""
    await world.people_alone()
    sends = Held(world, "send")
    await world.do("ana", "start Tabs?", settle=False)
    await until(lambda: sends.calls == 1)
    return sends


async def test_a_process_does_not_take_over_its_own_post(any_world):
    world, sends = any_world, await about_to_post(any_world)
    world.clock.time += tasks.LEASE
    with patch.object(tasks, "renew", side_effect=Unreachable), pytest.raises(Unreachable):
        await world.worker.tick()
    await world.do("ana", "start Spaces?", channel="random", settle=False)
    await until(lambda: sends.calls > 1)
    sends.release()
    await world.settle()
    assert len(world.channel()) == 1
    assert max(task.attempt for task in await world.rows(TaskRow)) == 1


async def test_a_process_gives_up_a_post_before_another_can_take_it_over(any_world, monkeypatch):
    world = any_world
    await world.people_alone()
    await world.worker.stop()
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.01)
    monkeypatch.setattr(world.worker, "tick", asyncio.Event().wait)  # It waits for the database.
    monkeypatch.setattr(tasks, "renew", Mock(side_effect=Unreachable))  # A claim would renew it too.
    sends, ends = Held(world, "send"), []
    async with scheduler.scheduled(world.context, world.worker):
        await world.do("ana", "start Tabs?", settle=False)
        await until(lambda: sends.calls == 1)
        world.worker.on_task_end.append(lambda _lane, outcome, _seconds: ends.append(outcome))
        world.clock.time += tasks.LEASE - timedelta(seconds=5)
        await until(lambda: "withdrawn" in ends)
        world.clock.time += timedelta(seconds=5)
        async with twin(world) as other:
            await until(lambda: sends.calls == 2)
            sends.release()
            await other.settle()
    assert len(world.channel()) == 1


async def test_a_post_waits_for_as_long_as_its_lease_is_renewed(world):
    sends = await about_to_post(world)
    for _ in range(4):
        world.clock.time += tasks.LEASE / 2
        await world.worker.drop_unrenewed_posts()
        await world.worker.tick()
    sends.release()
    await world.settle()
    assert (sends.calls, len(world.channel())) == (1, 1)
