"""`moot mcp`. On stdio the protocol owns stdout, so everything else goes to stderr."""

import asyncio
import logging
import signal
import socket
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import Any

from adapters import app, logs, settings
from adapters.settings import Settings, SettingsError
from adapters.terminal import exchange
from adapters.terminal.chat import TerminalChat, operator
from adapters.terminal.screen import Screen, program
from bot.cards.rendering import Document
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import Policy
from bot.runtime.context import Context
from storage.database import StorageError
from storage.vocabulary import Platform

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 20  # For the search model. An agent can wait longer than a person, but not for ever.


def serve(http: str, *, as_operator: bool) -> int:
    try:
        chosen, policy = settings.load()
        _check(chosen, http, as_operator=as_operator)
        listener = _listen(http) if http else None
        logs.configure(
            chosen.moot_log_level, as_json=chosen.moot_log_format == "json", secrets=chosen.secrets
        )
        asyncio.run(_serve(chosen, policy, listener, as_operator=as_operator))
    except (SettingsError, StorageError) as error:
        Screen(stderr=True).console.print(str(error), soft_wrap=True)
        return 1
    except (KeyboardInterrupt, asyncio.CancelledError):
        log.info("Stopped.")
    return 0


def _check(chosen: Settings, http: str, *, as_operator: bool) -> None:
    if find_spec("mcp") is None:
        raise SettingsError('MCP needs its extra: pip install ".[mcp]".')
    if http and as_operator:
        raise SettingsError("--operator is for stdio only. Over HTTP it would empower every agent.")
    if not (http or chosen.moot_agent_token):
        raise SettingsError(f"MOOT_AGENT_TOKEN is not set. {_how_to_get_a_token()}")


def _listen(address: str) -> socket.socket:
    where = settings.host_and_port(address)
    if where is None:
        raise SettingsError("--http takes a port, such as 8765, or HOST:PORT.")
    try:
        return socket.create_server(where, family=socket.AF_INET6 if ":" in where[0] else socket.AF_INET)
    except OSError as error:
        raise SettingsError(f"Moot cannot listen on {address}: {error.strerror}.") from None


async def _serve(
    chosen: Settings, policy: Policy, listener: socket.socket | None, *, as_operator: bool
) -> None:
    async with app.assembled(chosen, policy) as context:
        terminal = TerminalChat(Screen(stderr=True), operator())
        context.chats[Platform.LOCAL] = terminal
        if context.meaning_search:
            context.meaning_search.patience = _PATIENCE_SECONDS
        if listener:
            serving = asyncio.create_task(app.serve_agents(context, listener))
            with suppress(NotImplementedError):  # Windows has no such handlers.
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
            return await serving
        # The SDK reads stdin on a thread that cannot be cancelled, so a gentler Ctrl-C would hang.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        reconciler = partial(_reconcile, context) if as_operator else None
        try:
            await app.serve_agent(context, chosen.moot_agent_token.get_secret_value(), reconciler)
        except Refusal:
            where = f"MOOT_AGENT_TOKEN is revoked, or unknown in {context.database.address}."
            raise SettingsError(f"{where} {_how_to_get_a_token()}") from None


async def _reconcile(context: Context, order: dict[str, Any]) -> Document:
    outcome = await exchange.reconcile(context, exchange.Reconcile(**order, new=False))
    return outcome.document | {"dry_run": order["dry_run"]}


def _how_to_get_a_token() -> str:
    return f"To make one: {program()} debate admin token create NAME, or the same with /debate in a chat."
