"""Does one person's heavy input hold up another's command?

Usage: scripts/python -m benchmarks.neighbours

One person sends each input to a real `moot run`, under Slack's rate limits. Until it is answered, another
sends `inbox --ack` in a debate of their own, over and over. That command takes the write lock, and is timed
from its sending to its reply. The same is done with Moot idle, just before.
"""

import asyncio
import json
import os
import sqlite3
import sys
import time
from contextlib import closing
from statistics import median

from benchmarks.reading import paragraphs
from benchmarks.rig import App, moot, seat
from tests.standins.claude import ClaudeServer

LIMIT = 3
MESSAGE_CHARS, DOCUMENTS, DOCUMENT_CHARS, POSTS = 39_000, 10, 400_000, 2_000
IDLE_RUNS, PASTES = 15, 5
HEAVY, NEIGHBOUR, ADMIN, OPPONENT = range(4)

_PATIENCE_SECONDS = 300
_PASTED = {
    "dashes": "-",
    "opening quotes": '"a ',
    "flags": "--ab ",
    "one-letter words": "a ",
}


async def answered(app: App, text: str, sender: int) -> tuple[float, str]:
    """Type a command, and return the seconds until its reply, and the reply."""
    person, before, began = seat(sender)[0], len(app.slack.private), time.monotonic()
    await app.command(text, sender)
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while True:
            for who, shown in app.slack.private[before:]:
                if who == person and shown["type"] == "ephemeral":
                    return time.monotonic() - began, json.dumps(shown["blocks"], ensure_ascii=False)
            await asyncio.sleep(0.001)


async def do(app: App, text: str, sender: int, expected: str) -> float:
    seconds, reply = await answered(app, text, sender)
    if expected not in reply:
        sys.exit(f"“{text[:60]}” was answered with {reply[:300]}")
    return seconds


async def probe(app: App) -> float:
    return (await answered(app, "inbox D-1 --ack", NEIGHBOUR))[0]


async def beside(app: App, name: str, inputs: list[str], sender: int, expected: str) -> bool:
    """Print a row, and return whether the neighbour's median is within the limit."""
    idle, busy, own = [], [], []
    for text in inputs:
        idle += [await probe(app) for _ in range(IDLE_RUNS)]
        heavy = asyncio.create_task(do(app, text, sender, expected))
        await asyncio.sleep(0)  # So that the heavy input goes first.
        while not heavy.done():
            busy.append(await probe(app))
        own.append(await heavy)
    usual, ratio = median(idle), median(busy) / median(idle)
    times = "".join(f"{seconds * 1000:9.0f}" for seconds in (median(own), usual, median(busy), max(busy)))
    print(f"{name:<42}{times}{ratio:8.1f}{max(busy) / usual:9.1f}{'  missed' * (ratio > LIMIT)}", flush=True)
    return ratio <= LIMIT


def multiply_last_post(path: str) -> None:
    """Copy the newest post with other words, since Slack would take half an hour to accept so many."""
    with closing(sqlite3.connect(path, timeout=30)) as database, database:
        key, seq, body = database.execute("SELECT id, seq, body FROM message ORDER BY id DESC").fetchone()
        for number, words in enumerate(paragraphs(POSTS * 1_000)[: POSTS - 1], 1):
            text = f"As I said before, {words[:200]}"
            database.execute(
                "INSERT INTO message (topic_id, seq, role, author, kind, body, folded, judged, at) "
                "SELECT topic_id, ?, role, author, kind, ?, ?, judged, at FROM message WHERE id = ?",
                [seq + number, json.dumps(json.loads(body) | {"text": text}), text.casefold(), key],
            )
            database.execute(
                "INSERT INTO post (topic_id, subject, recipient, part, channel, message, digest) "
                "SELECT topic_id, replace(subject, ?, ?), recipient, part, channel, message, digest "
                "FROM post ORDER BY id DESC LIMIT 1",
                [str(seq + number - 1), str(seq + number)],
            )


async def measure(app: App, stored: sqlite3.Connection) -> bool:
    async def delivered() -> None:
        due = "SELECT 1 FROM task WHERE lane != 'deadline' AND state = 'pending'"
        await app.until(lambda: not stored.execute(due).fetchone(), _PATIENCE_SECONDS)

    heavy, channel = seat(HEAVY)
    app.slack.users[seat(ADMIN)[0]]["is_admin"] = True
    app.slack.members[channel].add(seat(OPPONENT)[0])
    sides = f"--pro <@{heavy}> --con <@{seat(OPPONENT)[0]}> --judge none --pause 0"
    await do(app, "Tabs or spaces? --pause manual", NEIGHBOUR, "Opened D-1")
    await do(app, f"Postgres or Redis? {sides}", HEAVY, "Opened D-2")
    for number in range(DOCUMENTS):
        document = "\n\n".join([f"Report {number}", *paragraphs(DOCUMENT_CHARS)])
        await do(app, f'evidence D-2 "{document}"', HEAVY, f"E{number + 1}")
    await delivered()

    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}. Times in ms.")
    print(f"{'':<42}   itself     idle   beside  slowest   ratio  slowest")
    within = []
    for name, piece in _PASTED.items():
        pasted = "post D-2 " + piece * (MESSAGE_CHARS // len(piece))
        within.append(
            await beside(app, f"39,000 characters of {name}", [pasted] * PASTES, HEAVY, "the limit is")
        )
    missed = f'argue D-2 It takes 17 ms --quote "{paragraphs(1_000)[0][:80]} and nothing like it"'
    within.append(await beside(app, "A quote that misses ten documents", [missed], HEAVY, "not sent yet"))

    await do(app, "Is it time? --pause manual", HEAVY, "Opened D-3")
    await delivered()
    await do(app, "post D-3 The first of many.", HEAVY, "D-3")
    await delivered()
    multiply_last_post(stored.execute("PRAGMA database_list").fetchone()[2])
    forget = f"admin forget <@{heavy}> --confirm"
    within.append(await beside(app, "Forgetting a person with 2,000 posts", [forget], ADMIN, "Erased"))
    return all(within)


async def main() -> bool:
    with ClaudeServer() as claude:
        async with moot(claude) as (app, stored):
            app.slack.limit()
            return await measure(app, stored)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else 1)
