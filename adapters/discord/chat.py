"""The outgoing side: posts, threads and reactions."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

import discord

from adapters.discord import failures, messages
from adapters.discord.failures import explained
from adapters.discord.markdown import label
from adapters.discord.people import People
from adapters.discord.thread_messages import has_message_content, is_by_person, thread_message
from adapters.patience import through_limits
from bot.cards.blocks import Card
from bot.ports.chat import ChatError, Place, Posted, Reaction, Thread, ThreadMessage
from bot.rules.identity import Actor, Identity, Workspace

T = TypeVar("T", bound=discord.abc.Snowflake)

_THREAD_NAME_CHARS = 100
_PAGE = 100
_MESSAGES_SEARCHED = 300


def reaction_by(person: int, emoji: str, *, burst: bool) -> Reaction:
    """A super-reaction is added and removed apart from the plain one with the same emoji."""
    return Reaction(str(person), emoji, f"{emoji}!" if burst else emoji)


class DiscordChat:
    def __init__(self, client: discord.Client, people: People) -> None:
        self._client = client
        self._people = people

    def workspaces(self) -> list[str]:
        return [str(guild.id) for guild in self._client.guilds]

    def fits(self, card: Card) -> bool:
        return messages.fits(card)

    async def send(self, place: Place, card: Card, key: str) -> Posted:
        """Discord drops a repeat of the nonce, which makes discord.py's own retries safe."""
        drawn = messages.render(card, place.workspace.key, messages.marker(key))
        with explained():
            channel = await self._channel(place)
            message = await channel.send(
                view=drawn.view, files=drawn.files, allowed_mentions=drawn.mentions, nonce=key
            )
        return Posted(str(channel.id), str(message.id))

    async def find(self, place: Place, key: str) -> Posted | None:
        mark = messages.marker(key)
        with explained():
            channel = await self._channel(place)
        seen = 0
        async for message in _each(lambda oldest: channel.history(limit=_PAGE, before=oldest), min):
            marks = [box.id for box in message.components if isinstance(box, discord.Container)]
            if message.author == self._client.user and mark in marks:
                return Posted(str(channel.id), str(message.id))
            seen += 1
            if seen == _MESSAGES_SEARCHED:
                break
        return None

    async def edit(self, place: Place, posted: Posted, card: Card) -> None:
        async def change() -> None:
            drawn = messages.render(card, place.workspace.key)
            await self._message(posted).edit(
                view=drawn.view, attachments=drawn.files, allowed_mentions=drawn.mentions
            )

        await self._awake(posted, change)

    async def open_thread(self, place: Place, root: Posted, title: str) -> Thread:
        if not place.thread:
            with explained():
                try:
                    await self._client.http.start_thread_with_message(
                        root.channel,
                        root.message,
                        name=label(title, _THREAD_NAME_CHARS),
                        auto_archive_duration=10080,
                    )
                except discord.HTTPException as error:
                    if error.code != failures.THREAD_EXISTS:
                        raise
        thread = place.thread or root.message  # A thread takes the id of the message that it starts from.
        return Thread(thread, f"https://discord.com/channels/{place.workspace.key}/{thread}")

    async def react(self, place: Place, posted: Posted, emoji: Sequence[str]) -> None:
        for one in emoji:
            await self._awake(posted, partial(self._message(posted).add_reaction, one))

    async def reactions(self, place: Place, posted: Posted) -> Sequence[Reaction]:
        with explained():
            message = await self._message(posted).fetch()
        found = []
        for reaction in message.reactions:
            if not isinstance(reaction.emoji, str):
                continue
            for burst, total in ((False, reaction.normal_count), (True, reaction.burst_count)):
                if total:
                    found += [
                        reaction_by(user.id, reaction.emoji, burst=burst)
                        async for user in _reactors(reaction, burst=burst)
                        if not user.bot
                    ]
        return found

    def hears_replies(self) -> bool:
        return has_message_content(self._client.application)

    async def replies(self, place: Place, after: str, *, hurried: bool = False) -> Sequence[ThreadMessage]:
        thread, me = await self._channel(place), self._client.user.id if self._client.user else 0
        first = discord.Object(int(after or 0))
        found = _each(lambda newest: thread.history(limit=_PAGE, after=newest or first), max)
        messages = [*([] if after else await self._starter(place)), *[message async for message in found]]
        return [thread_message(message, me) for message in messages if is_by_person(message)]

    async def _starter(self, place: Place) -> list[discord.Message]:
        """The message in the channel that a thread hangs from, and whose id it has. Not all have one."""
        parent = self._client.get_channel(int(place.channel or 0))
        if isinstance(parent, discord.TextChannel):
            with explained(), suppress(discord.NotFound):
                return [await parent.fetch_message(int(place.thread or 0))]
        return []

    async def actor(self, workspace: Workspace, person: str) -> Actor | None:
        with explained():
            self._require_loaded(workspace)
            return await self._people.in_dm(workspace.key, person)

    async def admins(self, workspace: Workspace) -> Sequence[Identity]:
        with explained():
            self._require_loaded(workspace)
            return await self._people.admins(workspace.key)

    def _require_loaded(self, workspace: Workspace) -> None:
        """Fail while the server is not loaded. It then looks empty, as if everybody had lost their access."""
        guild = self._client.get_guild(int(workspace.key))
        if guild is None or guild.unavailable:
            raise ChatError("Discord has not loaded that server yet. Try again in a while.")

    async def _channel(self, place: Place) -> discord.PartialMessageable:
        """Addressed by id alone, since an archived thread is not in the cache. Sending reopens it."""
        if where := place.thread or place.channel:
            return self._client.get_partial_messageable(int(where))
        dm = await self._client.create_dm(discord.Object(int(place.person or 0)))
        return self._client.get_partial_messageable(dm.id)

    def _message(self, posted: Posted) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(int(posted.channel))
        return channel.get_partial_message(int(posted.message))

    async def _awake(self, posted: Posted, change: Callable[[], Awaitable[None]]) -> None:
        """Change a message, reopening its thread if that has been archived."""
        with explained():
            try:
                await change()
            except discord.HTTPException as error:
                if error.code != failures.THREAD_ARCHIVED:
                    raise
                thread = await self._client.fetch_channel(int(posted.channel))
                if not isinstance(thread, discord.Thread) or thread.locked:
                    raise ChatError(failures.LOCKED, permanent=True) from error
                self._people.note(thread)
                await thread.edit(archived=False)
                await change()


def _reactors(reaction: discord.Reaction, *, burst: bool) -> AsyncIterator[discord.User | discord.Member]:
    """Everybody who reacted. Stopping at the count would miss one if somebody reacts meanwhile."""
    kind = discord.ReactionType.burst if burst else discord.ReactionType.normal
    return _each(lambda highest: reaction.users(limit=_PAGE, after=highest, type=kind), max)


async def _each(
    page_beyond: Callable[[discord.Object | None], AsyncIterator[T]], furthest: Callable[[list[int]], int]
) -> AsyncIterator[T]:
    """A whole list, by id. discord.py would give it up at a long rate limit, and lose its place."""

    async def fetch(cursor: discord.Object | None) -> list[T]:
        with explained():
            return [item async for item in page_beyond(cursor)]

    page = await fetch(None)
    while True:
        for item in page:
            yield item
        if len(page) < _PAGE:
            return
        page = await through_limits(partial(fetch, discord.Object(furthest([item.id for item in page]))))
