"""What to do with a line typed in chat: a command, a question for the log, or plain words."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from bot.commands import meanings
from bot.commands.catalog.buttons import OpenForm
from bot.commands.catalog.debating import Help, Start, Vote
from bot.commands.catalog.records import AddRecord, AskRecords
from bot.commands.grammar import Command, Upload, build
from bot.commands.parser import from_chat, identify
from bot.commands.words import Word, as_typed
from bot.operations.transaction import gate
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.rules.values import clean
from bot.runtime.chat_commands import ChatCommands
from bot.runtime.context import Context
from bot.runtime.conversations import Asked, Meanwhile, make_draft
from bot.runtime.listening import Listener
from bot.runtime.reply import Reply

_LONG_LINE_CHARS = 4_000  # Cutting more into words would hold up the loop that answers everybody else.


class Via(Enum):
    SLASH = auto()
    DM = auto()
    MENTION = auto()


@dataclass(frozen=True)
class Message:
    """A line as it arrived. `meanwhile` is shown if the answer takes long."""

    text: str
    event: str
    via: Via
    uploads: Sequence[Upload]
    meanwhile: Meanwhile | None


class ChatLines:
    def __init__(self, context: Context, commands: ChatCommands, listener: Listener) -> None:
        self._context = context
        self._commands = commands
        self._listener = listener

    async def answer(self, actor: Actor, message: Message) -> Reply:
        commands, words = self._commands, await _words(message)
        if form := _bare(words, message.via):
            return await commands.run(actor, form, message.event)
        topic = await commands.dispatcher.transact(actor, gate.in_this_thread) if actor.thread else ""
        line = meanings.Line(words, topic, in_dm=actor.channel is None)
        if meanings.asks_the_log(line) and not message.uploads:
            asking = build(AskRecords, {"question": as_typed(words)})
            return await self._plain(
                actor, message, await commands.run(actor, asking, message.event, guessed=True)
            )
        if message.via is Via.MENTION and actor.thread and meanings.is_about_the_thread(line):
            asked = Asked(as_typed(words), question=meanings.own_question(line))
            return await make_draft(self._context, actor, asked, message.event, message.meanwhile)
        try:
            command = await commands.dispatcher.parse(actor, words, uploads=tuple(message.uploads))
        except Refusal as refusal:
            if not (likely := meanings.of_mistake(line, refusal)):
                raise
            return await self._offer(actor, message, (refusal, likely))
        if message.via is Via.MENTION:
            command = _in_public(command)
        if doubt := meanings.doubt(line, command, slashed=message.via is Via.SLASH):
            return await self._offer(actor, message, doubt)
        return await commands.run_if_sure(actor, command, message.event)

    async def _offer(self, actor: Actor, message: Message, doubt: meanings.Doubt) -> Reply:
        offered = await self._commands.offers.make(actor, *doubt, had_files=bool(message.uploads))
        return await self._plain(actor, message, offered)

    async def _plain(self, actor: Actor, message: Message, reply: Reply) -> Reply:
        """Plain words in the DM may also be a turn or an answer that Moot waits for."""
        return await self._listener.in_dm(actor, message.text, reply) if message.via is Via.DM else reply


async def _words(message: Message) -> list[Word]:
    """Files that come with no words are evidence."""
    text = clean(message.text)
    words = await asyncio.to_thread(from_chat, text) if len(text) > _LONG_LINE_CHARS else from_chat(text)
    named = identify(words)
    if message.via is Via.MENTION and named and named.confidential:
        warning = "Everybody can read a mention, so that was not sent. Delete it; use the button or a DM."
        raise Refusal("not_private", warning, hint=f"help {named.words}")
    return [Word("evidence", "evidence")] if message.uploads and not words else words


def _bare(words: Sequence[Word], via: Via) -> Command | None:
    """What to show for no words at all, or for `record add` alone."""
    if not words:
        return OpenForm(name="start") if via is Via.SLASH else Help()
    if identify(words) is AddRecord and len(words) == len(AddRecord.words.split()):
        return OpenForm(name="record")
    return None


def _in_public(command: Command) -> Command:
    """The command as typed in a mention, which everybody can read."""
    if isinstance(command, Start) and command.sealed:
        message = "Everybody can read a mention, so nothing was started. Delete it; use a DM."
        raise Refusal("not_private", message)
    return command.model_copy(update={"aloud": True}) if isinstance(command, Vote) else command
