"""The way in for outside agents. The token is checked at every call, so revoking one takes effect at once."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from bot.commands.catalog.outside_agents import ClaimTrigger
from bot.commands.catalog.records import AskRecords, ShowRecord
from bot.commands.grammar import Command
from bot.operations.outside_agents import triggers
from bot.operations.transaction import topic_keys
from bot.operations.workspace import agent_tokens
from bot.ports.chat import ChatError
from bot.results.answers import Answered
from bot.results.base import Result
from bot.results.debates import Done, Repeated
from bot.results.outside_agents import Claimed, Receipt
from bot.rules.identity import Actor
from bot.rules.outside_agents import Tag, check_tag
from bot.rules.platforms import UNHOSTED
from bot.rules.topic.debate import VOTE_PHASES
from bot.runtime.context import Context
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.worker.loop import Worker
from bot.runtime.worker.scheduler import TICK_SECONDS
from storage.tasks import Beat
from storage.vocabulary import Lane, Phase

log = logging.getLogger(__name__)

PUBLIC_SECONDS = 60

_LOOK_SECONDS = 0.5  # SQLite cannot tell of another process's commit.
_PEOPLES_PHASES = {*VOTE_PHASES, Phase.DECISION, Phase.CLOSED}


class AgentEntry:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._dispatcher = Dispatcher(context)

    async def admit(self, token: str) -> Actor:
        return await self._context.database.read(lambda session: agent_tokens.authenticate(session, token))

    async def run(
        self, token: str, command: Command, *, tag: Tag = Tag.DEBATE, request: str = "", wait: float = 0
    ) -> Result:
        """Carry out a command, once for each `request`. A claim may `wait` seconds for a trigger."""
        actor = await self.admit(token)
        check_tag(tag)
        if isinstance(command, ClaimTrigger):
            return await self._claim(token, command, wait)
        if isinstance(command, AskRecords | ShowRecord):
            return await self._read_log(actor, command)
        result = await self._dispatcher.dispatch(
            actor, command, request and f"{actor.identity.key}/{request}"
        )
        if isinstance(result, Repeated):
            result = Done("That request has taken effect already, so nothing more was done.")
        return Receipt(result, self._context.clock.now()) if isinstance(result, Done) else result

    async def _read_log(self, agent: Actor, command: Command) -> Result:
        reader, whole = await self._dispatcher.transact(agent, agent_tokens.as_reader)
        result = await self._dispatcher.dispatch(reader, command)
        return replace(result, channels_unknown=not whole) if isinstance(result, Answered) else result

    async def _claim(self, token: str, command: ClaimTrigger, wait: float) -> Result:
        """Claim a trigger, waiting up to `wait` seconds. It polls by reading, so it takes no write lock."""
        clock, woken = asyncio.get_running_loop().time, asyncio.Event()
        end, listeners = clock() + wait, self._context.database.on_new_work
        listeners.append(woken.set)
        try:
            while True:
                woken.clear()
                actor = await self.admit(token)
                found = await self._dispatcher.transact(actor, lambda call: triggers.look(call, command))
                if found.task and isinstance(
                    taken := await self._dispatcher.dispatch(actor, command), Claimed
                ):
                    found = taken
                over = found.topic and found.topic.debate.phase in _PEOPLES_PHASES
                if found.task or over or clock() >= end:
                    return found
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), min(_LOOK_SECONDS, end - clock()))
        finally:
            listeners.remove(woken.set)


async def note_public_channels(context: Context) -> None:
    """Ask the platforms which channels are public, for the tokens that may read their records."""
    for token, workspace, sponsor in await context.database.read(agent_tokens.readers):
        chat = context.chats.get(workspace.platform)
        served = chat.workspaces() if chat else ()
        if chat is None or (served is not None and workspace.key not in served):
            continue
        try:
            actor = await chat.actor(workspace, sponsor)
        except ChatError as error:
            log.warning("The public channels of %s could not be listed: %s", workspace.key, error)
            continue
        if actor:
            note = partial(agent_tokens.note_public, token=token, channels=actor.public or ())
            await context.database.write(partial(note, now=context.clock.now()))


@asynccontextmanager
async def tending_local_topics(context: Context) -> AsyncIterator[None]:
    """Run the jobs and deadlines of the terminal's topics in which an agent sits, while the block lasts.

    No bot serves that workspace. Its other topics are left to whoever is watching them, and all posts
    to the next terminal that follows the topic.
    """
    tending = asyncio.create_task(_tend(context))
    try:
        yield
    finally:
        tending.cancel()
        await asyncio.wait([tending])


async def _tend(context: Context) -> None:
    workers: dict[int, Worker] = {}
    try:
        while True:
            try:
                wanted = await context.database.read(lambda s: topic_keys.with_agents(s, UNHOSTED))
                for key in wanted - workers.keys():
                    workers[key] = Worker(context, Beat(UNHOSTED, [Lane.JOB, Lane.DEADLINE], key))
                    workers[key].start()
                for key in list(workers):
                    await (workers[key].tick() if key in wanted else workers.pop(key).stop())
            except Exception:
                log.exception("The terminal's debates could not be tended; the next tick tries again")
            await asyncio.sleep(TICK_SECONDS)
    finally:
        for worker in workers.values():
            await worker.stop()
