"""Trying again within a call, for what no task stands behind."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt

from bot.ports.chat import ChatError

T = TypeVar("T")

_TRIES = 4


async def patiently(first: Callable[[], Awaitable[T]], again: Callable[[], Awaitable[T]] | None = None) -> T:
    """Wait out a rate limit or a hiccup. `again` takes the place of a `first` that is not safe to repeat."""
    passing = retry_if_exception(lambda error: isinstance(error, ChatError) and not error.permanent)
    async for attempt in AsyncRetrying(
        retry=passing, stop=stop_after_attempt(_TRIES), wait=_wait, reraise=True
    ):
        with attempt:
            result = await (again if again and attempt.retry_state.attempt_number > 1 else first)()
    return result


def _wait(state: RetryCallState) -> float:
    """As long as Slack asks, or else 0, 1 and 2 seconds."""
    error = state.outcome and state.outcome.exception()
    return getattr(error, "retry_after", None) or state.attempt_number - 1
