"""What runs in each of Moot's processes: its own command line, after the benchmark's few changes.

Processes are forked from a parent that has imported this module, so a restart costs no imports.
"""

import gc
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from pathlib import Path

from sqlalchemy.orm import configure_mappers

from adapters import app
from adapters.slack.chat import SlackChat
from adapters.terminal.cli import main
from bot.runtime.worker.loop import Worker
from storage import tasks

LEASE = timedelta(seconds=3)

for lazy in (
    "adapters.formats.report.documents",
    "adapters.formats.report.drawing",
    "adapters.models.claude",
    "adapters.monitor",
    "adapters.slack.adapter",
    "adapters.terminal.operating",
    "anthropic.resources",
    "anyio._backends._asyncio",
    "httpcore2",
    "psycopg",
    "sqlalchemy.dialects.postgresql.psycopg",
):
    with suppress(ImportError):  # It only saves time.
        import_module(lazy)
configure_mappers()
gc.freeze()  # Or each child's first collection would copy the parent's memory.


@dataclass(frozen=True)
class Launch:
    """`folder` takes the logs. Without `looks`, Moot never finds a post that it has already made."""

    command: str
    environment: dict[str, str]
    folder: Path
    looks: bool


def moot(launch: Launch, name: str) -> None:
    """Run `moot COMMAND`. Its leases bear `name`, which shows what a kill has interrupted."""

    class Named(Worker):
        def start(self) -> None:
            self._owner = name
            super().start()

    async def find_nothing(*_: object) -> None:
        return None

    os.environ.clear()
    os.environ.update(launch.environment)
    os.chdir(launch.folder)
    sys.argv = ["moot", launch.command]
    app.Worker, tasks.LEASE = Named, LEASE
    if not launch.looks:
        SlackChat.find = find_nothing
    with Path(f"{name}.log").open("w") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
    main()
