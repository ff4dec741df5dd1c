"""How much slower everyday commands get when a workspace's history grows tenfold.

Usage: scripts/python -m benchmarks.growth [POSTGRESQL_URL]

Two databases hold the same 20 open debates, after 1,000 and after 10,000 finished ones, each with 10
messages, a 200-word document and a record. One person conducted them all and has read their signals, which
is the worst case for the inbox.
Commands go through the dispatcher, to each database in turn, and the fastest of 40 runs counts.
On PostgreSQL, two databases are made beside the one that the URL names, and dropped afterwards.
"""

import asyncio
import random
import sys
import tempfile
import time
import uuid
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import accumulate, product
from typing import Any

from sqlalchemy import create_engine, insert, make_url, text
from sqlmodel import Session, select

from bot.operations.records import ask
from bot.rules.arguing.evidence import Document, describe
from bot.rules.records.search_terms import terms
from bot.rules.text.finding import FOLDED_VERSION
from bot.rules.topic.transcript import EvidenceAdded
from storage.database import Database
from storage.migrate import migrate
from storage.tables.content import CitationRow, MessageRow, RecordRow, TopicRow
from storage.tables.topics import BindingRow, CursorRow, RoleRow, SignalRow
from storage.tables.work import PostRow, TaskRow
from storage.tables.workspaces import DocumentRow, WorkspaceRow
from tests.world import World

SIZES = (1_000, 10_000)
MESSAGES, OPEN, RUNS, BATCH = 10, 20, 40, 500
EVERYDAY, SEARCH = 1.5, 3

SYLLABLES = [a + b + c for a, b, c in product("bdfgklmnprtvz", "aiou", ("", "n", "r"))]
WORDS = random.Random(0).sample(["".join(parts) for parts in product(SYLLABLES, SYLLABLES, "kmpt")], 20_000)
ZIPF = list(accumulate(1 / rank for rank in range(20, 20 + len(WORDS))))
"""As in prose without its twenty most frequent words."""

COMMANDS = {
    "status": ("status D-3", EVERYDAY),
    "status, without an id": ("status", EVERYDAY),
    "inbox": ("inbox", EVERYDAY),
    "list": ("list", EVERYDAY),
    "record list": ("record list", EVERYDAY),
    "search, the commonest word": (f"search {WORDS[0]}", SEARCH),
    "search, a rare word": (f"search {WORDS[-1]}", SEARCH),
    "search, three words": (f"search {WORDS[3]} {WORDS[40]} {WORDS[900]}", SEARCH),
    "search, three letters": ("search xyz", SEARCH),
    "search, no match": ("search kubernetes", SEARCH),
}


@contextmanager
def empty_database(server: str | None) -> Iterator[str]:
    if server is None:
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/moot.db"
        return
    url, name = make_url(server).set(drivername="postgresql+psycopg"), f"moot_growth_{uuid.uuid4().hex}"
    with create_engine(url, isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def copy_history(session: Session, size: int) -> None:
    """Copy the one finished debate `size` times, with other words."""
    seeded = random.Random(1)

    def prose(length: int) -> str:
        return " ".join(seeded.choices(WORDS, cum_weights=ZIPF, k=length))

    def first(table: Any) -> list[dict[str, Any]]:
        rows = session.exec(select(table).filter_by(**{"id" if table is TopicRow else "topic_id": 1}))
        return [row.model_dump(exclude={"id"}) for row in rows]

    (topic,), (record,), message = first(TopicRow), first(RecordRow), first(MessageRow)[0]
    parts = {table: first(table) for table in (RoleRow, BindingRow, SignalRow, CursorRow, TaskRow, PostRow)}
    workspace = session.exec(select(WorkspaceRow)).one()
    for _ in range(size // BATCH):
        tables = (MessageRow, RecordRow, DocumentRow, CitationRow, *parts)
        rows: dict[Any, list[dict[str, Any]]] = {table: [] for table in tables}
        asked = [prose(6) for _ in range(BATCH)]
        topics = [
            topic | {"number": workspace.topics + n, "question": q, "folded": q, "thread": q}
            for n, q in enumerate(asked, 1)
        ]
        added = session.exec(insert(TopicRow).returning(TopicRow.id, TopicRow.question), params=topics)
        for n, (key, question) in enumerate(added.all(), 1):
            own = {"topic_id": key}
            for table, originals in parts.items():
                rows[table] += [row | own for row in originals]
            for seq in range(1, MESSAGES + 1):
                said = prose(40)
                post = {"seq": seq, "kind": "post", "body": {"kind": "post", "text": said}, "folded": said}
                rows[MessageRow].append(message | own | post)
            document = Document("notes.md", "notes.md", prose(200))
            body = EvidenceAdded(items=(describe(document, None, None).model_copy(update={"id": "E1"}),))
            rows[MessageRow][-1] |= {"kind": body.kind, "body": body.model_dump(mode="json"), "folded": ""}
            rows[CitationRow].append(own | {"sha256": document.sha256})
            texts = {"text": document.text, "folded": document.text, "folded_version": FOLDED_VERSION}
            rows[DocumentRow].append({"workspace_id": workspace.id, "sha256": document.sha256, **texts})
            words = {"title": question, "folded": question, "number": workspace.records + n}
            words["subject"] = " ".join(terms(question))
            words["terms"] = " ".join(terms(f"{question} {prose(80)}"))
            rows[RecordRow].append(record | own | words)
        for table, values in rows.items():
            session.exec(insert(table), params=values)
        workspace.topics += BATCH
        workspace.records += BATCH


async def populated(url: str, size: int) -> World:
    database = Database(url)
    migrate(database.engine)
    database.close()
    world = World(url, starts_per_hour=OPEN + 1)
    world.model = None
    await world.start()
    await world.do("ana", "start The first question? --pro <@ben> --con <@cy>")
    for line in ("signal D-1 conductor To the role", "signal D-1 <@ana> To the person"):
        await world.do("ben", line)
    for line in ("inbox --ack", "decide D-1 pro"):
        await world.do("ana", line)
    for number in range(OPEN):
        channel = "random" if number else "general"
        await world.do("ana", f"start Open question {number}? --pro <@ben> --con <@cy>", channel=channel)
    await world.context.database.write(partial(copy_history, size=size))
    if world.context.database.engine.dialect.name == "postgresql":  # As autovacuum soon would.
        with world.context.database.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as link:
            link.execute(text("VACUUM ANALYZE"))
    return world


async def tick(world: World) -> None:
    await world.worker.tick()
    await world.worker.idle()


async def precedents(world: World) -> None:
    question = " ".join(WORDS[rank] for rank in (3, 40, 200, 900, 5000))
    actor = world.chat.actor_in("ana", "general")
    await world.dispatcher.transact(actor, lambda call: ask.precedents(call, question, sealed=False))


async def typed(line: str, world: World) -> None:
    await world.do("ana", line, settle=False)


async def fastest(work: Callable[[World], Awaitable[None]], worlds: list[World]) -> list[float]:
    best = [float("inf")] * len(worlds)
    for _ in range(RUNS):
        for at, world in enumerate(worlds):
            began = time.perf_counter()
            await work(world)
            best[at] = min(best[at], time.perf_counter() - began)
    return best


async def measure(server: str | None) -> bool:
    """Print the table, and return whether every ratio is within its limit."""
    cases = {name: (partial(typed, line), limit) for name, (line, limit) in COMMANDS.items()}
    cases |= {"precedents": (precedents, SEARCH), "scheduler tick": (tick, EVERYDAY)}
    within = True
    with ExitStack() as stack:
        worlds = [await populated(stack.enter_context(empty_database(server)), size) for size in SIZES]
        print(f"{'PostgreSQL' if server else 'SQLite':<28}{'1× ms':>8}{'10× ms':>8}{'ratio':>7}{'limit':>7}")
        for name, (work, limit) in cases.items():
            small, large = await fastest(work, worlds)
            within &= large <= limit * small
            print(
                f"{name:<28}{small * 1000:8.1f}{large * 1000:8.1f}{large / small:7.2f}{limit:7}", flush=True
            )
        for world in worlds:
            await world.stop()
    return within


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(measure(sys.argv[1] if sys.argv[1:] else None)) else 1)
