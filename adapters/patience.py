"""Trying a platform again within one call, where giving up would lose work."""

from asyncio import sleep
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt

from bot.ports.chat import ChatError

T = TypeVar("T")

_TRIES = 4


async def patiently(first: Callable[[], Awaitable[T]], again: Callable[[], Awaitable[T]] | None = None) -> T:
    """Wait out a rate limit or a hiccup. `again` takes the place of a `first` that is not safe to repeat."""
    async for attempt in _few_tries(lambda error: not error.permanent):
        with attempt:
            result = await (again if again and attempt.retry_state.attempt_number > 1 else first)()
    return result


async def through_hiccups(fetch: Callable[[], Awaitable[T]]) -> T:
    """Try again after a hiccup, but raise a rate limit at once."""
    return await _few_tries(lambda error: not (error.permanent or error.retry_after))(fetch)


async def through_limits(fetch: Callable[[], Awaitable[T]]) -> T:
    """Wait out a hiccup and any number of rate limits, for what would only meet the same limit again."""
    limited = retry_if_exception(lambda error: isinstance(error, ChatError) and bool(error.retry_after))

    async def unlimited() -> T:
        async for attempt in AsyncRetrying(retry=limited, wait=_wait, sleep=sleep):
            with attempt:
                page = await fetch()
        return page

    return await patiently(unlimited)


def _few_tries(passes: Callable[[ChatError], bool]) -> AsyncRetrying:
    retry = retry_if_exception(lambda error: isinstance(error, ChatError) and passes(error))
    return AsyncRetrying(retry=retry, stop=stop_after_attempt(_TRIES), wait=_wait, sleep=sleep, reraise=True)


def _wait(state: RetryCallState) -> float:
    """As long as Slack asks, or else 0, 1 and 2 seconds."""
    error = state.outcome and state.outcome.exception()
    return getattr(error, "retry_after", None) or state.attempt_number - 1
