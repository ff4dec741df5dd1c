"""What slash commands and typed messages have in common: finding the actor, and always having an answer."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace

import discord

from adapters.discord.failures import explained
from adapters.discord.people import People
from bot.cards.blocks import small
from bot.cards.replies import refusal_card
from bot.commands.grammar import Upload
from bot.ports.chat import ChatError
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.rules.values import listed
from bot.runtime.chat import ChatEntry
from bot.runtime.failures import platform_failed
from bot.runtime.reply import Reply
from storage.vocabulary import Platform

_MOST_SERVERS_ASKED = 20
_HIDDEN_CHANNELS = "Moot cannot view some channels. If it was held in one of those, ask in that channel."

Request = Callable[[Actor], Awaitable[Reply]]


def uploads(attachments: Iterable[discord.Attachment]) -> list[Upload]:
    return [Upload(file.filename, file.size, _download(file)) for file in attachments]


def _download(file: discord.Attachment) -> Callable[[], Awaitable[bytes]]:
    async def fetch() -> bytes:
        with explained():
            return await file.read()

    return fetch


class Reception:
    def __init__(self, client: discord.Client, people: People, entry: ChatEntry) -> None:
        self._client = client
        self._people = people
        self._entry = entry

    async def answer(
        self, user: discord.User | discord.Member, channel: object, request: Request, server: str = ""
    ) -> tuple[str, Reply]:
        """Run `request` as `user`, and return the server that it was about with the reply.

        Args:
            user: Who asks.
            channel: Where they ask.
            request: What they ask.
            server: The server that a button or form names, which matters in a DM.
        """
        try:
            with explained():
                actor, note = await self.actor(user, channel, server)
                reply = await request(actor)
        except Refusal as error:
            refusal = error
        except ChatError as error:
            refusal = platform_failed(error)
        else:
            if reply.refusal and reply.refusal.code == "not_found" and self._may_be_hidden(actor):
                note = f"{note} {_HIDDEN_CHANNELS}".strip()
            if note and reply.card:
                reply = replace(reply, card=replace(reply.card, blocks=(*reply.card.blocks, small(note))))
            return actor.workspace.key, reply
        return server, Reply(refusal_card(refusal), refusal=refusal)

    async def actor(
        self, user: discord.User | discord.Member, channel: object, server: str = ""
    ) -> tuple[Actor, str]:
        """The actor, and a note if their server had to be chosen from several."""
        if isinstance(user, discord.Member):
            if user.guild.unavailable:
                raise Refusal("not_in_server", "Moot is not in this server, or not yet. Invite its bot.")
            return await self._people.in_channel(user, channel), ""
        actors = await self._candidates(str(user.id), server)
        if not actors:
            message = "Moot cannot find you in a server that it is in. Use /debate in the server."
            raise Refusal("no_server", message)
        if len(actors) == 1:
            return actors[0], ""
        # Every server has a D-1, so a guess could hand somebody's turn to the wrong team.
        busy = [actor for actor in actors if await self._has_open_debate(actor)]
        if len(busy) == 1:
            return busy[0], f"This is about {self._server_name(busy[0])}."
        names = listed([self._server_name(actor) for actor in busy or actors], "or")
        message = (
            f"That could be about {names}, so nothing was done. Use a button, or /debate in that server."
        )
        raise Refusal("which_server", message)

    async def _candidates(self, person: str, server: str) -> list[Actor]:
        async def member_of(servers: Iterable[str]) -> list[Actor]:
            return [actor for key in servers if (actor := await self._people.in_dm(key, person))]

        if server:
            return await member_of([server])
        known = await self._entry.workspaces_of(Platform.DISCORD, person)
        guilds = self._client.guilds if len(self._client.guilds) <= _MOST_SERVERS_ASKED else []
        return await member_of(workspace.key for workspace in known) or await member_of(
            str(guild.id) for guild in guilds
        )

    def _may_be_hidden(self, actor: Actor) -> bool:
        """Discord hides who is in a channel that Moot cannot view, so from a DM nobody counts as in it."""
        guild = self._client.get_guild(int(actor.workspace.key))
        if guild is None or actor.channel:
            return False
        return not all(channel.permissions_for(guild.me).view_channel for channel in guild.channels)

    async def _has_open_debate(self, actor: Actor) -> bool:
        return any(debate.roles_of(actor.identity) for debate in await self._entry.topics(actor))

    def _server_name(self, actor: Actor) -> str:
        guild = self._client.get_guild(int(actor.workspace.key))
        return guild.name if guild else actor.workspace.key
