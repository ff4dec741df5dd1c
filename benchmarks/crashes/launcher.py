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
from bot.operations.remarks import replies
from bot.operations.transaction import secret_votes
from bot.rules.deciding import sign_off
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
    """`folder` takes the logs. See `_sabotage` for `sabotaged`."""

    command: str
    environment: dict[str, str]
    folder: Path
    sabotaged: bool


def moot(launch: Launch, name: str) -> None:
    """Run `moot COMMAND`. Its leases bear `name`, which shows what a kill has interrupted."""

    class Named(Worker):
        def start(self) -> None:
            self._owner = name
            super().start()

    os.environ.clear()
    os.environ.update(launch.environment)
    os.chdir(launch.folder)
    sys.argv = ["moot", launch.command]
    app.Worker, tasks.LEASE = Named, LEASE
    if launch.sabotaged:
        _sabotage()
    with Path(f"{name}.log").open("w") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
    main()


def _sabotage() -> None:
    """Switch off the safeguards, to show that the audit notices each."""

    async def find_nothing(*_: object) -> None:
        return None

    SlackChat.find = find_nothing  # A post is sent again without a look for it.
    replies.known = lambda *_, **__: None  # No thread is read back.
    replies._is_new = lambda *_: True  # A repeated event is kept again.
    secret_votes.unlink = lambda _: None  # Who chose what stays.
    sign_off.not_approving = lambda *_: []  # Nobody's approval is needed.
