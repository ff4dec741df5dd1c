"""`moot run` in a process of its own, on SQLite, with stand-ins for Slack and Claude in this one."""

import asyncio
import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tests.standins.claude import ClaudeServer
from tests.standins.slack.server import SlackServer
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN, TEAM, user_id

STAGES, CALLS = 7, 12
"""In a standard debate."""

CHANNELS = 20
START_SECONDS = 180
UNCAPPED = {
    "MOOT_WEB": "off",
    "MOOT_EMBEDDING_MODEL": "none",
    "MOOT_STARTS_PER_HOUR": "0",
    "MOOT_DAILY_DOLLARS": "0",
    "MOOT_MODEL_SLOTS": "300",
    "MOOT_LOG_LEVEL": "warning",
}

_ROOT = Path(__file__).parents[1]
_OWN_SETTINGS = ("MOOT_", "ANTHROPIC_", "OPENAI_", "SLACK_", "DISCORD_")
_POLL_SECONDS = 0.01


class WallClock:
    def now(self) -> datetime:
        return datetime.now(UTC)


@dataclass(frozen=True)
class App:
    """A process that is connected to a Slack of its own. Each channel has one person in it."""

    slack: SlackServer
    process: asyncio.subprocess.Process

    async def command(self, text: str, sender: int = 0, *, user: str = "") -> float:
        """Type `/debate text`, and return the seconds until it was acknowledged."""
        usual, channel = seat(sender)
        user = user or usual
        payload = {
            "command": "/debate",
            "text": text,
            "team_id": self.slack.team,
            "user_id": user,
            "channel_id": channel,
        }
        payload |= {
            "trigger_id": self.slack.trigger(user),
            "response_url": self.slack.response_url(user, channel),
        }
        began = time.monotonic()
        await self.slack.deliver("slash_commands", payload)
        return time.monotonic() - began

    async def until(self, reached: Callable[[], object], seconds: float) -> bool:
        give_up = time.monotonic() + seconds
        while not reached():
            if self.process.returncode is not None:
                sys.exit(f"The process under test ended with code {self.process.returncode}.")
            if time.monotonic() > give_up:
                return False
            await asyncio.sleep(_POLL_SECONDS)
        return True


def seat(sender: int) -> tuple[str, str]:
    """The ids of a person and of their channel."""
    return user_id(f"p{sender % CHANNELS}"), f"C{sender % CHANNELS}"


@asynccontextmanager
async def workspace(team: str = TEAM) -> AsyncIterator[SlackServer]:
    """Slack with its rate limits on."""
    async with SlackServer(WallClock(), team) as slack:
        slack.limit()
        for number in range(CHANNELS):
            slack.add_user(f"p{number}")
            slack.add_channel(f"C{number}", [f"p{number}", "moot"])
        yield slack


@asynccontextmanager
async def started(*module: str, **settings: str) -> AsyncIterator[asyncio.subprocess.Process]:
    """Run a module until the block ends, and then kill it.

    It runs in an empty folder, so that neither the environment nor a `.env` leads it elsewhere.
    """
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(_OWN_SETTINGS) and not name.upper().endswith("_PROXY")
    }
    with tempfile.TemporaryDirectory() as folder:
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-m",
            *module,
            env=env | settings | {"PYTHONPATH": str(_ROOT)},
            cwd=folder,
            stdout=asyncio.subprocess.DEVNULL,
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()


@asynccontextmanager
async def running(slack: SlackServer, *module: str, **settings: str) -> AsyncIterator[App]:
    """Run a module in Socket Mode. The block begins once it has connected."""
    tokens = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN, "SLACK_API_URL": slack.api_url}
    connections = slack.connections
    async with started(*module, **tokens | settings) as process:
        app = App(slack, process)
        if not await app.until(lambda: slack.connections > connections, START_SECONDS):
            sys.exit(f"{module[0]} did not connect within {START_SECONDS} s.")
        yield app


@asynccontextmanager
async def connected(*module: str, **settings: str) -> AsyncIterator[App]:
    async with workspace() as slack, running(slack, *module, **settings) as app:
        await asyncio.sleep(1)  # Moot starts its worker after it has connected.
        yield app


@asynccontextmanager
async def moot(claude: ClaudeServer) -> AsyncIterator[tuple[App, sqlite3.Connection]]:
    """A new installation, and a view of what it has committed."""
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/moot.db"
        settings = UNCAPPED | claude.env | {"MOOT_DATABASE_URL": f"sqlite:///{path}"}
        async with connected("adapters.terminal", "run", **settings) as app:
            with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as stored:
                yield app, stored
