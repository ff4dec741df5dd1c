"""Running the tick and periodic chores with APScheduler. Deadlines are rows, so they survive a restart."""

import asyncio
import gc
import logging
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial

from bot.operations.tasks import deadlines
from bot.runtime.context import Context
from bot.runtime.worker.loop import Worker
from storage.database import Unreachable

log = logging.getLogger(__name__)

TICK_SECONDS = 1
SWEEP_SECONDS = 3600

_FIRST_SWEEP = timedelta(minutes=1)  # Early, so that a process restarted often still sweeps.
_SWITCH_SECONDS = 0.001

Chore = Callable[[], Awaitable[None]]


async def _sweep(context: Context) -> None:
    await context.database.write(lambda session: deadlines.sweep(session, context.clock.now()))


@contextmanager
def _short_stalls() -> Iterator[None]:
    """Keep the event loop, which acknowledges commands, from waiting on the interpreter.

    A full garbage collection would walk everything that has been imported, with every thread stopped.
    And by default a database thread keeps the interpreter for 5 ms each time that the loop asks for it.
    """
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(usual)


@asynccontextmanager
async def scheduled(
    context: Context, worker: Worker, chores: Mapping[Chore, float] | None = None
) -> AsyncIterator[None]:
    """Run the worker and its tick while the block lasts. Each chore runs now, and every so many seconds."""
    from apscheduler.schedulers.asyncio import (
        AsyncIOScheduler,
    )  # A command that only reads starts without it.

    async def guarded(chore: Chore) -> None:
        try:
            await chore()
        except asyncio.CancelledError:
            return  # APScheduler would log the shutdown as a failed job.
        except Unreachable as error:
            log.warning("A chore is put off: %s", error)

    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
    scheduler.add_job(guarded, "interval", [worker.tick], seconds=TICK_SECONDS)
    # A job of its own, because the tick waits for a database that is away.
    scheduler.add_job(guarded, "interval", [worker.drop_unrenewed_posts], seconds=TICK_SECONDS)
    sweep = partial(_sweep, context)
    scheduler.add_job(
        guarded, "interval", [sweep], seconds=SWEEP_SECONDS, next_run_time=datetime.now(UTC) + _FIRST_SWEEP
    )
    for chore, seconds in (chores or {}).items():
        scheduler.add_job(guarded, "interval", [chore], seconds=seconds, next_run_time=datetime.now(UTC))
    worker.start()
    scheduler.start()
    try:
        with _short_stalls():
            yield
    finally:
        # A job that was cancelled before its first step would be logged as failed, so start no more.
        scheduler.pause()
        scheduler.shutdown(wait=False)
        await worker.stop()
