"""One run: debates go on while Moot's processes are killed, and then everything is counted."""

import asyncio
import os
import random
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from sqlmodel import Session, col, select

from benchmarks.crashes.audit import Findings, audit, traces_in_files, traces_in_tables
from benchmarks.crashes.faults import FlakyClaude, FlakySlack
from benchmarks.crashes.fleet import Supervised
from benchmarks.crashes.launcher import Launch
from benchmarks.crashes.people import Kind, Party
from storage import tasks
from storage.database import Database
from storage.migrate import migrate
from storage.tables.work import TaskRow
from storage.tasks import Beat
from storage.vocabulary import Lane, Platform, TaskState
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN
from tests.with_postgres import Server

AT_ONCE = 20
OUTAGE_SECONDS = 3
REVOKED_SECONDS = 20

_POSTS_A_DEBATE = 13  # Fewer than any debate makes, so the kills are over before the work is.
_STALL_SECONDS = 120
_REMARKS_A_KILL = 3


@dataclass(frozen=True)
class Plan:
    """Without `postgres`, the database is a SQLite file in `folder`."""

    folder: Path
    debates: int
    kills: int
    seed: int = 1
    workers: int = 0
    postgres: Server | None = None
    sabotaged: bool = False
    revoked_seconds: float = REVOKED_SECONDS


@dataclass
class Damage:
    """What was done to Moot.

    Attributes:
        kills: By the victim's command.
        mid_lease: The kills whose victim held a lease.
        mid_post: The kills between Slack's making a post and its saying so.
        leases: The interrupted leases, by lane.
        exits: How often a process ended by itself, as it does when it starts with a revoked token.
        revocations: How often the token was revoked, and then restored.
        refused: The calls that Slack refused meanwhile.
        limited: The calls that its rate limits refused, by method.
    """

    kills: Counter[str] = field(default_factory=Counter)
    mid_lease: int = 0
    mid_post: int = 0
    leases: Counter[Lane] = field(default_factory=Counter)
    restarts: int = 0
    exits: int = 0
    revocations: int = 0
    refused: int = 0
    limited: Counter[str] = field(default_factory=Counter)
    slack_faults: Counter[str] = field(default_factory=Counter)
    model_faults: int = 0
    seconds: float = 0


async def run(plan: Plan) -> tuple[Damage, Findings]:
    began, url = time.monotonic(), plan.postgres.url if plan.postgres else f"sqlite:///{plan.folder}/moot.db"
    async with AsyncExitStack() as stack:
        database = Database(url)
        stack.callback(database.close)
        migrate(database.engine)
        claude = stack.enter_context(FlakyClaude(plan.seed))
        slack = await stack.enter_async_context(FlakySlack(plan.seed))
        parties = [Party(number, plan.seed, slack) for number in range(1, plan.debates + 1)]
        shared = _environment(url, plan.folder) | claude.env
        own = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN, "SLACK_API_URL": slack.api_url}
        own |= {"MOOT_MODEL_SLOTS": "1"} if plan.workers else {}  # Or it would leave the workers nothing.
        bot = Supervised("run", Launch("run", shared | own, plan.folder, plan.sabotaged))
        working = Launch("worker", shared, plan.folder, plan.sabotaged)
        workers = [Supervised(f"worker{number}", working) for number in range(plan.workers)]
        traces: list[str] = []
        async with AsyncExitStack() as processes:
            for each in (bot, *workers):
                await processes.enter_async_context(each)
            killer = _Killer(plan, database, slack, parties, bot, workers)
            async with asyncio.TaskGroup() as group:
                killing = group.create_task(killer.run())
                debating = group.create_task(_debate(parties, database, traces))
                await _watch(debating, slack)
                killing.cancel()
                debating.cancel()
        findings = await database.read(lambda session: audit(session, slack, parties))
    findings.traces = traces + traces_in_files(plan.folder, parties)
    damage = killer.damage
    damage.exits = sum(each.exits for each in (bot, *workers))
    damage.slack_faults, damage.model_faults = slack.met, claude.met
    damage.refused = sum(code == "token_revoked" for _, code in slack.refusals)
    damage.limited = slack.limited
    damage.seconds = time.monotonic() - began
    return damage, findings


class _Killer:
    """Kills are spaced by the posts that Moot makes, not by time, so each one meets work on any machine."""

    def __init__(
        self,
        plan: Plan,
        database: Database,
        slack: FlakySlack,
        parties: list[Party],
        bot: Supervised,
        workers: list[Supervised],
    ) -> None:
        self.damage = Damage()
        self._plan, self._database, self._bot, self._workers = plan, database, bot, workers
        self._random = random.Random(f"{plan.seed}/kills")
        self._slack, self._parties, self._posts = slack, parties, 0
        self._awaited: tuple[int, bool, asyncio.Future[str | None]] | None = None
        slack.on_post = self._posted

    async def run(self) -> None:
        plan = self._plan
        later = self._random.sample(range(2, plan.debates * _POSTS_A_DEBATE), plan.kills)
        moments = [1, *sorted(later)][: plan.kills]
        for number, moment in enumerate(moments):
            turn = number % (3 if self._workers else 2)
            if name := await self._post(moment, kill=turn == 0):
                self.damage.mid_post += 1
            while not name:
                await asyncio.sleep(self._random.uniform(0, 0.2))
                name = (await self._busy_worker() if turn == 2 else self._bot).kill()
            if name.startswith("run"):
                self._remark_meanwhile()
            await self._count(name)
            if plan.postgres and number == plan.kills // 2:
                await self._post(0, kill=False)
                await asyncio.to_thread(_restart, plan.postgres)
                self.damage.restarts += 1
            if number in (plan.kills // 3, 2 * plan.kills // 3):
                await self._revoke(kill=number > plan.kills // 3)

    def _remark_meanwhile(self) -> None:
        """People reply while Moot is down, so it gets no event and must read the threads back."""
        talking = [party for party in self._parties if party.may_remark()]
        for party in random.sample(talking, min(len(talking), _REMARKS_A_KILL)):
            party.remark(Kind.UNHEARD)

    async def _revoke(self, *, kill: bool) -> None:
        """Refuse the token for a while. With `kill`, Moot must also start again meanwhile, and cannot."""
        await self._post(0, kill=False)
        self._slack.revoked = True
        await asyncio.sleep(self._plan.revoked_seconds / 2)
        if kill:
            self._bot.kill()
        await asyncio.sleep(self._plan.revoked_seconds / 2)
        self._slack.revoked = False
        self.damage.revocations += 1

    async def _post(self, number: int, *, kill: bool) -> str | None:
        """Wait for that post, or else the next. With `kill`, its sender dies before Slack answers."""
        self._awaited = number, kill, asyncio.get_running_loop().create_future()
        return await self._awaited[2]

    def _posted(self) -> None:
        self._posts += 1
        if self._awaited:
            number, kill, made = self._awaited
            if self._posts >= number and not made.done():
                made.set_result(self._bot.kill() if kill else None)

    async def _busy_worker(self) -> Supervised:
        """A worker that holds a lease, or if none does, `moot run`."""
        owners = {owner for owner, _ in await self._database.read(_leases)}
        return self._random.choice([each for each in self._workers if each.name in owners] or [self._bot])

    async def _count(self, name: str) -> None:
        self.damage.kills["run" if name.startswith("run") else "worker"] += 1
        held = [lane for owner, lane in await self._database.read(_leases) if owner == name]
        self.damage.mid_lease += bool(held)
        self.damage.leases.update(held)


async def _debate(parties: list[Party], database: Database, traces: list[str]) -> None:
    room = asyncio.Semaphore(AT_ONCE)

    async def hold(party: Party) -> None:
        async with room:
            await party.debate()
            if party.secret:
                traces.extend(await database.read(lambda session: traces_in_tables(session, party)))
            await party.decide()

    await asyncio.gather(*map(hold, parties))
    outbox = Beat([Platform.SLACK], [Lane.OUTBOX])
    while await database.read(lambda session: tasks.any_due(session, outbox, None)):  # noqa: ASYNC110
        await asyncio.sleep(0.2)


async def _watch(debating: asyncio.Task[None], slack: FlakySlack) -> None:
    """Wait for the debates, for as long as there are new posts."""
    posts = -1
    while not debating.done() and posts < len(slack.messages):
        posts = len(slack.messages)
        await asyncio.wait([debating], timeout=_STALL_SECONDS)


def _restart(postgres: Server) -> None:
    postgres.stop()
    time.sleep(OUTAGE_SECONDS)
    postgres.start()


def _leases(session: Session) -> list[tuple[str | None, Lane]]:
    held = select(TaskRow.owner, TaskRow.lane).where(col(TaskRow.owner).is_not(None))
    return list(session.exec(held.where(col(TaskRow.state) == TaskState.PENDING)))


def _environment(url: str, folder: Path) -> dict[str, str]:
    """Nothing is inherited but the path, so no credential or proxy of this machine's is used."""
    return {
        "PATH": os.environ.get("PATH", ""),
        "HOME": str(folder),
        "MOOT_DATABASE_URL": url,
        "MOOT_STARTS_PER_HOUR": "0",
        "MOOT_DAILY_DOLLARS": "0",
        "MOOT_WEB": "off",
        "MOOT_EMBEDDING_MODEL": "none",
        "MOOT_CROSS_SECONDS": "1",
    }
