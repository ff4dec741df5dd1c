"""The outgoing side: posts, threads and reactions."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import discord

from adapters.discord import failures, messages
from adapters.discord.failures import explained
from adapters.discord.markdown import label
from adapters.discord.people import People
from bot.cards.blocks import Card
from bot.ports.chat import ChatError, Place, Posted, Reaction, Thread
from bot.rules.identity import Actor, Identity, Workspace

_THREAD_NAME_CHARS = 100
_MESSAGES_SEARCHED = 300


def reaction_by(person: int, emoji: str, *, burst: bool) -> Reaction:
    """A super-reaction is added and removed apart from the plain one with the same emoji."""
    return Reaction(str(person), emoji, f"{emoji}!" if burst else emoji)


class DiscordChat:
    def __init__(self, client: discord.Client, people: People) -> None:
        self._client = client
        self._people = people
        self._found: dict[Posted, int] = {}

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
            async for message in channel.history(limit=_MESSAGES_SEARCHED):
                marks = [box.id for box in message.components if isinstance(box, discord.Container)]
                if message.author == self._client.user and mark in marks:
                    posted = Posted(str(channel.id), str(message.id))
                    self._found[posted] = mark
                    return posted
        return None

    async def edit(self, place: Place, posted: Posted, card: Card) -> None:
        # A message that has just been found is not noted as sent yet, so it must stay findable.
        mark = self._found.pop(posted, None)

        async def change() -> None:
            drawn = messages.render(card, place.workspace.key, mark)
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
        found = []
        with explained():
            for reaction in (await self._message(posted).fetch()).reactions:
                if not isinstance(reaction.emoji, str):
                    continue
                for kind, total in (
                    (discord.ReactionType.normal, reaction.normal_count),
                    (discord.ReactionType.burst, reaction.burst_count),
                ):
                    found += [
                        reaction_by(user.id, reaction.emoji, burst=kind is discord.ReactionType.burst)
                        async for user in reaction.users(limit=total, type=kind)
                        if not user.bot
                    ]
        return found

    async def actor(self, workspace: Workspace, person: str) -> Actor | None:
        with explained():
            self._require_loaded(workspace)
            return await self._people.in_dm(workspace.key, person)

    async def admins(self, workspace: Workspace) -> Sequence[Identity]:
        with explained():
            self._require_loaded(workspace)
            return await self._people.admins(workspace.key)

    def _require_loaded(self, workspace: Workspace) -> None:
        """During an outage a server has no channels or roles, which must not read as a loss of access."""
        guild = self._client.get_guild(int(workspace.key))
        if guild and guild.unavailable:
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
