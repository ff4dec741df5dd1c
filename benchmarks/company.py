"""A thousand debates at once, in ten workspaces, on PostgreSQL with two processes.

Usage: scripts/python -m tests.with_postgres -m benchmarks.company [--debates N] [--seconds N]

Both processes are `moot run` over HTTP, with every workspace installed, and take the commands in turn.
A model call takes 60 s, and Slack's rate limits are on. Ten commands are under way at a time, until all are
sent. Each debate is timed from its command until its ruling is stored.
CPU time and memory are read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import os
import socket
import sys
import time
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from functools import partial
from statistics import median

from sqlmodel import Session, select

from benchmarks.growth import empty_database
from benchmarks.rig import CALLS, STAGES, START_SECONDS, UNCAPPED, App, started, workspace
from benchmarks.waiting import cpu_seconds, peak_megabytes, show, start
from storage import installations
from storage.database import Database
from storage.installations import Installed
from storage.migrate import migrate
from storage.tables.content import MessageRow, TopicRow
from tests.contract.slack_oauth_stage import SECRET_KEY
from tests.standins.claude import ClaudeServer
from tests.standins.slack.server import SIGNING_SECRET, SlackServer
from tests.standins.slack.workspace import BOT, CLIENT
from tests.with_postgres import VARIABLE, free_port

WORKSPACES, PROCESSES, DEBATES, SECONDS, LIMIT = 10, 2, 1_000, 60, 1.2
PATIENCE_SECONDS, LOOK_SECONDS = 1_200, 5


def hosting(url: str, slacks: list[SlackServer]) -> dict[str, str]:
    """The settings that the processes share. The first workspace's server answers for them all."""
    slacks[0].neighbours = slacks[1:]
    return UNCAPPED | {
        "MOOT_DATABASE_URL": url,
        "MOOT_MODEL_SLOTS": "2000",
        "MOOT_SLACK_WORKSPACES": ",".join(slack.team for slack in slacks),
        "MOOT_SECRET_KEY": SECRET_KEY,
        "SLACK_API_URL": slacks[0].api_url,
        "SLACK_SIGNING_SECRET": SIGNING_SECRET,
        "SLACK_CLIENT_ID": CLIENT["client_id"],
        "SLACK_CLIENT_SECRET": CLIENT["client_secret"],
    }


def install(session: Session, slacks: list[SlackServer]) -> None:
    for slack in slacks:
        installed = Installed(slack.team, BOT, slack.bot_token)
        installations.save(session, SECRET_KEY, installed, datetime.now(UTC))


def rulings(session: Session) -> dict[int, datetime]:
    """When each debate's ruling was stored, by the number in its question."""
    ruled = select(TopicRow.question, MessageRow.at).join(MessageRow).where(MessageRow.kind == "ruling")
    return {int(question.split()[3]): at for question, at in session.exec(ruled)}


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def measure(url: str, debates: int, claude: ClaudeServer) -> bool:
    async with AsyncExitStack() as stack:
        slacks = [await stack.enter_async_context(workspace(f"T{n + 1}")) for n in range(WORKSPACES)]
        database = Database(url)
        stack.callback(database.close)
        migrate(database.engine)
        await database.write(partial(install, slacks=slacks))

        hosts: list[tuple[App, int]] = []
        for _ in range(PROCESSES):
            port = free_port()
            settings = hosting(url, slacks) | claude.env | {"MOOT_HTTP_ADDRESS": str(port)}
            app = App(
                slacks[0], await stack.enter_async_context(started("adapters.terminal", "run", **settings))
            )
            if not await app.until(partial(listens, port), START_SECONDS):
                sys.exit(f"Moot did not listen within {START_SECONDS} s.")
            hosts.append((app, port))

        sent: dict[int, datetime] = {}
        acknowledged: list[float] = []

        async def start_all_in(first: int) -> None:
            for turn, number in enumerate(range(first, debates, WORKSPACES)):
                host, port = hosts[turn % PROCESSES]
                slacks[first].moot_url, sent[number] = f"http://127.0.0.1:{port}", datetime.now(UTC)
                acknowledged.append(await App(slacks[first], host.process).command(start(number), turn))

        model_seconds, began = STAGES * claude.seconds, time.monotonic()
        await asyncio.gather(*map(start_all_in, range(WORKSPACES)))
        show("sending every command, s", time.monotonic() - began)
        while len(ruled := await database.read(rulings)) < debates:
            if time.monotonic() > began + model_seconds + PATIENCE_SECONDS:
                sys.exit(f"Only {len(ruled)} of {debates} debates reached a ruling in time.")
            await asyncio.sleep(LOOK_SECONDS)

        ratios = [(at - sent[number]).total_seconds() / model_seconds for number, at in ruled.items()]
        show(f"model calls, of {debates * CALLS} that are needed", len(claude.requests))
        show("Moot's CPU seconds a debate", sum(cpu_seconds(app) for app, _ in hosts) / debates)
        show("the stand-ins' CPU seconds a debate", time.process_time() / debates)
        show("peak memory of a process, MB", max(peak_megabytes(app) for app, _ in hosts))
        show("the slowest acknowledgement, s", max(acknowledged))
        show("calls over Slack's limits", sum(slack.limited.total() for slack in slacks))
        show("the median, times its stages", median(ratios))
        return show("the slowest, times its stages", max(ratios), LIMIT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--debates", type=int, default=DEBATES)
    parser.add_argument("--seconds", type=float, default=SECONDS, help="How long a model call takes.")
    chosen = parser.parse_args()
    if VARIABLE not in os.environ:
        parser.error("It needs PostgreSQL. Run it through tests.with_postgres.")
    print(f"{chosen.debates} debates, {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    with empty_database(os.environ[VARIABLE]) as empty, ClaudeServer(seconds=chosen.seconds) as model:
        sys.exit(0 if asyncio.run(measure(empty, chosen.debates, model)) else 1)
