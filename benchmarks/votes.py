"""Whether votes stay exact and hold nothing up, with Slack's rate limits on.

Usage: scripts/python -m benchmarks.votes [crowd|ranked|restart] [--people N] [--votes N]

crowd: 1,000 people and 5 bots react to a ruling within two minutes, and a tenth change their minds. Halfway,
`moot run` is killed and started again, and what Slack sent meanwhile is lost. The record must be exact.

ranked: 1,000 people rank ten options in secret within two minutes, and a tenth do so twice. The
 record's head-to-head counts must be exact.

restart: `moot run` starts on a database with no open vote, and on one with 2,000, of which a tenth have a
reaction that it has not heard. Somebody types a post as soon as it has connected. The two take turns.
"""

import argparse
import asyncio
import json
import os
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, suppress
from dataclasses import dataclass
from statistics import median
from typing import Any

from benchmarks.rig import UNCAPPED, App, running, seat, workspace
from benchmarks.waiting import show
from tests.standins.claude import ClaudeServer
from tests.standins.slack.server import SlackServer
from tests.standins.slack.workspace import BOT, user_id

PEOPLE, BOTS, REACTING_SECONDS = 1_000, 5, 110
OPTIONS, RETHINKING_SECONDS = 10, 10
VOTES, RESTARTS, RESTART_LIMIT = 2_000, 5, 2
PATIENCE_SECONDS = 300

_EMOJI = {"accept": "+1", "reject": "-1", "abstain": "shrug"}
_SHARES = (38, 57, 5)


@dataclass(frozen=True)
class Site:
    """An installation, which outlasts its processes."""

    slack: SlackServer
    stored: sqlite3.Connection
    settings: dict[str, str]

    def moot(self) -> AbstractAsyncContextManager[App]:
        return running(self.slack, "adapters.terminal", "run", **self.settings)

    def one(self, query: str) -> Any:
        row = self.stored.execute(query).fetchone()
        return row and row[0]

    def has_posted_all(self) -> bool:
        return not self.one("SELECT count(*) FROM task WHERE state = 'pending' AND lane = 'outbox'")

    def ballot(self) -> dict[str, Any] | None:
        return next((m for m in self.slack.messages if len(m.get("marks", ())) >= len(_EMOJI)), None)


@asynccontextmanager
async def installed(claude: ClaudeServer) -> AsyncIterator[Site]:
    async with workspace() as slack:
        with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(f"{folder}/moot.db")) as stored:
            stored.row_factory = sqlite3.Row
            url = f"sqlite:///{folder}/moot.db"
            yield Site(slack, stored, UNCAPPED | claude.env | {"MOOT_DATABASE_URL": url})


async def expect(app: App, reached: Any, what: str) -> None:
    if not await app.until(reached, PATIENCE_SECONDS):
        sys.exit(f"Moot did not {what} within {PATIENCE_SECONDS} s.")


async def open_vote(site: Site, app: App) -> None:
    await app.command('start "Postgres or Redis?" --depth quick --pause 0')
    await expect(app, lambda: site.ballot() and site.has_posted_all(), "post a ballot")


class Crowd:
    """`chosen` is what each person's reaction says in the end."""

    def __init__(self, site: Site, people: int) -> None:
        self.chosen: dict[str, str] = {}
        self.events = self.unheard = 0
        self._slack, self._ballot, self._random = site.slack, site.ballot(), random.Random(1)
        self._names = [f"voter{number}" for number in range(people)] + [f"bot{n}" for n in range(BOTS)]
        for name in self._names:
            site.slack.add_user(name, is_bot=name.startswith("bot"))

    async def react(self) -> None:
        await asyncio.gather(*map(self._vote, self._names))

    async def _vote(self, name: str) -> None:
        first, second = self._random.choices(list(_EMOJI), _SHARES, k=2)
        thinks_again = self._random.random() < 0.1
        early, late = sorted(self._random.uniform(0, REACTING_SECONDS) for _ in range(2))
        await asyncio.sleep(early if thinks_again else self._random.choice((early, late)))
        sent = [self._mark(name, first, added=True)]
        if thinks_again:
            await asyncio.sleep(late - early)
            sent += [self._mark(name, first, added=False), self._mark(name, second, added=True)]
        if not name.startswith("bot"):
            self.chosen[name] = second if thinks_again else first
        await asyncio.gather(*sent)

    def _mark(self, name: str, choice: str, *, added: bool) -> asyncio.Task[None]:
        slack, ballot = self._slack, self._ballot
        slack.mark(ballot, user_id(name), _EMOJI[choice], added=added)
        event = {"type": "reaction_added" if added else "reaction_removed", "reaction": _EMOJI[choice]}
        event |= {"user": user_id(name), "item_user": BOT}
        item = {"type": "message", "channel": ballot["channel"], "ts": ballot["ts"]}
        self.events += 1
        self.unheard += slack.socket.closed
        return asyncio.create_task(self._send(slack.callback(event | {"item": item})))

    async def _send(self, payload: dict[str, Any]) -> None:
        with suppress(TimeoutError, ConnectionError):
            await self._slack.deliver("events_api", payload)


async def crowd(claude: ClaudeServer, people: int) -> bool:
    print(f"{people} people react within {REACTING_SECONDS} s, with a restart in the middle")
    async with installed(claude) as site:
        async with site.moot() as app:
            await open_vote(site, app)
            voters, before = Crowd(site, people), Counter(site.slack.calls)
            reacting = asyncio.create_task(voters.react())
            await asyncio.sleep(REACTING_SECONDS / 2)
        async with site.moot() as app:
            await reacting
            began = time.monotonic()
            await app.command("next D-1")
            await expect(app, lambda: site.one("SELECT 1 FROM message WHERE kind = 'vote_closed'"), "count")
            seconds = time.monotonic() - began
            await app.command("decide D-1 accept --reason Cheaper.")
            await expect(app, lambda: site.one("SELECT 1 FROM record"), "keep a record")
        vote, true = json.loads(site.one("SELECT body FROM record"))["vote"], Counter(voters.chosen.values())
        calls = Counter(site.slack.calls) - before
    for choice in _EMOJI:
        show(f"{choice} in the record (true: {true[choice]})", vote["counts"][choice])
    show(f"events sent while Moot was away, of {voters.events}", voters.unheard)
    for method in ("users.info", "users.list", "reactions.get"):
        show(f"calls to {method}", calls[method])
    show("calls over Slack's limits", site.slack.limited.total())
    show("from Close vote to the count, s", seconds)
    wrong = sum(abs(vote["counts"][choice] - true[choice]) for choice in _EMOJI)
    return all(
        [show("votes miscounted", wrong, 0), show("tallies not verified", int(not vote["verified"]), 0)]
    )


async def ranked(claude: ClaudeServer, people: int) -> bool:
    print(f"{people} people rank {OPTIONS} options within {REACTING_SECONDS} s")
    chance, options = random.Random(1), range(1, OPTIONS + 1)
    rankings: dict[str, list[int]] = {}
    sent_votes: list[str] = []
    async with installed(claude) as site, site.moot() as app:
        slack, (_, channel) = site.slack, seat(0)
        names = [f"voter{number}" for number in range(people)]
        for name in names:
            slack.add_user(name)
        slack.add_channel(channel, ["p0", "moot", *names])
        places = " | ".join(f"Place {number}" for number in options)
        await app.command(f'start "Where?" --mode vote --ballot ranked --secret --option {places}')
        await expect(
            app, lambda: site.one("SELECT 1 FROM message") and site.has_posted_all(), "post a ballot"
        )
        before, began = Counter(slack.calls), time.monotonic()

        async def vote(name: str) -> None:
            await asyncio.sleep(chance.uniform(0, REACTING_SECONDS - RETHINKING_SECONDS))
            for again in range(1 + (chance.random() < 0.1)):
                await asyncio.sleep(again * RETHINKING_SECONDS)
                rankings[name] = chance.sample(options, chance.randint(1, OPTIONS))
                sent_votes.append(name)
                await app.command(f"vote D-1 {' > '.join(map(str, rankings[name]))}", user=user_id(name))

        await asyncio.gather(*map(vote, names))
        sent = time.monotonic()
        await app.until(lambda: site.one("SELECT count(*) FROM event") > len(sent_votes), PATIENCE_SECONDS)
        stored = time.monotonic()
        await app.command("decide D-1 accept")
        await expect(app, lambda: site.one("SELECT 1 FROM record"), "keep a record")
        vote_kept, calls = (
            json.loads(site.one("SELECT body FROM record"))["vote"],
            Counter(slack.calls) - before,
        )
        left = site.one("SELECT count(*) FROM reaction")
    true = Counter(
        (f"option{a}", f"option{b}")
        for ranking in rankings.values()
        for at, a in enumerate(ranking)
        for b in set(options) - set(ranking[: at + 1])
    )
    wrong = sum(abs(n - true[a, b]) for a, row in vote_kept["preferred"].items() for b, n in row.items())
    show("from the first vote to the last, s", sent - began)
    show("from then until all were stored, s", stored - sent)
    for method, count in sorted(calls.items()):
        show(f"calls to {method}", count)
    show("calls over Slack's limits", slack.limited.total())
    return all([show("preferences miscounted", wrong, 0), show("secret votes left after the close", left, 0)])


def copy_vote(site: Site, votes: int) -> None:
    """Copy D-1 until so many votes are open, each with a ballot of its own on Slack."""

    def insert(table: str, row: sqlite3.Row, **changes: object) -> int | None:
        values = {**row, **changes, "id": None}
        columns, blanks = ", ".join(f'"{name}"' for name in values), ", ".join("?" * len(values))
        statement = f"INSERT INTO {table} ({columns}) VALUES ({blanks})"
        return site.stored.execute(statement, [*values.values()]).lastrowid

    def rows(table: str, condition: str = "topic_id = 1") -> list[sqlite3.Row]:
        return site.stored.execute(f"SELECT * FROM {table} WHERE {condition}").fetchall()

    ballot, [topic] = site.ballot(), rows("topic", "id = 1")
    parts = {table: rows(table) for table in ("role", "binding", "message", "post")}
    parts["task"] = rows("task", "topic_id = 1 AND key IS NOT NULL")
    with site.stored:
        for number in range(3, votes + 2):
            key = insert("topic", topic, number=number)
            marks = ballot["marks"] + [("+1", user_id("p0"))] * (number % 10 == 0)
            own = site.slack.write(BOT, ballot["channel"], marks=marks)["ts"]
            for table, originals in parts.items():
                for row in originals:
                    moved = {"message": own} if table == "post" and row["message"] == ballot["ts"] else {}
                    insert(table, row, topic_id=key, **moved)
        site.stored.execute("UPDATE workspace SET topics = ?", [votes + 1])


async def prepare(site: Site, votes: int) -> None:
    """D-1's vote is open if any is to be. D-2 waits for its start, in another channel, and takes posts."""
    async with site.moot() as app:
        await open_vote(site, app)
        await app.command('start "Tabs or spaces?"', 1)
        if not votes:
            await app.command("decide D-1 accept")
            await expect(app, lambda: site.one("SELECT 1 FROM record"), "keep a record")
        framed = "SELECT 1 FROM topic WHERE number = 2 AND json_extract(course, '$.framed')"
        await expect(app, lambda: site.one(framed) and site.has_posted_all(), "open a second debate")
    copy_vote(site, votes)


async def first_post(site: Site, mark: str) -> tuple[float, float]:
    """The seconds until it is on Slack: from the start of the process, and from its connection."""
    site.slack.limit()  # Each run begins with Slack's limits unspent.
    began, before = time.monotonic(), len(site.slack.messages)
    async with site.moot() as app:
        connected = time.monotonic()
        await app.command(f"post D-2 {mark}", 1)
        await expect(app, lambda: mark in json.dumps(site.slack.messages[before:]), "post")
        posted = time.monotonic()
        # Stopped, not killed, so that the next run does not wait for this one's leases.
        app.process.terminate()
        await app.process.wait()
    return posted - began, posted - connected


async def restart(claude: ClaudeServer, votes: int) -> bool:
    print(f"The first post after a restart, the median of {RESTARTS}")
    async with installed(claude) as quiet, installed(claude) as busy:
        await prepare(quiet, 0)
        await prepare(busy, votes)
        runs = [[await first_post(site, f"note{n}") for site in (quiet, busy)] for n in range(RESTARTS)]
        if "reactions.get" not in busy.slack.calls:
            sys.exit("No vote was recounted, so nothing was shown.")
    within = []
    for which, since in enumerate(("the start", "connecting")):
        none, many = (median(run[site][which] for run in runs) for site in (0, 1))
        show(f"from {since}, with no open vote, s", none)
        show(f"from {since}, with {votes}, s", many)
        within.append(show("  ratio", many / none, RESTART_LIMIT))
    return all(within)


async def measure(only: str | None, people: int, votes: int) -> bool:
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}".ljust(62), "figure   limit")
    with ClaudeServer() as claude:
        parts = (("crowd", crowd, people), ("ranked", ranked, people), ("restart", restart, votes))
        return all([await run(claude, size) for name, run, size in parts if only in (None, name)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("only", nargs="?", choices=("crowd", "ranked", "restart"), help="Run just this part.")
    parser.add_argument("--people", type=int, default=PEOPLE, help="How many vote.")
    parser.add_argument("--votes", type=int, default=VOTES, help="How many votes are open.")
    chosen = parser.parse_args()
    if min(chosen.people, chosen.votes) < 1:
        parser.error("--people and --votes must be at least 1.")
    sys.exit(0 if asyncio.run(measure(chosen.only, chosen.people, chosen.votes)) else 1)
