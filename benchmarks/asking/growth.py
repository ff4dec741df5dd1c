"""How `record ask` grows from 1,000 records to 10,000, and whether indexing holds up acknowledgements.

Usage: scripts/python -m benchmarks.asking.growth [POSTGRESQL_URL]

Records are made-up prose. To save minutes of computing, their vectors are random, 8 a record; questions go
through the real model. Time is that of the dispatcher and the card, the two logs in turn, and the median
counts. Memory and acknowledgements are those of `moot run` in a process of its own, on SQLite and Linux.
"""

import asyncio
import random
import re
import statistics
import sys
import time
from contextlib import AsyncExitStack
from pathlib import Path

import numpy as np
from sqlalchemy import delete, func, insert
from sqlmodel import Session, select

from adapters.app import assembled
from adapters.settings import Settings
from benchmarks import rig
from benchmarks.growth import BATCH, SIZES, WORDS, ZIPF, empty_database
from bot.cards.rendering import reply_card
from bot.commands.catalog.records import AskRecords
from bot.operations.records import decision_log
from bot.operations.transaction.call import workspace_id
from bot.rules.deciding.decisions import Decision
from bot.rules.identity import Actor, Identity, Workspace
from bot.rules.records.matching import PASSAGES_VERSION
from bot.rules.records.record import Record
from bot.rules.records.search_terms import terms
from bot.rules.topic.policy import Policy
from bot.runtime.context import Context
from bot.runtime.dispatcher import Dispatcher
from storage.tables.content import RecordRow
from storage.tables.records import VectorRow
from storage.vectors import pack
from storage.vocabulary import Platform
from tests.standins.slack.workspace import TEAM

PASSAGES, WIDTH, RUNS, ACKS = 8, 384, 15, 40
MODEL = Settings.model_fields["moot_embedding_model"].default
ACTOR = Actor(Workspace(Platform.SLACK, TEAM), Identity(key="U1"), "C0", public=frozenset({"C0"}))
REAL = "Take card payments through Stripe"
QUESTIONS = {
    "answered by meaning": "Who processes our credit cards?",
    "nothing fits": "What did we decide about parental leave?",
    "common words": f"why did we pick {WORDS[0]} over {WORDS[1]} for the {WORDS[2]} in our own team?",
}


def fill(session: Session, size: int) -> None:
    """One record whose vectors Moot will make, and then copies with other words. A tenth are private."""
    seeded, numbers = random.Random(1), np.random.default_rng(1)
    workspace = workspace_id(session, ACTOR.workspace, create=True)
    decision = Decision(text=REAL, option=None, status="decided")
    first = decision_log.keep(
        session, workspace, lambda key: Record(id=key, question=REAL, decision=decision)
    )
    original = first.model_dump(exclude={"id"})
    for start in range(2, size + 2, BATCH):
        rows = []
        for number in range(start, start + BATCH):
            title, context = (" ".join(seeded.choices(WORDS, cum_weights=ZIPF, k=k)) for k in (6, 120))
            words = {"title": title, "subject": " ".join(terms(title)), "terms": " ".join(terms(context))}
            body = original["body"] | {"id": f"DR-{number:03}", "question": title, "context": context}
            channel = "" if number % 10 else "private"
            rows.append(original | words | {"number": number, "body": body, "channel": channel})
        keys = session.exec(insert(RecordRow).returning(RecordRow.id), params=rows).scalars().all()
        same = {"workspace_id": workspace, "model": f"{MODEL}#{PASSAGES_VERSION}"}
        made = (pack(list(numbers.normal(size=(PASSAGES, WIDTH)))) for _ in keys)
        vectors = [same | {"record_id": key, "vectors": each} for key, each in zip(keys, made, strict=True)]
        session.exec(insert(VectorRow), params=vectors)


async def times(contexts: list[Context]) -> None:
    for name, question in QUESTIONS.items():
        taken: list[list[float]] = [[] for _ in contexts]
        for _ in range(RUNS + 1):
            for context, own in zip(contexts, taken, strict=True):
                began = time.perf_counter()
                result = await Dispatcher(context).dispatch(ACTOR, AskRecords(question=question))
                reply_card(result)
                own.append(1000 * (time.perf_counter() - began))
                assert result.by_meaning
                assert name != "answered by meaning" or result.records[0].record.question == REAL
        small, large = (statistics.median(own[1:]) for own in taken)
        print(f"{name}: {small:.0f} ms, then {large:.0f} ms, ratio {large / small:.1f} (at most 3)")


async def in_the_bot(url: str, context: Context, model: str) -> None:
    """Ask, then delete every vector as if all had just been imported, and time commands while they return."""

    def stored(session: Session) -> int:
        return session.exec(select(func.count()).select_from(VectorRow)).one()

    settings = {"MOOT_DATABASE_URL": url, "MOOT_MODEL": "none", "MOOT_EMBEDDING_MODEL": model}
    async with rig.connected("adapters.terminal", "run", **(rig.UNCAPPED | settings)) as app:

        async def acknowledgements(line: str, count: int) -> str:
            taken = []
            for sender in range(count):
                taken.append(1000 * await app.command(line, sender))
                await asyncio.sleep(0.25)
            return f"median {statistics.median(taken):.0f} ms, slowest {max(taken):.0f} ms"

        ask = f"record ask {QUESTIONS['answered by meaning']}"
        await acknowledgements(ask, ACKS // 2)
        print(f"MOOT_EMBEDDING_MODEL={model}: acknowledgements {await acknowledgements(ask, ACKS)}")
        if model != "none":
            await context.database.write(lambda session: session.exec(delete(VectorRow)).rowcount)
            during = await acknowledgements(ask, ACKS)
            print(f"  while indexing: {during}; {await context.database.read(stored)} records done meanwhile")
        print(f"  peak memory: {peak_megabytes(app.process.pid)} MB")


def peak_megabytes(pid: int) -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


async def main(server: str | None) -> None:
    async with AsyncExitStack() as stack:
        contexts = []
        for size in SIZES:
            url = stack.enter_context(empty_database(server))
            settings = Settings(moot_database_url=url, moot_model="none", moot_embedding_model=MODEL)
            context = await stack.enter_async_context(assembled(settings, Policy()))
            await context.database.write(lambda session, size=size: fill(session, size))
            await context.meaning_search.index_all()
            with context.database.engine.begin() as connection:
                connection.exec_driver_sql("ANALYZE" if server else "SELECT 1")
            contexts.append(context)
        await times(contexts)
        for model in () if server else ("none", MODEL):
            await in_the_bot(url, contexts[-1], model)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1] if sys.argv[1:] else None))
