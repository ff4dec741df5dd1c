"""The one place that wires adapters together. Chat and model SDKs are imported only when they are used."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime

from adapters.models.choice import choose_models
from adapters.settings import Settings
from adapters.sources.reader import SourceReader
from bot.rules.policy import Policy
from bot.runtime.context import Context
from storage.database import Database
from storage.migrate import migrate


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)


@asynccontextmanager
async def assembled(settings: Settings, policy: Policy) -> AsyncIterator[Context]:
    """Moot on an up-to-date database, with no platform attached yet."""
    sides, judge = choose_models(settings)
    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.callback(database.close)
        migrate(database.engine)
        for model in filter(None, [sides] if judge is sides else [sides, judge]):
            stack.push_async_callback(model.close)
        yield Context(database, SystemClock(), SourceReader(), sides, judge, policy)
