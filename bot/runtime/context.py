"""What every part of the runtime shares."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import TypeVar

from bot.operations.transaction import ungated
from bot.operations.transaction.call import Call, House
from bot.operations.transaction.scope import Scope
from bot.ports.chat import Chat
from bot.ports.clock import Clock
from bot.ports.exporter import Exporter
from bot.ports.models import Model, SmallModel
from bot.ports.sources import Sources
from bot.rules.identity import Actor, ChannelsWanted
from bot.rules.topic.policy import Policy
from bot.runtime.meaning_search import MeaningSearch
from storage.database import Database
from storage.vocabulary import Platform

T = TypeVar("T")

LoadModel = Callable[[], Awaitable[Model | SmallModel]]
"""Gives a model, starting it on first use."""


@dataclass(frozen=True)
class Context:
    """The ports, and the operator's settings.

    Attributes:
        side_model: Frames, argues and reviews.
        judge_model: Rules.
        small_model: `side_model` is the embedded one. Loading it to find that out could take minutes.
        model_retries: The waits before each new try at a model that is down. After the last, it is escalated.
        meaning_search: Without it, records are found only by their words.
        up_to_date: The platforms on which this process has read every open thread since it last connected,
            and so hears each reply as it is written.
    """

    database: Database
    clock: Clock
    sources: Sources
    exporter: Exporter
    side_model: LoadModel | None
    judge_model: LoadModel | None
    policy: Policy = field(default_factory=Policy)
    chats: dict[Platform, Chat] = field(default_factory=dict)
    model_retries: tuple[timedelta, ...] = (timedelta(seconds=10), timedelta(seconds=60))
    meaning_search: MeaningSearch | None = None
    small_model: bool = False
    up_to_date: set[Platform] = field(default_factory=set)

    @property
    def house(self) -> House:
        limited = frozenset(platform for platform, chat in self.chats.items() if not chat.hears_replies())
        return House(
            self.policy, self.side_model is not None, self.judge_model is not None, limited, self.small_model
        )

    def workspaces(self) -> frozenset[str] | None:
        """The keys of the workspaces that this process has tokens for, or None if it is tied to none."""
        reached = [keys for chat in self.chats.values() if (keys := chat.workspaces()) is not None]
        return frozenset().union(*reached) if reached else None

    async def transact(self, actor: Actor, work: Callable[[Call], T], *, write: bool = False) -> T:
        """Run `work` in one transaction as `actor`, who reaches topics only through the gate."""
        run = self.database.write if write else self.database.read
        try:
            return await run(lambda session: work(Call(session, actor, self.clock.now(), self.house)))
        except ChannelsWanted:
            if not actor.only_here:
                raise
        found = await self.chats[actor.workspace.platform].actor(actor.workspace, actor.identity.key)
        known = replace(actor, member_of=found.member_of if found else frozenset(), only_here=False)
        return await self.transact(known, work, write=write)

    async def read(self, topic: int, work: Callable[[Scope], T]) -> T:
        """Read a topic for background work, with no access check."""
        return await self.database.read(
            lambda s: work(ungated.system_scope(s, topic, self.clock.now(), lock=False))
        )

    async def write(self, topic: int, work: Callable[[Scope], T]) -> T:
        """Lock and change a topic for background work, with no access check."""
        return await self.database.write(
            lambda s: work(ungated.system_scope(s, topic, self.clock.now(), lock=True))
        )
