"""What a chat adapter calls. Typed text, buttons and forms all end in one dispatch."""

import asyncio
import logging
from collections.abc import Awaitable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from bot.cards.replies import refusal_card
from bot.commands.button_ids import decode
from bot.commands.catalog.buttons import Home, OpenForm, SendForm, TakeOffer
from bot.commands.catalog.debating import ListTopics
from bot.commands.grammar import COMMANDS, Upload, build
from bot.commands.parser import with_flags
from bot.operations.deciding import votes
from bot.operations.transaction import topic_keys
from bot.ports.chat import ChatError, Posted, Reaction
from bot.results.debates import WorkQueue
from bot.rules.identity import Actor, Workspace
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.values import clean
from bot.runtime.chat_commands import ChatCommands
from bot.runtime.chat_lines import ChatLines, Message, Via
from bot.runtime.context import Context
from bot.runtime.conversations import Asked, Meanwhile, make_draft
from bot.runtime.failures import moot_failed, platform_failed
from bot.runtime.listening import Listener
from bot.runtime.reply import Reply
from bot.runtime.worker.recount import catch_up
from storage.vocabulary import Platform

log = logging.getLogger(__name__)


class ChatEntry:
    """One platform's way in. No method raises: a failure is a reply.

    Args:
        context: The runtime.
        page: How many blanks fit in one of the platform's forms. Longer forms come in pages.
    """

    def __init__(self, context: Context, page: int = 100) -> None:
        self._context = context
        self.listener = Listener(context)
        self._commands = ChatCommands(context, page)
        self._lines = ChatLines(context, self._commands, self.listener)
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
        return await _guarded(self._lines.answer(actor, Message(line, event, via, uploads, meanwhile)))

    async def filled(
        self, actor: Actor, words: str, values: Mapping[str, Any], *, event: str, flags: str = ""
    ) -> Reply:
        """A command whose parameters the platform has collected, by their names. `flags` were typed."""

        async def run() -> Reply:
            return await self._commands.run_if_sure(
                actor, with_flags(COMMANDS[words], values, clean(flags)), event
            )

        return await _guarded(run())

    async def press(self, actor: Actor, action: str, *, event: str) -> Reply:
        async def run() -> Reply:
            command = build(*decode(action))
            if isinstance(command, SendForm):
                return await self._commands.forms.submit(actor, command, {}, event, ())
            if isinstance(command, TakeOffer):
                return await self._commands.offers.take(
                    actor, command, partial(self._commands.run_if_sure, event=event)
                )
            return await self._commands.run_pressed(actor, command, event)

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
            return await self._commands.forms.submit(
                actor, OpenForm.model_validate(decode(action)[1]), values, event, uploads
            )

        return await _guarded(run())

    async def draft(
        self, actor: Actor, asked: Asked, *, event: str, meanwhile: Meanwhile | None = None
    ) -> Reply:
        """A private draft of the decision in the actor's thread, or else in the chosen message."""
        return await _guarded(make_draft(self._context, actor, asked, event, meanwhile))

    async def home(self, actor: Actor) -> Reply:
        return await _guarded(self._commands.run(actor, Home(), None))

    async def topics(self, actor: Actor) -> list[Debate]:
        """The open debates that the actor may see, for suggesting values as they type."""
        result = await self._commands.dispatcher.dispatch(actor, ListTopics())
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
