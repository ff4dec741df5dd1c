"""Spacing Moot's writes and recounts so that Slack need not refuse them. Other reads are never held."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class _Limit:
    seconds_apart: float
    burst: int
    by_channel: bool = False


_TIER_3 = _Limit(60 / 50, burst=20)
_LIMITS = {
    "chat.postMessage": _Limit(1, burst=5, by_channel=True),
    "chat.update": _TIER_3,
    "reactions.add": _TIER_3,
    "reactions.get": _TIER_3,
}


class Pace:
    """One process's turns at each limit, given out in the order in which they were asked for."""

    def __init__(
        self,
        now: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self._now = now
        self._sleep = sleep
        self._booked_until: dict[tuple[str, object], float] = {}
        self._held_until: dict[tuple[str, object], float] = {}

    async def wait(self, method: str, channel: object) -> None:
        if not (limit := _LIMITS.get(method)):
            return
        key = _key(method, channel)
        while True:
            now = self._now()
            self._booked_until = {other: end for other, end in self._booked_until.items() if end > now}
            booked = self._booked_until[key] = self._booked_until.get(key, now) + limit.seconds_apart
            if (early := booked - limit.burst * limit.seconds_apart - now) > 0:
                await self._sleep(early)
            if self._held_until.get(key, now) <= self._now():
                self._held_until.pop(key, None)
                return

    def hold(self, method: str, channel: object, seconds: float) -> None:
        """Slack has refused one call, so all that share its limit wait, and then go one at a time."""
        if limit := _LIMITS.get(method):
            key, until = _key(method, channel), self._now() + seconds
            self._held_until[key] = until
            spent = until + limit.burst * limit.seconds_apart
            self._booked_until[key] = max(self._booked_until.get(key, spent), spent)


def _key(method: str, channel: object) -> tuple[str, object]:
    return method, channel if _LIMITS[method].by_channel else None
