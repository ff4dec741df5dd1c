"""How long Moot keeps people waiting, beyond the time that the model takes.

Usage: scripts/python -m benchmarks.waiting [alone|crowd|posts] [--debates N]

A standard debate has 7 stages that must follow each other: framing, three rounds, two reviews and the ruling.
It is timed from the sending of its command until another process can read its ruling from the database.
Alone, a call takes 1 s. In the crowd it takes 10 s, and 100 debates start at once in 20 channels; meanwhile
`/debate status` is typed five times a second. A bare Bolt app in a third process is sent the same commands.
`posts` starts the same crowd with no other commands. It times each turn and ruling from when it can be read
from the database until Moot has noted Slack's answer.
CPU time and memory are read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import os
import random
import re
import sqlite3
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median, quantiles

from benchmarks.rig import CALLS, CHANNELS, STAGES, App, connected, moot
from bot.rules.course.post_subjects import About, Subject
from tests.installation import NOTES
from tests.standins.claude import ClaudeServer

ALONE_SECONDS, ALONE_RUNS, ALONE_LIMIT = 1, 3, 1.08
CROWD_SECONDS, CROWD, CROWD_LIMIT, MEGABYTES = 10, 100, 1.15, 300
ACK_LIMIT, ACK_SECONDS, PROBES_A_SECOND = 5, 3, 5
PATIENCE_SECONDS, DELIVERY_PATIENCE_SECONDS = 300, 600
LAG_SECONDS, CHANNEL_SHARED_LAG_SECONDS = 2, 15


class Sightings:
    """When each debate's ruling was first seen stored, by its number, and the lags of turns and rulings."""

    def __init__(self, stored: sqlite3.Connection) -> None:
        self.ruled: dict[int, float] = {}
        self.lags: dict[str, list[float]] = {"turn": [], "ruling": []}
        self._stored = stored
        self._last_message = self._last_post = 0
        self._unposted: dict[tuple[int, str], tuple[str, float]] = {}

    def look(self) -> "Sightings":
        # Posts first, so that none is seen before its message.
        posts = self._stored.execute(
            "SELECT id, topic_id, subject FROM post WHERE id > ?", [self._last_post]
        ).fetchall()
        messages = self._stored.execute(
            "SELECT m.id, topic_id, seq, kind, question FROM message m JOIN topic t ON t.id = topic_id "
            "WHERE m.id > ? ORDER BY m.id",
            [self._last_message],
        ).fetchall()
        now = time.monotonic()
        for self._last_message, topic, seq, kind, question in messages:
            if kind in self.lags:
                self._unposted[topic, str(Subject(About.MESSAGE, seq))] = kind, now
            if kind == "ruling":
                self.ruled[int(question.split()[3])] = now
        for self._last_post, topic, subject in posts:
            if (topic, subject) in self._unposted:
                kind, stored_at = self._unposted.pop((topic, subject))
                self.lags[kind].append(now - stored_at)
        return self

    def has_posted_all(self) -> bool:
        return not self.look()._unposted

    def has_sent_all(self) -> bool:
        """Whether every edit and reaction has gone too."""
        waiting = "SELECT 1 FROM task WHERE state = 'pending' AND lane = 'outbox'"
        return not self._stored.execute(waiting).fetchone()


def start(number: int) -> str:
    return f'Should the team {number} move its queue to Postgres? --pause 0 --evidence "{NOTES}"'


def cpu_seconds(app: App) -> float:
    fields = Path(f"/proc/{app.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(app: App) -> float:
    status = Path(f"/proc/{app.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def p99(values: Sequence[float]) -> float:
    return quantiles(values, n=100, method="inclusive")[-1]


def show(name: str, figure: float, limit: float | None = None) -> bool:
    """Print a row, and return whether its figure is within its limit."""
    within = limit is None or figure <= limit
    verdict = "" if limit is None else f"{limit:8g}{'' if within else '  missed'}"
    print(f"  {name:<58}{figure:9.{0 if isinstance(figure, int) else 2}f}{verdict}", flush=True)
    return within


async def await_rulings(app: App, seen: Sightings, debates: int, claude: ClaudeServer) -> None:
    await app.until(lambda: len(seen.look().ruled) == debates, STAGES * claude.seconds + PATIENCE_SECONDS)


def check_whole(seen: Sightings, debates: int, claude: ClaudeServer) -> None:
    """Only debates that ran their usual course can be compared with their stages."""
    if len(seen.ruled) < debates:
        sys.exit(
            f"Only {len(seen.ruled)} of {debates} debates reached a ruling in time. Is the machine busy?"
        )
    if len(claude.requests) != debates * CALLS:
        sys.exit(f"{debates} debates made {len(claude.requests)} calls, and not {CALLS} each.")


async def alone() -> bool:
    print(f"One debate at a time, {ALONE_SECONDS} s a call")
    with ClaudeServer(seconds=ALONE_SECONDS) as claude:
        async with moot(claude) as (app, stored):
            seen, ratios, cpu = Sightings(stored), [], cpu_seconds(app)
            for number in range(ALONE_RUNS):
                began = time.monotonic()
                await app.command(start(number), number)
                await await_rulings(app, seen, number + 1, claude)
                check_whole(seen, number + 1, claude)
                ratios.append((seen.ruled[number] - began) / (STAGES * ALONE_SECONDS))
                await await_delivery(app, seen.has_posted_all)
            return all(
                [
                    show("the first after Moot starts, times its stages", ratios[0], ALONE_LIMIT),
                    show("the slowest after that, times its stages", max(ratios[1:]), ALONE_LIMIT),
                    show("CPU seconds a debate", (cpu_seconds(app) - cpu) / ALONE_RUNS),
                    show_delivery(seen, LAG_SECONDS),
                ]
            )


async def crowd(debates: int) -> bool:
    print(f"{debates} debates at once, {CROWD_SECONDS} s a call")
    with ClaudeServer(seconds=CROWD_SECONDS) as claude:
        async with moot(claude) as (app, stored), connected("benchmarks.bare_bolt") as bare:
            for each in (app, bare):  # Bolt asks Slack who it is at its first command.
                await each.command("help")
            seen, cpu = Sightings(stored), cpu_seconds(app)
            bare_starts = await start_all(bare, debates)
            began = time.monotonic()
            starts = await start_all(app, debates)
            ruling = asyncio.create_task(await_rulings(app, seen, debates, claude))
            probes, bare_probes = await asyncio.gather(
                probe(app, debates, ruling), probe(bare, debates, ruling)
            )
            await ruling
            check_whole(seen, debates, claude)
            ratios = [(at - began) / (STAGES * CROWD_SECONDS) for at in seen.ruled.values()]
            cpu = cpu_seconds(app) - cpu
            return all(
                [
                    show("the median, times its stages", median(ratios)),
                    show("the slowest, times its stages", max(ratios), CROWD_LIMIT),
                    show("CPU seconds a debate", cpu / debates),
                    show("peak memory, MB", peak_megabytes(app), MEGABYTES),
                    show_acknowledgements("commands", starts + probes, bare_starts + bare_probes, ACK_LIMIT),
                    show_acknowledgements("status commands alone", probes, bare_probes),
                    show("the slowest acknowledgement, s", max(starts + probes), ACK_SECONDS),
                ]
            )


async def posts(debates: int) -> bool:
    print(f"The posts of {debates} debates at once, {CROWD_SECONDS} s a call")
    with ClaudeServer(seconds=CROWD_SECONDS) as claude:
        async with moot(claude) as (app, stored):
            seen, began = Sightings(stored), time.monotonic()
            await start_all(app, debates)
            await await_rulings(app, seen, debates, claude)
            check_whole(seen, debates, claude)
            last = max(seen.ruled.values())
            show("the slowest debate, times its stages", (last - began) / (STAGES * CROWD_SECONDS))
            await await_delivery(app, seen.has_posted_all)
            within = show_delivery(seen, LAG_SECONDS if debates <= CHANNELS else CHANNEL_SHARED_LAG_SECONDS)
            await await_delivery(app, seen.has_sent_all)
            show("from the last ruling to the last edit or reaction, s", time.monotonic() - last)
            show("calls over Slack's limits", app.slack.limited.total())
            return within


async def await_delivery(app: App, sent: Callable[[], bool]) -> None:
    if not await app.until(sent, DELIVERY_PATIENCE_SECONDS):
        sys.exit(f"Moot had not sent everything after {DELIVERY_PATIENCE_SECONDS} s.")


async def start_all(app: App, debates: int) -> list[float]:
    return await asyncio.gather(*(app.command(start(number), number) for number in range(debates)))


async def probe(app: App, debates: int, until: asyncio.Task[None]) -> list[float]:
    """Each command goes at its time, whether or not the last was answered, so a stall cannot hide itself."""
    seeded, sent = random.Random(0), []
    for number in count():
        await asyncio.wait([until], timeout=seeded.expovariate(PROBES_A_SECOND))
        if until.done():
            break
        sent.append(asyncio.create_task(app.command(f"status D-{number % debates + 1}", number)))
    return await asyncio.gather(*sent)


def show_acknowledgements(
    what: str, moots: list[float], bares: list[float], limit: float | None = None
) -> bool:
    print(f"  acknowledging {len(moots)} {what}")
    for name, measure in (("median", median), ("p99", p99)):
        show(f"  {name}, ms (bare Bolt: {measure(bares) * 1000:.2f})", measure(moots) * 1000)
    return show("  p99, times bare Bolt's", p99(moots) / p99(bares), limit)


def show_delivery(seen: Sightings, limit: float) -> bool:
    within = []
    for kind, lags in seen.lags.items():
        within.append(
            show(f"from stored to posted, the median of {len(lags)} {kind}s, s", median(lags), limit)
        )
        show("  the longest, s", max(lags))
    return all(within)


async def measure(only: str | None, debates: int) -> bool:
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}".ljust(62), "figure   limit")
    parts = {"alone": alone, "crowd": partial(crowd, debates), "posts": partial(posts, debates)}
    within = [await part() for name, part in parts.items() if only in (None, name)]
    return all(within)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("only", nargs="?", choices=("alone", "crowd", "posts"), help="Run just this part.")
    parser.add_argument("--debates", type=int, default=CROWD, help="The size of the crowd.")
    chosen = parser.parse_args()
    if chosen.debates < 1:
        parser.error("--debates must be at least 1.")
    sys.exit(0 if asyncio.run(measure(chosen.only, chosen.debates)) else 1)
