"""The one place that wires adapters together. Chat and model SDKs are imported only when they are used."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from typing import Protocol

from adapters.findings import Finding
from adapters.formats.exporter import FileExporter
from adapters.models.choice import choose_models
from adapters.settings import Settings, SettingsError
from adapters.sources.reader import SourceReader
from bot.rules.policy import Policy
from bot.runtime.context import Context
from bot.runtime.scheduler import scheduled
from bot.runtime.worker import Worker
from storage.database import Database, StorageError
from storage.migrate import migrate
from storage.tasks import Beat


class Connection(Protocol):
    """A chat adapter's incoming side. Starting it puts its outgoing side into the context."""

    async def start(self) -> None: ...

    async def wait(self) -> None:
        """Return or raise once the connection is lost for good."""

    async def close(self) -> None: ...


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
        yield Context(database, SystemClock(), SourceReader(), FileExporter(), sides, judge, policy)


async def serve(settings: Settings, policy: Policy, stop: asyncio.Event, say: Callable[[str], None]) -> None:
    """Run on every platform that has tokens, until `stop` is set or a connection is lost for good."""
    async with assembled(settings, policy) as context, AsyncExitStack() as stack:
        # Before connecting, since a slow import would hold up the first commands past their deadline.
        for load in filter(None, (context.side_model, context.judge_model)):
            await load()
        connections: list[Connection] = []
        for name, connection in _connections(settings, context):
            stack.push_async_callback(connection.close)
            await connection.start()
            connections.append(connection)
            invite = getattr(connection, "invite_link", None)
            say(f"Connected to {name}." + (f" To add Moot to a server: {invite}" if invite else ""))
        await stack.enter_async_context(scheduled(context, Worker(context, Beat(list(context.chats)))))
        waits = [asyncio.create_task(wait) for wait in (stop.wait(), *(c.wait() for c in connections))]
        ended, others = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        for wait in others:
            wait.cancel()
        for wait in ended:
            wait.result()


async def examine(settings: Settings) -> AsyncIterator[tuple[str, Finding]]:
    """Check every part that is set up, yielding each finding under its part's name."""
    yield "Database", await asyncio.to_thread(_examine_database, settings.database_url)
    try:
        models = choose_models(settings)
    except SettingsError as error:
        yield "Model", Finding("The model setting is wrong.", str(error))
    else:
        for model in {model.spec: model for model in models if model}.values():
            yield "Model", await model.examine()
        if not any(models):
            yield "Model", Finding("None: people argue and judge.")
    if settings.uses_slack:
        from adapters.slack.doctor import check as check_slack

        tokens = settings.slack_bot_token.get_secret_value(), settings.slack_app_token.get_secret_value()
        for finding in await check_slack(*tokens, settings.slack_api_url):
            yield "Slack", finding
    if token := settings.discord_token.get_secret_value():
        from adapters.discord.doctor import check as check_discord

        for finding in await check_discord(token):
            yield "Discord", finding


def _connections(settings: Settings, context: Context) -> list[tuple[str, Connection]]:
    connections: list[tuple[str, Connection]] = []
    if settings.uses_slack:
        from adapters.slack.adapter import SlackAdapter

        bot, app = settings.slack_bot_token.get_secret_value(), settings.slack_app_token.get_secret_value()
        connections.append(
            ("Slack", SlackAdapter(context, bot_token=bot, app_token=app, api_url=settings.slack_api_url))
        )
    if token := settings.discord_token.get_secret_value():
        from adapters.discord.adapter import DiscordAdapter

        connections.append(("Discord", DiscordAdapter(context, token=token)))
    return connections


def _examine_database(url: str) -> Finding:
    try:
        database = Database(url)
        try:
            migrate(database.engine)
        finally:
            database.close()
    except StorageError as error:
        return Finding(str(error), "Check MOOT_DATABASE_URL.")
    return Finding(f"{database.engine.url.render_as_string(hide_password=True)} is up to date.")
