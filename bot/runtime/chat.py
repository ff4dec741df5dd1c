"""What a chat adapter calls. Typed text, buttons and forms all end in one dispatch."""

import asyncio
import logging
from collections.abc import Awaitable, Mapping, Sequence
from datetime import datetime
from enum import Enum, auto
from functools import partial
from typing import Any

from bot.cards.rendering import reply_card
from bot.cards.replies import refusal_card
from bot.commands import meanings
from bot.commands.button_ids import decode
from bot.commands.catalog.buttons import Home, OpenForm, SendForm, TakeOffer
from bot.commands.catalog.debating import Argue, Decide, End, Help, ListTopics, Start, Vote
from bot.commands.catalog.records import AddRecord, AskRecords
from bot.commands.grammar import COMMANDS, Command, Upload, build
from bot.commands.parser import from_chat, identify, with_flags
from bot.commands.words import Word, as_typed
from bot.operations.deciding import votes
from bot.operations.transaction import gate, topic_keys
from bot.ports.chat import ChatError, Posted, Reaction
from bot.results.answers import Answered
from bot.results.debates import WorkQueue
from bot.results.records import RecordShown
from bot.rules.arguing.turns import Doubtful
from bot.rules.identity import Actor, Workspace
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.values import clean
from bot.runtime import answers, misquotes
from bot.runtime.context import Context
from bot.runtime.conversations import Asked, Meanwhile, make_draft
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.failures import moot_failed, platform_failed
from bot.runtime.files import files_of
from bot.runtime.forms import Forms
from bot.runtime.listening import Listener
from bot.runtime.offers import Offers
from bot.runtime.reply import Reply
from bot.runtime.worker.recount import catch_up
from storage.vocabulary import Platform

log = logging.getLogger(__name__)

_LONG_LINE_CHARS = 4_000  # Cutting more into words would hold up the loop that answers everybody else.


class Via(Enum):
    SLASH = auto()
    DM = auto()
    MENTION = auto()


class ChatEntry:
    """One platform's way in. No method raises: a failure is a reply.

    Args:
        context: The runtime.
        page: How many blanks fit in one of the platform's forms. Longer forms come in pages.
    """

    def __init__(self, context: Context, page: int = 100) -> None:
        self._context = context
        self.listener = Listener(context)
        self._dispatcher = Dispatcher(context)
        self._forms = Forms(self._dispatcher, self._run, page)
        self._offers = Offers(self._dispatcher)
        self._catching_up: asyncio.Task[None] | None = None

    async def typed(
        self,
        actor: Actor,
        line: str,
        *,
        event: str,
        via: Via = Via.SLASH,
        uploads: Sequence[Upload] = (),
        meanwhile: Meanwhile | None = None,
    ) -> Reply:
        """Text after `/debate`, in the DM, or after a mention. People in it are written `<@id|name>`."""
        return await _guarded(self._typed(actor, line, event, via, uploads, meanwhile))

    async def filled(
        self, actor: Actor, words: str, values: Mapping[str, Any], *, event: str, flags: str = ""
    ) -> Reply:
        """A command whose parameters the platform has collected, by their names. `flags` were typed."""

        async def run() -> Reply:
            return await self._run_if_sure(actor, with_flags(COMMANDS[words], values, clean(flags)), event)

        return await _guarded(run())

    async def press(self, actor: Actor, action: str, *, event: str) -> Reply:
        async def run() -> Reply:
            command = build(*decode(action))
            if isinstance(command, SendForm):
                return await self._forms.submit(actor, command, {}, event, ())
            if isinstance(command, TakeOffer):
                return await self._offers.take(actor, command, partial(self._run_if_sure, event=event))
            return await self._run_or_offer_to_defer(actor, command, event)

        return await _guarded(run())

    async def submit(
        self,
        actor: Actor,
        action: str,
        values: Mapping[str, str],
        *,
        event: str,
        uploads: Sequence[Upload] = (),
    ) -> Reply:
        """A form's values by blank name, "" for those left empty. If it is refused, they are kept."""

        async def run() -> Reply:
            return await self._forms.submit(
                actor, OpenForm.model_validate(decode(action)[1]), values, event, uploads
            )

        return await _guarded(run())

    async def draft(
        self, actor: Actor, asked: Asked, *, event: str, meanwhile: Meanwhile | None = None
    ) -> Reply:
        """A private draft of the decision in the actor's thread, or else in the chosen message."""
        return await _guarded(make_draft(self._context, actor, asked, event, meanwhile))

    async def home(self, actor: Actor) -> Reply:
        return await _guarded(self._run(actor, Home(), None))

    async def topics(self, actor: Actor) -> list[Debate]:
        """The open debates that the actor may see, for suggesting values as they type."""
        result = await self._dispatcher.dispatch(actor, ListTopics())
        return [queued.debate for queued in result.topics] if isinstance(result, WorkQueue) else []

    async def react(
        self,
        workspace: Workspace | None,
        posted: Posted,
        reaction: Reaction,
        *,
        added: bool,
        at: datetime | None = None,
    ) -> bool:
        """Note a reaction on any message, and return whether it is a vote. `at` is the platform's time."""
        context = self._context
        topic = await context.database.read(lambda session: topic_keys.of_post(session, workspace, posted))
        if topic is None:
            return False
        return await context.write(topic, lambda scope: votes.react(scope, posted, reaction, at, added=added))

    async def connected(self, platform: Platform) -> None:
        """Catch up on what was missed, after every connection. It can take long: let nothing wait for it."""
        self.stop_catching_up()
        task = self._catching_up = asyncio.create_task(catch_up(self._context, platform))
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()

    def stop_catching_up(self) -> None:
        if self._catching_up:
            self._catching_up.cancel()

    async def workspaces_of(self, platform: Platform, person: str) -> list[Workspace]:
        """The workspaces that a DM may be about, the likeliest first."""
        return await self._context.database.read(
            lambda session: topic_keys.workspaces_of(session, platform, person)
        )

    async def _typed(
        self,
        actor: Actor,
        line: str,
        event: str,
        via: Via,
        uploads: Sequence[Upload],
        meanwhile: Meanwhile | None,
    ) -> Reply:
        if len(line) > _LONG_LINE_CHARS:
            words = await asyncio.to_thread(from_chat, clean(line))
        else:
            words = from_chat(clean(line))
        named = identify(words)
        if via is Via.MENTION and named and named.confidential:
            warning = "Everybody can read a mention, so that was not sent. Delete it; use the button or a DM."
            raise Refusal("not_private", warning, hint=f"help {named.words}")
        if not words and uploads:
            words = [Word("evidence", "evidence")]
        if not words:
            return await self._run(actor, OpenForm(name="start") if via is Via.SLASH else Help(), event)
        if named is AddRecord and len(words) == len(named.words.split()):
            return await self._run(actor, OpenForm(name="record"), event)
        topic = await self._dispatcher.transact(actor, gate.in_this_thread) if actor.thread else ""
        typed = meanings.Line(words, topic, in_dm=actor.channel is None)
        if meanings.asks_the_log(typed) and not uploads:
            answered = await self._run(
                actor, build(AskRecords, {"question": as_typed(words)}), event, guessed=True
            )
            return await self.listener.in_dm(actor, line, answered) if via is Via.DM else answered
        if via is Via.MENTION and actor.thread and meanings.is_about_the_thread(typed):
            asked = Asked(as_typed(words), question=meanings.own_question(typed))
            return await make_draft(self._context, actor, asked, event, meanwhile)
        try:
            command = await self._dispatcher.parse(actor, words, uploads=tuple(uploads))
        except Refusal as refusal:
            if not (likely := meanings.of_mistake(typed, refusal)):
                raise
            offered = await self._offers.make(actor, refusal, likely, had_files=bool(uploads))
            return await self.listener.in_dm(actor, line, offered) if via is Via.DM else offered
        if via is Via.MENTION and isinstance(command, Vote):
            command = command.model_copy(update={"aloud": True})
        if via is Via.MENTION and isinstance(command, Start) and command.sealed:
            raise Refusal(
                "not_private", "Everybody can read a mention, so nothing was started. Delete it; use a DM."
            )
        if doubt := meanings.doubt(typed, command, slashed=via is Via.SLASH):
            offered = await self._offers.make(actor, *doubt, had_files=bool(uploads))
            return await self.listener.in_dm(actor, line, offered) if via is Via.DM else offered
        return await self._run_if_sure(actor, command, event)

    async def _run_if_sure(self, actor: Actor, command: Command, event: str) -> Reply:
        """Ask first if a command that cannot be undone would have to guess its topic."""
        if isinstance(command, AddRecord):
            return await self._record_or_offer_to_everyone(actor, command, event)
        if not isinstance(command, Decide | End):
            return await self._run(actor, command, event)
        if not command.topic and not await self._dispatcher.transact(actor, gate.in_this_thread):
            try:
                guessed = await self._dispatcher.transact(
                    actor, lambda c: gate.prepare_change(c, command).debate
                )
            except Refusal as refusal:
                return await self._offers.make(actor, refusal, meanings.as_new_record(command))
            if doubt := meanings.before_closing(command, guessed):
                return await self._offers.make(actor, *doubt)
        return await self._run_or_offer_to_defer(actor, command, event)

    async def _record_or_offer_to_everyone(self, actor: Actor, command: AddRecord, event: str) -> Reply:
        try:
            return await self._run(actor, command, event)
        except Refusal as refusal:
            if refusal.field != "everyone":
                raise
            for_everyone = command.model_copy(update={"everyone": True})
            return await self._offers.make(actor, refusal, {meanings.FOR_EVERYONE: for_everyone})

    async def _run_or_offer_to_defer(self, actor: Actor, command: Command, event: str) -> Reply:
        try:
            return await self._run(actor, command, event)
        except Refusal as refusal:
            if refusal.field != "defer" or "defer" not in type(command).model_fields:
                raise
            deferring = command.model_copy(update={"defer": True})
            return await self._offers.make(actor, refusal, {"Defer them and go on": deferring})

    async def _run(
        self, actor: Actor, command: Command, event: str | None, *, guessed: bool = False
    ) -> Reply:
        """`guessed` means that the line named no command, and may have been meant to start a debate."""
        if isinstance(command, OpenForm):
            return await self._forms.open(actor, command)
        if isinstance(command, Argue):
            return await self._argue(actor, command, event)
        result = await self._dispatcher.dispatch(actor, command, event)
        files = await files_of(self._context.exporter, result)
        card = reply_card(result)
        if isinstance(result, Answered) and card:
            card = await answers.with_offers(card, self._offers, actor, result, anyway=guessed)
        if isinstance(result, RecordShown) and card:
            card = await answers.with_share(card, self._context, self._offers, actor, result.record.id)
        return Reply(card and card.with_files(files))

    async def _argue(self, actor: Actor, command: Argue, event: str | None) -> Reply:
        careful = command.model_copy(update={"warn_first": True})
        try:
            return Reply(reply_card(await self._dispatcher.dispatch(actor, careful, event)))
        except Doubtful as doubt:
            return await misquotes.warn(self._context, self._offers, actor, command, doubt)


async def _guarded(replying: Awaitable[Reply]) -> Reply:
    try:
        return await replying
    except Refusal as error:
        refusal = error
    except ChatError as error:
        refusal = platform_failed(error)
    except Exception:
        log.exception("A command failed")
        refusal = moot_failed()
    return Reply(refusal_card(refusal), refusal=refusal)
