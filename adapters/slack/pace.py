"""Spacing Moot's writes and recounts so that Slack need not refuse them. Other reads are never held."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.ports.clock import Clock
from storage import pace
from storage.database import Database
from storage.pace import Limit

_TIER_3 = ("chat.update", "reactions.add", "reactions.get")


class Pace:
    """Turns at one workspace's limits, in the order in which they were asked for by any process."""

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

    async def wait(self, method: str, channel: object) -> None:
        if not (limit := self._limit(method, channel)):
            return
        while True:
            turn = await self._database.write(lambda s: pace.book(s, limit, self._now()), urgent=True)
            if turn <= self._now():
                return
            await self._sleep(turn - self._now())
            if not await self._database.read(lambda session: pace.is_held(session, limit, self._now())):
                return

    async def hold(self, method: str, channel: object, seconds: float) -> None:
        """Slack has refused one call, so all that share its limit wait, and then go one at a time."""
        if limit := self._limit(method, channel):
            until = self._now() + seconds
            await self._database.write(lambda session: pace.hold(session, limit, until), urgent=True)

    def _limit(self, method: str, channel: object) -> Limit | None:
        if method == "chat.postMessage":
            return Limit(f"{self._team}/{method}/{channel}", seconds_apart=1, burst=5)
        if method in _TIER_3:
            return Limit(f"{self._team}/{method}", seconds_apart=60 / 50, burst=20)
        return None

    def _now(self) -> float:
        return self._clock.now().timestamp()
