"""The tick. APScheduler only keeps time: deadlines are rows, so none is lost in a restart."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.operations import deadlines
from bot.runtime.context import Context
from bot.runtime.worker import Worker

TICK_SECONDS = 1
SWEEP_SECONDS = 3600


@asynccontextmanager
async def scheduled(context: Context, worker: Worker) -> AsyncIterator[None]:
    """Run the worker and its tick while the block lasts."""

    async def sweep() -> None:
        await context.database.write(lambda session: deadlines.sweep(session, context.clock.now()))

    async def guarded(chore: Callable[[], Awaitable[None]]) -> None:
        try:
            await chore()
        except asyncio.CancelledError:
            return  # APScheduler would log the shutdown as a failed job.

    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
    scheduler.add_job(guarded, "interval", [worker.tick], seconds=TICK_SECONDS)
    scheduler.add_job(guarded, "interval", [sweep], seconds=SWEEP_SECONDS)
    worker.start()
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)
        await worker.stop()
