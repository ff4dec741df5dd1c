"""Who somebody is and what they can see, found out without the members intent."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import discord

from adapters.discord import permissions
from bot.rules.identity import Actor, Identity, Workspace
from storage.vocabulary import Platform

_USER = re.compile(r"<@!?(\d{1,20})>")
_MOST_LOOKED_UP = 20
_NOT_IN_THREAD = "Moot is not in this private thread. Mention it here once to add it, and try again."


def workspace_of(server: int) -> Workspace:
    return Workspace(Platform.DISCORD, str(server))


class People:
    """Discord lists neither members nor archived threads for Moot, so it notes the ones that it meets.

    The notes only say whom to ask about: every answer comes from Discord, at the time.
    """

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._admins: defaultdict[int, set[int]] = defaultdict(set)
        self._private_threads: defaultdict[int, dict[int, discord.Thread]] = defaultdict(dict)

    async def in_channel(self, member: discord.Member, channel: object) -> Actor:
        actor = self._actor(member)
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            return actor
        here, obstacle = str(channel.id), permissions.obstacle(channel)
        if not isinstance(channel, discord.Thread):
            return replace(actor, channel=here, obstacle=obstacle)
        if not channel.is_private():
            return replace(actor, channel=str(channel.parent_id), thread=here, obstacle=obstacle)
        # A private thread has readers of its own, so it is a channel of its own.
        self.note(channel)
        if not obstacle and not await _is_in(channel, member.guild.me):
            obstacle = _NOT_IN_THREAD
        return replace(actor, channel=here, thread=here, obstacle=obstacle)

    async def in_dm(self, server: str, person: str) -> Actor | None:
        """None for a bot, or for somebody who is not in that server."""
        member = await self._member(server, person)
        if member is None or member.bot:
            return None
        for thread in member.guild.threads:
            if thread.me:
                self.note(thread)
        threads = list(self._private_threads[member.guild.id].values())
        inside = await asyncio.gather(*(_is_in(thread, member) for thread in threads))
        own = {str(thread.id) for thread, is_in in zip(threads, inside, strict=True) if is_in}
        actor = self._actor(member)
        return replace(actor, member_of=(actor.member_of or frozenset()) | own)

    async def admins(self, server: str) -> list[Identity]:
        """The owner, and those who can manage the server and have used Moot since it started."""
        guild = self._client.get_guild(int(server))
        known = {guild.owner_id, *self._admins[guild.id]} if guild else set()
        members = [await self._member(server, str(person)) for person in sorted(filter(None, known))]
        return [_identity(member) for member in members if member and not member.bot and _is_admin(member)]

    async def named(self, text: str, server: str, names: Mapping[str, str]) -> str:
        """Write each `<@id>` as `<@id|name>`. `names` are those that came with the text."""
        found = dict(names)
        for person in [key for key in dict.fromkeys(_USER.findall(text)) if key not in names][
            :_MOST_LOOKED_UP
        ]:
            if member := await self._member(server, person):
                found[person] = member.display_name

        def written(mention: re.Match[str]) -> str:
            name = re.sub(r"[<>|]", "", found.get(mention[1], ""))
            return f"<@{mention[1]}|{name}>" if name else mention[0]

        return _USER.sub(written, text)

    def note(self, thread: discord.Thread) -> None:
        if thread.is_private():
            self._private_threads[thread.guild.id][thread.id] = thread

    def _actor(self, member: discord.Member) -> Actor:
        guild, admin = member.guild, _is_admin(member)
        if admin:
            self._admins[guild.id].add(member.id)
        seen = [channel for channel in guild.channels if channel.permissions_for(member).view_channel]
        # Only among those they see, since a person can be shut out of a channel that @everyone can view.
        public = [channel for channel in seen if channel.permissions_for(guild.default_role).view_channel]
        return Actor(
            workspace_of(guild.id),
            _identity(member),
            member_of=frozenset(str(channel.id) for channel in seen),
            public=frozenset(str(channel.id) for channel in public),
            admin=admin,
        )

    async def _member(self, server: str, person: str) -> discord.Member | None:
        """Always fetched: without the intent, nothing keeps a cached member's roles up to date."""
        if not (_is_id(server) and _is_id(person)):
            return None
        if guild := self._client.get_guild(int(server)):
            with suppress(discord.NotFound):
                return await guild.fetch_member(int(person))
        return None


def _is_id(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,19}", text)) and int(text) < 2**63


def _identity(member: discord.Member) -> Identity:
    return Identity(key=str(member.id), name=member.display_name)


def _is_admin(member: discord.Member) -> bool:
    return member.guild_permissions.manage_guild


async def _is_in(thread: discord.Thread, member: discord.Member) -> bool:
    parent = member.guild.get_channel(thread.parent_id)
    held = parent.permissions_for(member) if parent else discord.Permissions.none()
    if not held.view_channel or held.manage_threads:
        return held.view_channel
    try:
        await thread.fetch_member(member.id)
    except (discord.NotFound, discord.Forbidden):
        return False
    return True
