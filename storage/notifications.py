"""Hearing of the work that other processes commit to PostgreSQL. The tick finds whatever this misses."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import psycopg

from storage.database import WORK_CHANNEL, Database

log = logging.getLogger(__name__)

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.1, 5.0


@asynccontextmanager
async def listening(database: Database) -> AsyncIterator[None]:
    listener = asyncio.create_task(_listen(database))
    try:
        yield
    finally:
        listener.cancel()
        await asyncio.wait([listener])


async def _listen(database: Database) -> None:
    url, wait = database.engine.url, _FIRST_WAIT_SECONDS
    options: dict[str, Any] = {**url.translate_connect_args(username="user", database="dbname"), **url.query}
    while True:
        try:
            async with await psycopg.AsyncConnection.connect(autocommit=True, **options) as connection:
                await connection.execute(f"LISTEN {WORK_CHANNEL}")
                wait = _FIRST_WAIT_SECONDS
                database.wake()  # Nothing is kept for a listener that was away.
                async for notice in connection.notifies():
                    if notice.payload != database.origin:
                        database.wake()
        except psycopg.Error:
            if wait == _FIRST_WAIT_SECONDS:
                log.warning("The database sends no wake-ups. Until it does again, Moot looks every second.")
        await asyncio.sleep(wait := min(2 * wait, _LONGEST_WAIT_SECONDS))
