"""The one place that wires adapters together. Chat and model SDKs are imported only when they are used."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from functools import partial
from typing import Any, Protocol

from adapters.findings import Finding
from adapters.formats.exporter import FileExporter, precedent_in
from adapters.models.choice import choose_models
from adapters.models.embedding import choose_embedder
from adapters.settings import Settings, SettingsError
from adapters.sources.reader import SourceReader
from bot.operations.records.decision_log import reindex
from bot.operations.transaction.documents import refold
from bot.rules.course.agenda import Job
from bot.rules.topic.policy import Policy
from bot.runtime.context import Context
from bot.runtime.meaning_search import INDEX_SECONDS, MeaningSearch
from bot.runtime.outside_agents import PUBLIC_SECONDS, AgentEntry, note_public_channels, tending_local_topics
from bot.runtime.worker.erasure import apply_retention
from bot.runtime.worker.loop import SLOTS, Worker
from bot.runtime.worker.scheduler import SWEEP_SECONDS, Chore, scheduled
from storage.clock import SYNC_SECONDS, DatabaseClock
from storage.database import Database, StorageError
from storage.migrate import migrate
from storage.tasks import Beat
from storage.vocabulary import Lane, Platform

log = logging.getLogger(__name__)

# Counting a vote and catching up read from the platform, so like posting they need a process with its token.
OFFSTAGE = Beat(
    (Platform.SLACK, Platform.DISCORD), (Lane.JOB, Lane.DEADLINE), except_kinds=(Job.COUNT, Job.CATCH_UP)
)


class Connection(Protocol):
    """A chat adapter's incoming side. Starting it puts its outgoing side into the context."""

    async def start(self) -> None: ...

    async def wait(self) -> None:
        """Return or raise once the connection is lost for good."""

    async def is_connected(self) -> bool: ...

    async def close(self) -> None: ...


@asynccontextmanager
async def assembled(settings: Settings, policy: Policy) -> AsyncIterator[Context]:
    """Moot on an up-to-date database, with no platform attached yet."""
    sources = SourceReader(precedent_in=precedent_in)
    sides, judge = choose_models(settings, sources)
    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.callback(database.close)
        migrate(database.engine)
        await reindex(database)
        await refold(database)
        for model in filter(None, [sides] if judge is sides else [sides, judge]):
            stack.push_async_callback(model.close)
        clock = DatabaseClock(database)
        await clock.synchronise()
        meaning_search = None
        if embedder := choose_embedder(settings.moot_embedding_model):
            meaning_search = MeaningSearch(database, embedder)
            stack.push_async_callback(meaning_search.close)
        yield Context(
            database,
            clock,
            sources,
            FileExporter(),
            sides,
            judge,
            policy,
            meaning_search=meaning_search,
            small_model=bool(sides and sides.is_embedded),
        )


async def serve(settings: Settings, policy: Policy, *, platforms: bool) -> None:
    """Work until cancelled, or until a connection is lost for good.

    With `platforms`, connect to each that has tokens. Without, run only what needs none.
    """
    from adapters.monitor import Monitor

    async with assembled(settings, policy) as context, AsyncExitStack() as stack:
        connections = dict(_connections(settings, context) if platforms else ())
        monitor = Monitor(context, {name: each.is_connected for name, each in connections.items()})
        if settings.monitor_address:
            await stack.enter_async_context(monitor.serving(*settings.monitor_address))
        # Before connecting, since a slow import would hold up the first commands past their deadline.
        for load in filter(None, (context.side_model, context.judge_model)):
            await load()
        for name, connection in connections.items():
            stack.push_async_callback(connection.close)
            await connection.start()
            invite = getattr(connection, "invite_link", None)
            log.info("Connected to %s.%s", name, f" To add Moot to a server: {invite}" if invite else "")
        if context.database.is_server:
            from storage.notifications import listening

            await stack.enter_async_context(listening(context.database))
        beat = Beat(list(context.chats)) if platforms else OFFSTAGE
        worker = Worker(context, beat, {**SLOTS, Lane.JOB: settings.moot_model_slots})
        worker.on_task_end.append(monitor.count)
        await stack.enter_async_context(scheduled(context, worker, _chores(context, settings)))
        stack.enter_context(monitor.working())
        stack.callback(context.database.wind_down)
        log.info("Working on %s, with %s model slots.", context.database.address, settings.moot_model_slots)
        await _first_loss(list(connections.values()))


async def serve_agent(
    context: Context, token: str, reconciler: Callable[[dict[str, Any]], Awaitable[dict[str, Any]]] | None
) -> None:
    """Serve MCP on stdio, or refuse a bad token at once."""
    entry = AgentEntry(context)
    local = (await entry.admit(token)).workspace.platform is Platform.LOCAL
    from adapters.mcp.transports import serve_stdio

    async with tending_local_topics(context) if local else AsyncExitStack():
        await serve_stdio(entry, token, reconciler)


async def serve_agents(context: Context, listener: socket.socket) -> None:
    """Serve MCP over HTTP, until cancelled."""
    from adapters.mcp.transports import serve_http

    async with tending_local_topics(context):
        await serve_http(AgentEntry(context), listener)


def _chores(context: Context, settings: Settings) -> dict[Chore, float]:
    chores: dict[Chore, float] = {}
    if isinstance(context.clock, DatabaseClock):
        chores[context.clock.synchronise] = SYNC_SECONDS
    if context.meaning_search and context.chats:  # A worker answers no questions, so it loads no such model.
        chores[context.meaning_search.index_all] = INDEX_SECONDS
    if context.chats:
        chores[partial(note_public_channels, context)] = PUBLIC_SECONDS
    if days := settings.moot_retention_days:
        chores[partial(apply_retention, context, timedelta(days=days))] = SWEEP_SECONDS
    return chores


async def _first_loss(connections: list[Connection]) -> None:
    waits = [asyncio.create_task(wait) for wait in (asyncio.Event().wait(), *(c.wait() for c in connections))]
    try:
        await next(asyncio.as_completed(waits))
    finally:
        for wait in waits:
            wait.cancel()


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
    embedder = choose_embedder(settings.moot_embedding_model)
    yield "Search", await embedder.examine() if embedder else Finding("Records are searched by words only.")
    if settings.uses_slack:
        for finding in await _examine_slack(settings):
            yield "Slack", finding
    if token := settings.discord_token.get_secret_value():
        from adapters.discord.doctor import check as check_discord

        for finding in await check_discord(token):
            yield "Discord", finding


def slack_app_link(settings: Settings) -> str:
    from adapters.slack.manifest import creation_link, manifest

    if not settings.http_address:
        return creation_link(manifest())
    return creation_link(manifest(settings.moot_public_url, oauth=settings.installs_by_oauth))


def _connections(settings: Settings, context: Context) -> list[tuple[str, Connection]]:
    connections: list[tuple[str, Connection]] = []
    if settings.uses_slack:
        connections.append(("Slack", _slack(settings, context)))
    if token := settings.discord_token.get_secret_value():
        from adapters.discord.adapter import DiscordAdapter

        connections.append(("Discord", DiscordAdapter(context, token=token)))
    return connections


def _slack(settings: Settings, context: Context) -> Connection:
    bot_token = settings.slack_bot_token.get_secret_value()
    common: dict[str, Any] = {"api_url": settings.slack_api_url, "paced": True}
    if not settings.http_address:
        from adapters.slack.adapter import SlackAdapter

        app_token = settings.slack_app_token.get_secret_value()
        return SlackAdapter(context, bot_token=bot_token, app_token=app_token, **common)
    common["address"] = settings.http_address
    common["signing_secret"] = settings.slack_signing_secret.get_secret_value()
    if settings.installs_by_oauth:
        from adapters.slack.oauth import OAuthAdapter

        return OAuthAdapter(
            context,
            client_id=settings.slack_client_id,
            client_secret=settings.slack_client_secret.get_secret_value(),
            secret_key=settings.moot_secret_key.get_secret_value(),
            allowed=settings.slack_workspaces,
            **common,
        )
    from adapters.slack.over_http import HttpAdapter

    return HttpAdapter(context, bot_token=bot_token, **common)


async def _examine_slack(settings: Settings) -> list[Finding]:
    if settings.installs_by_oauth:
        from adapters.slack.oauth_doctor import check_workspaces

        return await check_workspaces(settings) if settings.moot_secret_key else []
    from adapters.slack.doctor import check

    app_token = (
        settings.slack_app_token.get_secret_value() if "SLACK_APP_TOKEN" in settings.slack_needs else None
    )
    return await check(settings.slack_bot_token.get_secret_value(), app_token, settings.slack_api_url)


def _examine_database(url: str) -> Finding:
    try:
        database = Database(url)
        try:
            migrate(database.engine)
        finally:
            database.close()
    except StorageError as error:
        return Finding(str(error), "Check MOOT_DATABASE_URL.")
    return Finding(f"{database.address} is up to date.")
