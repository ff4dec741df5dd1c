"""Spacing Moot's writes and recounts so that Slack need not refuse them, and its look-ups once Slack has."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.ports.chat import ChatError
from bot.ports.clock import Clock
from storage import pace
from storage.database import Database
from storage.pace import Limit

T = TypeVar("T")

_TIER_3 = ("chat.update", "reactions.add", "reactions.get")
_LOOK_UPS_A_MINUTE = {"users.info": 100, "users.conversations": 50, "conversations.info": 50}
_PATIENCE_SECONDS = 90  # Slack may ask for a whole minute.
_TOO_BUSY = "Slack limits how many people Moot may look up. Try again in a minute."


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
        self._lines = WeakValueDictionary[object, asyncio.Lock]()
        self._pauses: dict[str, tuple[float, float]] = {}  # From when until when a method is not called.

    async def wait(self, method: str, channel: object) -> None:
        if not (limit := self._limit(method, channel)):
            return
        async with self._line(limit):
            while early := await self._database.write(
                lambda s: pace.take(s, limit, self._now()), urgent=True
            ):
                await self._sleep(early)

    async def hold(self, method: str, channel: object, seconds: float) -> None:
        """Slack has refused one call, so all that share its limit wait, and then go one at a time."""
        if limit := self._limit(method, channel):
            await self._database.write(lambda s: pace.hold(s, limit, self._now(), seconds), urgent=True)

    async def look_up(self, method: str, ask: Callable[[], Awaitable[T]], *, first: bool) -> T:
        """Ask at once. After a refusal, wait as long as Slack says and then in line, at its steady rate.

        Commands wait for these, so they are counted in memory. One that is `first` passes the line.
        """
        if method not in _LOOK_UPS_A_MINUTE:
            return await ask()
        deadline = self._now() + _PATIENCE_SECONDS
        while True:
            async with nullcontext() if first else self._line((method, "behind")), self._line(method):
                await self._sit_out(method, deadline)
            try:
                return await ask()
            except ChatError as error:
                if not error.retry_after:
                    raise
                self._pause(method, error.retry_after)

    async def _sit_out(self, method: str, deadline: float) -> None:
        if not self._paused_for(method):
            return
        while seconds := self._paused_for(method):
            if self._now() + seconds > deadline:
                raise ChatError(_TOO_BUSY, retry_after=seconds)
            await self._sleep(seconds)
        self._pause(method, 60 / _LOOK_UPS_A_MINUTE[method])

    def _pause(self, method: str, seconds: float) -> None:
        now = self._now()
        self._pauses[method] = now, now + max(seconds, self._paused_for(method))

    def _paused_for(self, method: str) -> float:
        """A step back of the clock ends a pause, which would otherwise last that much longer."""
        now, (since, until) = self._now(), self._pauses.get(method, (0, 0))
        return round(until - now, 3) if since <= now < until else 0

    def _line(self, key: object) -> asyncio.Lock:
        return self._lines.setdefault(key, asyncio.Lock())

    def _limit(self, method: str, channel: object) -> Limit | None:
        if method == "chat.postMessage":
            return Limit(f"{self._team}/{method}/{channel}", seconds_apart=1, burst=5)
        if method in _TIER_3:
            return Limit(f"{self._team}/{method}", seconds_apart=60 / 50, burst=20)
        return None

    def _now(self) -> float:
        return self._clock.now().timestamp()
