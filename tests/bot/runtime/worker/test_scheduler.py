import asyncio

from bot.runtime.worker.loop import Worker
from bot.runtime.worker.scheduler import scheduled


async def test_a_chore_that_falls_due_at_the_shutdown_is_not_logged_as_failed(world, caplog):
    async def chore():
        await asyncio.sleep(0)

    async with scheduled(world.context, Worker(world.context, world.worker._beat), {chore: 1}):
        pass
    assert [each.getMessage() for each in caplog.records if each.name.startswith("apscheduler")] == []
