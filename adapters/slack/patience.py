"""Trying again within a call, for what no task stands behind."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.ports.chat import ChatError

T = TypeVar("T")

_RETRIES = 3


async def patiently(first: Callable[[], Awaitable[T]], again: Callable[[], Awaitable[T]] | None = None) -> T:
    """Wait out a rate limit or a hiccup. `again` takes the place of a `first` that is not safe to repeat."""
    attempt = first
    for failures in range(_RETRIES):
        try:
            return await attempt()
        except ChatError as error:
            if error.permanent:
                raise
            await asyncio.sleep(error.retry_after or failures)
        attempt = again or first
    return await attempt()
