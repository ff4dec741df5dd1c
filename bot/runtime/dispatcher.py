"""The one way in for a command: fetch what needs the network, then run one transaction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from bot.commands.grammar import Command
from bot.commands.parser import parse
from bot.commands.words import Word
from bot.operations import dispatch
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call
from bot.results.admin import Forgetting
from bot.results.base import Refused, Result
from bot.rules.identity import Actor
from bot.runtime.context import Context
from bot.runtime.fetching import FETCHERS, find_meaning, look_up_people
from bot.runtime.worker.erasure import finish_forgetting

T = TypeVar("T")

_WORDS_BEFORE_TEXT = 3


class Dispatcher:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def dispatch(self, actor: Actor, command: Command, event: str | None = None) -> Result:
        """Carry out a command, or raise a `Refusal`. An `event` id that has been seen before does nothing."""
        fetched = [await FETCHERS[need](self._context, actor, command) for need in command.fetches]
        people = await look_up_people(self._context, actor, command)
        meaning = await find_meaning(self._context, actor, command)

        def run(call: Call) -> Result:
            return dispatch.run(replace(call, people=people, meaning=meaning), command, event, fetched)

        result = await self._context.transact(actor, run, write=dispatch.writes(command))
        if isinstance(result, Refused):
            raise result.refusal
        if isinstance(result, Forgetting):
            return await finish_forgetting(self._context, result)
        return result

    async def parse(
        self, actor: Actor, words: Sequence[Word], *, argv: bool = False, **extra: Any
    ) -> Command:
        first = [word.text for word in words[:_WORDS_BEFORE_TEXT] if not word.quoted]
        aliases = (
            await self.transact(actor, lambda call: gate.aliases_among(call, first)) if first[1:] else set()
        )
        return parse(words, aliases, argv=argv, **extra)

    async def transact(self, actor: Actor, work: Callable[[Call], T], *, write: bool = False) -> T:
        """Run work that is no command, such as an import, in one transaction as `actor`."""
        return await self._context.transact(actor, work, write=write)
