"""Moot without a platform: a real database and worker, a scripted model, and a clock that tests move."""

import asyncio
from datetime import UTC, datetime, timedelta

from sqlmodel import SQLModel

from adapters.formats.exporter import FileExporter, precedent_in
from adapters.sources.reader import SourceReader
from bot.ports.models import SmallModel
from bot.rules.topic.policy import Policy
from bot.runtime.context import Context
from bot.runtime.meaning_search import MeaningSearch
from bot.runtime.worker.loop import Worker
from storage import tasks
from storage.database import Database
from storage.tasks import Beat
from storage.vocabulary import Lane
from tests.standins.debater import ScriptedModel

NOTES = """Load test

Postgres handled 900 jobs a second in the trial. Redis handled 4,800 jobs a second in the same trial.

The busiest hour last year needed 1,500 jobs a second. A Redis failover lost 312 invoice jobs in March.
"""


class Clock:
    def __init__(self):
        self.time = datetime(2030, 1, 7, 9, tzinfo=UTC)

    def now(self):
        return self.time


class Installation:
    """Set `model` (None for people alone), `embedder` and `policy`, then `restart`, to change them."""

    def __init__(self, url, **policy):
        self.url = url
        self.clock = Clock()
        self.model = ScriptedModel()
        self.policy = Policy(**policy)
        self.embedder = None
        self.context = self.worker = None

    async def attach(self):
        """Put the platform's chat into `self.context.chats`, and connect it."""

    async def detach(self):
        """Disconnect the platform."""

    async def quiet(self):
        """Wait until the platform has delivered its events and Moot has handled them."""

    async def start(self):
        async def load():
            return self.model

        model = load if self.model else None
        database = Database(self.url)
        self.context = Context(
            database,
            self.clock,
            SourceReader(precedent_in=precedent_in),
            FileExporter(),
            model,
            model,
            self.policy,
            meaning_search=self.embedder and MeaningSearch(database, self.embedder, patience=None),
            small_model=isinstance(self.model, SmallModel),
        )
        await self.attach()
        self.worker = Worker(self.context, Beat(list(self.context.chats)))
        self.worker.start()

    async def stop(self):
        if self.worker:
            await self.worker.stop()
            await self.detach()
            if self.context.meaning_search:
                await self.context.meaning_search.close()
            self.context.database.close()
            self.worker = None

    async def restart(self):
        await self.stop()
        await self.start()
        await self.settle()

    async def settle(self):
        """Run until nothing is due. While the model's gate is shut, its calls are left waiting."""
        async with asyncio.timeout(60):
            await self.quiet()
            if isinstance(self.model, ScriptedModel) and not self.model.gate.is_set():
                await self._all_but_jobs()
            else:
                await self.worker.idle()
            await self.quiet()

    async def _all_but_jobs(self):
        beat = Beat(list(self.context.chats), [Lane.DEADLINE, Lane.OUTBOX])
        while await self.context.database.read(
            lambda session: tasks.any_due(session, beat, self.clock.now())
        ):
            await asyncio.sleep(0.005)

    async def dump(self, but=None):
        """Every row of every table, as text. `but` names a table to leave out."""

        def read(session):
            tables = [table for table in SQLModel.metadata.sorted_tables if table.name != but]
            # As tuples, since a row cuts its long values short when it is printed.
            return repr([list(map(tuple, session.connection().execute(table.select()))) for table in tables])

        return await self.context.database.read(read)

    async def advance(self, **span):
        self.clock.time += timedelta(**span)
        if self.worker:
            await self.worker.tick()
            await self.settle()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()
