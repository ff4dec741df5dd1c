"""Spacing Moot's writes and recounts so that Slack need not refuse them. Other reads are never held."""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from bot.ports.clock import Clock
from storage import pace
from storage.database import Database
from storage.pace import Limit

_TIER_3 = ("chat.update", "reactions.add", "reactions.get")


class Pace:
    """Turns at one workspace's limits. A process's calls wait in line, and the first asks the database."""

    def __init__(
        self,
        database: Database,
        clock: Clock,
        team: str,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self._database = database
        self._clock = clock
        self._team = team
        self._sleep = sleep
        self._lines = WeakValueDictionary[Limit, asyncio.Lock]()

    async def wait(self, method: str, channel: object) -> None:
        if not (limit := self._limit(method, channel)):
            return
        async with self._lines.setdefault(limit, asyncio.Lock()):
            while early := await self._database.write(
                lambda s: pace.take(s, limit, self._now()), urgent=True
            ):
                await self._sleep(early)

    async def hold(self, method: str, channel: object, seconds: float) -> None:
        """Slack has refused one call, so all that share its limit wait, and then go one at a time."""
        if limit := self._limit(method, channel):
            await self._database.write(lambda s: pace.hold(s, limit, self._now(), seconds), urgent=True)

    def _limit(self, method: str, channel: object) -> Limit | None:
        if method == "chat.postMessage":
            return Limit(f"{self._team}/{method}/{channel}", seconds_apart=1, burst=5)
        if method in _TIER_3:
            return Limit(f"{self._team}/{method}", seconds_apart=60 / 50, burst=20)
        return None

    def _now(self) -> float:
        return self._clock.now().timestamp()
