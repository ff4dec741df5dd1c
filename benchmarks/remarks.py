"""What a remark costs in a thread of 2,000, beside one of 200.

Usage: scripts/python -m benchmarks.remarks

Two SQLite databases each hold one debate with evidence, whose thread eight people have filled. Remarks go
through the listener that the adapters call, to each database in turn, and the median of 40 counts.
"""

import asyncio
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing
from functools import partial
from itertools import count

from bot.operations.transaction.scope import Scope
from bot.ports.chat import Place, ThreadMessage
from bot.rules.identity import Identity
from bot.rules.topic.transcript import Remark
from storage.database import Database
from storage.migrate import migrate
from tests.world import World

SIZES, RUNS, TARGET = (200, 2_000), 40, 2
PLAIN = "I was on call that week, and the queue was the least of our worries."
WITH_FIGURE = "Postgres handled 9,000 jobs a second in the trial."

_numbers = count()


def message(text: str) -> ThreadMessage:
    number = next(_numbers)
    return ThreadMessage(str(number), Identity(key=f"p{number % 8}", name=f"Person {number % 8}"), text)


def fill(size: int, scope: Scope) -> None:
    for _ in range(size):
        said = message(PLAIN)
        body = Remark(text=said.text, posted_as=f"{scope.row.thread}/{said.id}")
        scope.append(body, "observer", said.author, quiet=True)


async def remark(text: str, world: World, place: Place) -> None:
    async def read() -> ThreadMessage:
        return message(text)

    if await world.entry.listener.posted(place, read) is None:
        raise RuntimeError("The remark was not kept.")


async def post(world: World, _: Place) -> None:
    await world.do("ben", f"post D-1 {PLAIN}", settle=False)


async def main() -> None:
    cases: dict[str, Callable[[World, Place], Awaitable[None]]] = {
        "a remark": partial(remark, PLAIN),
        "a remark with a wrong figure": partial(remark, WITH_FIGURE),
        "the command post": post,
    }
    async with AsyncExitStack() as stack:
        folder, threads = stack.enter_context(tempfile.TemporaryDirectory()), []
        for size in SIZES:
            url = f"sqlite:///{folder}/{size}.db"
            with closing(Database(url)) as database:
                migrate(database.engine)
            world = await stack.enter_async_context(World(url))
            debate = await world.open("--pause manual")
            await world.worker.stop()
            await world.context.write(debate.key, partial(fill, size))
            threads.append((world, Place(debate.workspace, debate.channel, debate.thread)))
        print(f"| | ms at {SIZES[0]} | ms at {SIZES[1]:,} | Ratio |\n|---|---|---|---|")
        for name, case in cases.items():
            seconds: list[list[float]] = [[] for _ in SIZES]
            for _ in range(RUNS):
                for times, thread in zip(seconds, threads, strict=True):
                    began = time.perf_counter()
                    await case(*thread)
                    times.append(time.perf_counter() - began)
            small, large = (1000 * statistics.median(times) for times in seconds)
            print(f"| {name} | {small:.1f} | {large:.1f} | {large / small:.2f} |")
        print(f"A remark's ratio should be at most {TARGET}.")


if __name__ == "__main__":
    asyncio.run(main())
