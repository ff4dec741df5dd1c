"""The connection to Discord, and the events that come over it."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from urllib.request import getproxies, proxy_bypass
from weakref import WeakValueDictionary

import discord

from adapters.discord import messages, permissions, slash
from adapters.discord.chat import DiscordChat, reaction_by
from adapters.discord.failures import explained
from adapters.discord.interactions import Interactions
from adapters.discord.people import People, workspace_of
from adapters.discord.reception import Reception, uploads
from adapters.discord.thread_messages import (
    has_message_content,
    is_by_person,
    mention_of_moot,
    thread_message,
)
from bot.cards.blocks import Card
from bot.commands.parser import QUESTION_MARKS
from bot.ports.chat import ChatError, Place, Posted, ThreadMessage
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.runtime.chat import ChatEntry
from bot.runtime.chat_lines import Via
from bot.runtime.context import Context
from bot.runtime.listening import Read
from bot.runtime.reply import Reply
from storage.vocabulary import Platform

log = logging.getLogger(__name__)

_READY_SECONDS = 120
_LONGEST_RATE_LIMIT_SECONDS = 30.0
_NO_GATEWAY = "Discord's gateway does not answer. Check that WebSockets can leave this network."
_ROLE_MENTIONED = (
    "You mentioned Moot's role, and Discord does not show Moot such a message. "
    "Send it again, and pick the Moot that is listed under Members. Or use /debate."
)
_DMS_CLOSED = (
    "Moot answers a mention by DM, and could not DM you. Everybody can read a mention; "
    "use the buttons or `/debate`, whose answers only you see."
)


def new_client(intents: discord.Intents | None = None) -> discord.AutoShardedClient:
    """A client that pings nobody unless it is told to. It reads `intents` only when it connects."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    return discord.AutoShardedClient(
        intents=intents or discord.Intents(guilds=True),
        allowed_mentions=discord.AllowedMentions.none(),
        max_messages=None,
        proxy=None if proxy_bypass("discord.com") else getproxies().get("https"),
        max_ratelimit_timeout=_LONGEST_RATE_LIMIT_SECONDS,
    )


async def log_in(client: discord.Client, token: str) -> int:
    """Return the application's id, or raise a `ChatError`."""
    with explained():
        if not re.fullmatch(r"[!-~]+", token.strip()):  # It could not even be sent as a header.
            raise discord.LoginFailure
        await client.login(token)
    return client.application_id or 0


class DiscordAdapter:
    """Moot on Discord.

    Attributes:
        invite_link: Adds Moot to a server with the fewest permissions. Known once it has started.
    """

    def __init__(self, context: Context, *, token: str) -> None:
        self._intents = discord.Intents(guilds=True, messages=True, reactions=True)
        self.client = new_client(self._intents)
        self.invite_link = ""
        self._context = context
        self._token = token
        self._entry = ChatEntry(context)
        self._people = People(self.client)
        self._reception = Reception(self.client, self._people, self._entry)
        self._interactions = Interactions(context, self._people, self._reception)
        self._ready = asyncio.Event()
        self._ready_shards: set[int] = set()
        self._broken = False
        self._opened = AsyncExitStack()
        self._connection: asyncio.Task[None] | None = None
        self._reacting: WeakValueDictionary[tuple[int, int], asyncio.Lock] = WeakValueDictionary()
        for listener in (
            self.on_shard_ready,
            self.on_shard_resumed,
            self.on_shard_disconnect,
            self.on_interaction,
            self.on_message,
            self.on_raw_message_edit,
            self.on_raw_message_delete,
            self.on_raw_bulk_message_delete,
            self.on_raw_reaction_add,
            self.on_raw_reaction_remove,
        ):
            self.client.event(listener)

    async def start(self) -> None:
        """Log in, register the commands, and return once connected. Raises `ChatError`."""
        self._context.chats[Platform.DISCORD] = DiscordChat(self.client, self._people)
        await self._opened.enter_async_context(self.client)
        application = await log_in(self.client, self._token)
        self._intents.message_content = has_message_content(self.client.application)
        self.invite_link = permissions.invite_link(application)
        with explained():
            await self.client.http.bulk_upsert_global_commands(application, slash.definitions())
        self._connection = asyncio.create_task(self._stay_connected())
        ready = asyncio.create_task(self._ready.wait())
        while True:  # Shards connect one after another, so the wait goes on while more become ready.
            before = len(self._ready_shards)
            done, _ = await asyncio.wait(
                [ready, self._connection], timeout=_READY_SECONDS, return_when="FIRST_COMPLETED"
            )
            if done or len(self._ready_shards) <= before:
                break
        ready.cancel()
        if self._connection.done():
            self._connection.result()
        if not self._ready.is_set():
            raise ChatError(_NO_GATEWAY)

    async def wait(self) -> None:
        """Return or raise once the connection is lost for good. discord.py mends every lesser break."""
        if self._connection:
            await asyncio.shield(self._connection)

    async def is_connected(self) -> bool:
        return self._ready.is_set()

    async def close(self) -> None:
        self._entry.stop_catching_up()
        await self._opened.aclose()
        if self._connection:
            self._connection.cancel()
            await asyncio.gather(self._connection, return_exceptions=True)

    async def on_shard_ready(self, shard: int) -> None:
        """Discord says how many shards a bot needs. Moot is connected while all of them are."""
        self._ready_shards.add(shard)
        if len(self._ready_shards) != self.client.shard_count:
            return
        if self._broken:
            log.info("Connected to Discord again.")
        self._broken = False
        self._ready.set()
        await self._entry.connected(Platform.DISCORD)

    async def on_shard_resumed(self, shard: int) -> None:
        await self.on_shard_ready(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self._ready_shards.discard(shard)
        if self._ready.is_set() and not self.client.is_closed():
            log.info("The connection to Discord has dropped.")
            self._broken = True
        self._ready.clear()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self._interactions.handle(interaction)

    async def on_message(self, message: discord.Message) -> None:
        """A DM, a remark, or what follows a mention. A reply that only notifies Moot is no mention."""
        me = self.client.user
        if me is None or not is_by_person(message):
            return
        kept = await self._in_thread(self._entry.listener.posted, message)
        asks = message.content.rstrip().endswith(QUESTION_MARKS)
        if kept and not (asks or has_message_content(self.client.application)):
            return  # The mention was only there so that Moot could read the remark.
        role = message.guild.self_role if message.guild else None
        mention = mention_of_moot(message, me.id)
        unreadable = not message.content and role in message.role_mentions
        in_dm = isinstance(message.channel, discord.DMChannel)
        if not in_dm and not ((mention or unreadable) and isinstance(message.author, discord.Member)):
            return
        addressed = mention and not (in_dm and mention.start())
        line = message.content[mention.end() :] if mention and addressed else message.content

        async def request(actor: Actor) -> Reply:
            if unreadable:
                raise Refusal("role_mentioned", _ROLE_MENTIONED)
            names = {str(user.id): user.display_name for user in message.mentions}
            return await self._entry.typed(
                actor,
                await self._people.named(line, actor.workspace.key, names),
                event=str(message.id),
                via=Via.DM if in_dm else Via.MENTION,
                uploads=uploads(message.attachments),
            )

        server, reply = await self._reception.answer(message.author, message.channel, request)
        if reply.card and not await _answer(message, reply.card, server) and not in_dm:
            with suppress(ChatError), explained():
                await message.reply(_DMS_CLOSED, mention_author=False, nonce=f"{message.id}/dm")

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if is_by_person(event.message) and event.message.edited_at:  # A link's preview is no edit.
            await self._in_thread(self._entry.listener.edited, event.message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if event.guild_id:
            await self._entry.listener.deleted(
                _thread(event.guild_id, event.channel_id), [str(event.message_id)]
            )
            # The message that a thread hangs from is in the channel, and the thread has its id.
            await self._entry.listener.deleted(
                _thread(event.guild_id, event.message_id), [str(event.message_id)]
            )

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        if event.guild_id:
            gone = list(map(str, event.message_ids))
            await self._entry.listener.deleted(_thread(event.guild_id, event.channel_id), gone)

    async def _in_thread(
        self, hear: Callable[[Place, Read], Awaitable[Reply | None]], message: discord.Message
    ) -> bool:
        """Pass on a message that may be in a debate's thread, and return whether it is a remark."""
        if not (message.guild and (me := self.client.user)):
            return False

        async def read() -> ThreadMessage:
            return thread_message(message, me.id)

        reply = await hear(_thread(message.guild.id, message.channel.id), read)
        if reply and reply.card:
            # An edit may earn a new answer, which must not have the nonce of the last.
            edit = f"{int(message.edited_at.timestamp()) % 4096:x}" if message.edited_at else ""
            await _answer(message, reply.card, str(message.guild.id), about=f"r{edit}")
        return reply is not None

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        await self._reacted(event, added=True)

    async def on_raw_reaction_remove(self, event: discord.RawReactionActionEvent) -> None:
        await self._reacted(event, added=False)

    async def _reacted(self, event: discord.RawReactionActionEvent, *, added: bool) -> None:
        me = self.client.user.id if self.client.user else None
        by_bot = event.user_id == me or (event.member and event.member.bot)
        if by_bot or event.emoji.is_custom_emoji() or event.message_author_id not in (None, me):
            return
        # Each event is a task of its own, and one person's changes of mind must keep their order.
        async with self._reacting.setdefault((event.message_id, event.user_id), asyncio.Lock()):
            await self._entry.react(
                workspace_of(event.guild_id) if event.guild_id else None,
                Posted(str(event.channel_id), str(event.message_id)),
                reaction_by(event.user_id, event.emoji.name, burst=event.burst),
                added=added,
            )

    async def _stay_connected(self) -> None:
        with explained():
            await self.client.connect()


def _thread(server: int, channel: int) -> Place:
    return Place(workspace_of(server), thread=str(channel))


async def _answer(message: discord.Message, card: Card, server: str, about: str = "/") -> bool:
    """Answer by DM, and return whether that worked.

    Every running Moot hears the message. They all send the same nonce, so Discord keeps one answer.
    """

    async def send(number: int, drawn: messages.Rendered) -> None:
        await message.author.send(
            view=drawn.view,
            files=drawn.files,
            allowed_mentions=drawn.mentions,
            nonce=f"{message.id}{about}{number}",
        )

    try:
        await messages.reply(card, server, send)
    except ChatError as error:
        log.info("An answer could not be sent by DM: %s", error)
        return False
    return True
