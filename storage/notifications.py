"""Hearing of the work that other processes commit to PostgreSQL. The tick finds whatever this misses."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import psycopg
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_exponential

from storage.database import WORK_CHANNEL, Database

log = logging.getLogger(__name__)

_WAIT = wait_exponential(multiplier=0.2, max=5)


@asynccontextmanager
async def listening(database: Database) -> AsyncIterator[None]:
    listener = asyncio.create_task(_listen(database))
    try:
        yield
    finally:
        listener.cancel()
        await asyncio.wait([listener])


async def _listen(database: Database) -> None:
    url = database.engine.url
    options: dict[str, Any] = {**url.translate_connect_args(username="user", database="dbname"), **url.query}
    lost = retry_if_exception_type(psycopg.Error)
    async for attempt in AsyncRetrying(retry=lost, wait=_WAIT, before_sleep=_warn_once):
        with attempt:
            async with await psycopg.AsyncConnection.connect(autocommit=True, **options) as connection:
                await connection.execute(f"LISTEN {WORK_CHANNEL}")
                attempt.retry_state.attempt_number = 1  # The next outage starts with a short wait.
                database.wake()  # Nothing is kept for a listener that was away.
                async for notice in connection.notifies():
                    if notice.payload != database.origin:
                        database.wake()


def _warn_once(state: RetryCallState) -> None:
    if state.attempt_number == 1:
        log.warning("The database sends no wake-ups. Until it does again, Moot looks every second.")
