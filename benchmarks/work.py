"""How much work a debate, a reaction and a terminal command take, beside another checkout of Moot.

Usage: scripts/python -m benchmarks.work OTHER_CHECKOUT [--runs N]

The checkouts take turns, each with its own stand-ins and its own .venv. Processor time is read from /proc,
so this needs Linux.
"""

import argparse
import asyncio
import json
import os
import resource
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import median

from sqlalchemy import Engine, event

from benchmarks.rig import moot
from benchmarks.waiting import Sightings, await_rulings, cpu_seconds, start
from storage.database import Database
from storage.migrate import migrate
from tests.standins.claude import ClaudeServer
from tests.world import World

DEBATES, STARTS = 3, 3
_UNSENT = "SELECT 1 FROM task WHERE state = 'pending' AND lane = 'outbox'"


async def debate_seconds() -> float:
    """Through `moot run` and both SDKs, until all is posted. A first debate, not counted, warms it up."""
    with ClaudeServer(seconds=0) as claude:
        async with moot(claude) as (app, stored):
            seen, used = Sightings(stored), []
            for numbers in (range(1), range(1, DEBATES + 1)):
                for number in numbers:
                    await app.command(start(number), number)
                    await await_rulings(app, seen, number + 1, claude)
                sent = await app.until(lambda: not stored.execute(_UNSENT).fetchone(), 300)
                if not sent or len(seen.ruled) != numbers.stop:
                    sys.exit("The debates did not end in time.")
                used.append(cpu_seconds(app))
            return (used[1] - used[0]) / DEBATES


async def counts(url: str) -> dict[str, float]:
    """On the in-memory platform, where the clock stands still and so no tick is counted."""
    statements: list[str] = []
    event.listen(Engine, "before_cursor_execute", lambda *call: statements.append(call[2]))

    def since_last(what: str) -> dict[str, float]:
        begun, total = sum(each.startswith("BEGIN") for each in statements), len(statements)
        statements.clear()
        return {f"{what}'s transactions": begun, f"{what}'s statements": total - begun}

    async with World(url) as world:
        await world.open()
        statements.clear()
        await world.do("ana", start(1))
        debate = since_last("A debate")
        await world.react("ben", world.ballot(), world.ballot().seeded[0])
        await world.settle()
        return debate | since_last("A reaction")


def process_seconds(*arguments: str, **settings: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], env=os.environ | settings, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure() -> dict[str, float]:
    """The figures of the checkout that this process has imported."""
    url = f"sqlite:///{Path.cwd()}/moot.db"
    database = Database(url)
    migrate(database.engine)
    database.close()
    figures = {"A debate's processor time, s": asyncio.run(debate_seconds())} | asyncio.run(counts(url))
    figures["`moot debate list`, over the imports"] = median(
        process_seconds("-m", "adapters.terminal", "debate", "list", MOOT_DATABASE_URL=url, MOOT_MODEL="none")
        / process_seconds("-c", "import sqlmodel, typer, rich")
        for _ in range(STARTS)
    )
    return figures


def measure_apart(checkout: Path) -> dict[str, float]:
    """With none of this shell's settings, and with bytecode kept as it is once installed."""
    env = {name: os.environ[name] for name in ("PATH", "HOME", "PYTHONPYCACHEPREFIX") if name in os.environ}
    env["PYTHONPATH"] = str(checkout.resolve())
    printed = subprocess.check_output([checkout / ".venv/bin/python", "-P", __file__], env=env)
    figures: dict[str, float] = json.loads(printed)
    return figures


def compare(other: Path, runs: int) -> None:
    pairs = [(measure_apart(other), measure_apart(Path(__file__).parents[1])) for _ in range(runs)]
    print(f"{'Median (range)':<40}{'the other':>22}{'this one':>22}{'ratio':>22}")
    for name in pairs[0][0]:
        theirs, ours = ([pair[side][name] for pair in pairs] for side in (0, 1))
        columns = theirs, ours, [our / their for our, their in zip(ours, theirs, strict=True)]
        cells = (f"{median(c):.4g} ({min(c):.3g}-{max(c):.3g})" for c in columns)
        print(f"{name:<40}", *(cell.rjust(21) for cell in cells))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("other", nargs="?", type=Path, help="Without one, this checkout's figures as JSON.")
    parser.add_argument("--runs", type=int, default=3)
    chosen = parser.parse_args()
    if chosen.other:
        compare(chosen.other, chosen.runs)
    else:
        with tempfile.TemporaryDirectory() as empty, chdir(empty):
            print(json.dumps(measure()))
