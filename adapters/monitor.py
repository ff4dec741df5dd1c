"""Health, readiness and Prometheus metrics over HTTP. They hold counts, and no name or text."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from http import HTTPStatus

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from sqlalchemy.exc import DBAPIError

from adapters import web_server
from bot.operations.tasks.metrics import Vitals, ping, take
from bot.operations.tasks.outbox import is_held_up
from bot.runtime.context import Context
from storage.database import StorageError
from storage.tasks import Beat
from storage.vocabulary import Lane

log = logging.getLogger(__name__)

_PROBE_SECONDS = 2
_BUCKETS = (0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 120, 300)
_NO_ANSWER = (TimeoutError, StorageError, DBAPIError)


class Monitor:
    """`platforms` says of each, by name, whether it is connected now."""

    def __init__(self, context: Context, platforms: Mapping[str, Callable[[], Awaitable[bool]]]) -> None:
        self._context = context
        self._platforms = platforms
        self._working = False
        self._process = CollectorRegistry()
        ProcessCollector(registry=self._process)
        self._up = Gauge("moot_up", "Whether a part works.", ["part"], registry=self._process)
        self._seconds = Histogram(
            "moot_task_seconds",
            "Attempts at tasks in this process.",
            ["lane", "outcome"],
            buckets=_BUCKETS,
            registry=self._process,
        )

    def count(self, lane: Lane, outcome: str, seconds: float) -> None:
        self._seconds.labels(lane, outcome).observe(seconds)

    @contextmanager
    def working(self) -> Iterator[None]:
        self._working = True
        try:
            yield
        finally:
            self._working = False

    @asynccontextmanager
    async def serving(self, host: str, port: int) -> AsyncIterator[int]:
        """Answer while the block lasts. Yields the port, which the system chooses if `port` is 0."""
        app = web.Application()
        app.add_routes(
            [
                web.get("/healthz", self._health),
                web.get("/readyz", self._ready),
                web.get("/metrics", self._metrics),
            ]
        )
        async with web_server.serving(app, host, port, setting="MOOT_MONITOR_ADDRESS") as bound:
            log.info("Health and metrics are on %s:%s.", host, bound)
            yield bound

    async def _health(self, _: web.Request) -> web.Response:
        """Only that the event loop runs: a restart would not mend a database or a platform that is down."""
        return web.json_response({"alive": True})

    async def _ready(self, _: web.Request) -> web.Response:
        parts = await self._parts()
        return web.json_response(
            parts, status=HTTPStatus.OK if all(parts.values()) else HTTPStatus.SERVICE_UNAVAILABLE
        )

    async def _metrics(self, _: web.Request) -> web.Response:
        parts, shared = await self._parts(), CollectorRegistry()
        for part, works in parts.items():
            self._up.labels(part).set(works)
        if parts["database"]:
            now = self._context.clock.now()
            _register(await self._context.database.read(lambda session: take(session, now)), shared)
        body = generate_latest(self._process) + generate_latest(shared)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def _parts(self) -> dict[str, bool]:
        connected = {name.lower(): await is_connected() for name, is_connected in self._platforms.items()}
        parts = {"worker": self._working, "database": await self._database_answers(), **connected}
        if parts["database"] and self._context.chats:
            own = Beat(list(self._context.chats), [Lane.OUTBOX], workspaces=self._context.workspaces())
            parts["delivery"] = not await self._context.database.read(lambda s: is_held_up(s, own))
        return parts

    async def _database_answers(self) -> bool:
        try:
            await asyncio.wait_for(self._context.database.read(ping), _PROBE_SECONDS)
        except _NO_ANSWER:
            return False
        return True


def _register(taken: Vitals, registry: CollectorRegistry) -> None:
    tasks = Gauge("moot_tasks", "Unfinished tasks.", ["lane", "standing"], registry=registry)
    for labels, count in taken.tasks.items():
        tasks.labels(*labels).set(count)
    lag = Gauge(
        "moot_lag_seconds", "How long the oldest waiting task has been due.", ["lane"], registry=registry
    )
    for lane, seconds in taken.lag.items():
        lag.labels(lane).set(seconds)
    Gauge("moot_open_debates", "Debates that have not ended.", registry=registry).set(taken.open_topics)
    Gauge("moot_open_escalations", "Escalations that wait for somebody.", registry=registry).set(
        taken.escalations
    )
    Gauge("moot_day_dollars", "What models cost in the last 24 hours.", registry=registry).set(taken.dollars)
