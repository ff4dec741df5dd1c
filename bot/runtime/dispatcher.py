"""The one way in for a command: fetch what needs the network, then run one transaction."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from sqlmodel import Session

from bot.commands.catalog.admin import LoadPersonas
from bot.commands.catalog.buttons import ChangeParticipants
from bot.commands.catalog.debating import AddEvidence, Argue, Decide, Start
from bot.commands.catalog.outside_agents import PlayTurn
from bot.commands.grammar import Command, Upload, parameters
from bot.commands.parser import parse
from bot.commands.words import Word, split_pair
from bot.operations import dispatch
from bot.operations.records import precedents
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call
from bot.operations.workspace import settings
from bot.results.base import Result
from bot.rules.arguing.evidence import Document, Reading, check_count
from bot.rules.identity import Actor, person_named
from bot.rules.ids import names_a_record
from bot.rules.refusal import Refusal
from bot.rules.topic.personas import Manifest
from bot.runtime.context import Context
from bot.runtime.worker.recount import recount

T = TypeVar("T")

_WORDS_BEFORE_TEXT = 3
_MOST_NAMED = 20


class Dispatcher:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def dispatch(self, actor: Actor, command: Command, event: str | None = None) -> Result:
        """Carry out a command, or raise a `Refusal`. An `event` id that has been seen before does nothing."""
        fetched = {
            "unread_votes": await self._recount_fails(actor, command),
            "reading": await self._read_sources(actor, command),
            "manifest": await self._read_manifest(command),
            "people": await self._look_up(actor, command),
        }
        return await self.transact(
            actor, lambda call: dispatch.run(call, command, event), write=dispatch.writes(command), **fetched
        )

    async def parse(
        self, actor: Actor, words: Sequence[Word], *, argv: bool = False, **extra: Any
    ) -> Command:
        first = [word.text for word in words[:_WORDS_BEFORE_TEXT] if not word.quoted]
        aliases = (
            await self.transact(actor, lambda call: gate.aliases_among(call, first)) if first[1:] else set()
        )
        return parse(words, aliases, argv=argv, **extra)

    async def transact(
        self, actor: Actor, work: Callable[[Call], T], *, write: bool = False, **fetched: Any
    ) -> T:
        context = self._context

        def transaction(session: Session) -> T:
            return work(Call(session, actor, context.clock.now(), context.house, **fetched))

        return await (context.database.write if write else context.database.read)(transaction)

    async def _recount_fails(self, actor: Actor, command: Command) -> bool:
        """The record must count votes that were cast while Moot was away."""
        if not isinstance(command, Decide):
            return False
        topic = await self.transact(actor, lambda call: gate.read_topic(call, command).row.id)
        return await recount(self._context, topic) is not None

    async def _read_sources(self, actor: Actor, command: Command) -> Reading:
        if not isinstance(command, Start | AddEvidence | Argue | PlayTurn):
            return Reading()
        typed = (command.source,) if isinstance(command, AddEvidence) else command.evidence
        sources: list[Upload | str] = [*command.uploads, *filter(None, typed)]
        check_count(len(sources))
        if not sources:
            return Reading()

        hosts, documents = await self.transact(actor, lambda call: _before_reading(call, command, typed))
        unread = []
        for source in (source for source in sources if not names_a_record(source)):
            try:
                documents.append(await self._context.sources.read(source, allowed_hosts=hosts))
            except Refusal as refusal:
                unread.append(refusal.message)
        return Reading(tuple(documents), tuple(unread))

    async def _read_manifest(self, command: Command) -> Manifest | None:
        if not (isinstance(command, LoadPersonas) and command.uploads):
            return None
        if len(command.uploads) > 1:
            raise Refusal("bad_value", "Attach one manifest at a time.")
        return await self._context.sources.personas(command.uploads[0])

    async def _look_up(self, actor: Actor, command: Command) -> dict[str, Actor | None]:
        platform = actor.workspace.platform
        named = {person.key: person for typed in _whos(command) if (person := person_named(typed, platform))}
        if len(named) > _MOST_NAMED:
            raise Refusal("bad_value", f"A command can name at most {_MOST_NAMED} people.")
        if named and platform not in self._context.chats:
            message = (
                "People cannot be looked up from here. Name a role, or leave a seat open for them to take."
            )
            raise Refusal("unknown_person", message)
        return {key: await self._context.chats[platform].actor(actor.workspace, key) for key in named}


def _before_reading(
    call: Call, command: Start | AddEvidence | Argue | PlayTurn, typed: Sequence[str]
) -> tuple[list[str], list[Document]]:
    """The private hosts that links may lead to, and the records named. Nothing is fetched for a stranger."""
    if isinstance(command, Start):
        debate, sealed = None, command.sealed
    else:
        scope = gate.read_topic(call, command)
        gate.participant(call, scope)
        debate, sealed = scope.debate, scope.debate.sealed
    records = [precedents.named(call, key, debate, sealed=sealed) for key in typed if names_a_record(key)]
    return settings.policy_here(call).private_hosts, records


def _whos(command: Command) -> Iterator[str]:
    """Every value of the command that may stand for a person."""
    for parameter in parameters(type(command)):
        if parameter.arg.person:
            value = getattr(command, parameter.name)
            yield from value if parameter.repeatable else [value]
    pairs = (
        command.side
        if isinstance(command, Start)
        else command.seat
        if isinstance(command, ChangeParticipants)
        else ()
    )
    yield from (split_pair(pair)[1] for pair in pairs)
