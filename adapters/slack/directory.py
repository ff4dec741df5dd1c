"""Who people are, and which channels they may see."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Generic, TypeVar

from adapters.slack.api import ARCHIVED, INVITE, Api, Json, SlackError
from adapters.slack.bots import Bots
from bot.ports.clock import Clock
from bot.rules.identity import Actor, Identity, Workspace
from bot.rules.text.zones import zone_named
from bot.rules.values import clean
from storage.vocabulary import Platform

T = TypeVar("T")

FRESH_FOR = timedelta(seconds=30)
"""The longest that an answer is stale. Slack sends no event for some changes, such as going private."""

_MOST_ASKED_SINGLY = 50
_UNKNOWN = ("user_not_found", "user_not_visible", "channel_not_found")
_SHARED = ("is_ext_shared", "is_pending_ext_shared")


class _Recent(Generic[T]):
    """Lookups are kept, not their answers: callers share one, and one that is forgotten cannot come back.

    One that is still waiting for Slack is shared whatever its age.
    """

    def __init__(
        self, clock: Clock, fetch: Callable[[str], Coroutine[Any, Any, T]], fresh_for: timedelta = FRESH_FOR
    ) -> None:
        self._clock = clock
        self._fetch = fetch
        self._fresh_for = fresh_for
        self._lookups: dict[str, tuple[datetime, asyncio.Task[T]]] = {}

    async def get(self, key: str) -> T:
        lookups = self._lookups
        while lookups and self._is_spent(oldest := next(iter(lookups))):
            del lookups[oldest]
        if key not in lookups or self._is_spent(key):
            self.forget(key)
            lookups[key] = self._clock.now(), asyncio.create_task(self._fetch(key))
        return await asyncio.shield(lookups[key][1])

    def _is_spent(self, key: str) -> bool:
        began, lookup = self._lookups[key]
        old = abs(self._clock.now() - began) >= self._fresh_for
        return lookup.done() and (lookup.cancelled() or lookup.exception() is not None or old)

    def forget(self, key: str | None = None) -> None:
        if key is None:
            self._lookups.clear()
        else:
            self._lookups.pop(key, None)


class Directory:
    """One workspace, as the bot that `auth` (the answer to `auth.test`) describes can see it."""

    def __init__(self, api: Api, clock: Clock, auth: Json) -> None:
        self._api = api
        self.workspace = Workspace(Platform.SLACK, auth["team_id"])
        self.bot: str = auth["user_id"]
        self.bots = Bots(api, self.bot)
        self._users = _Recent(clock, partial(self._look_up, "users.info", "user"))
        self._channels = _Recent(clock, self._fetch_channels)
        self._unjoined = _Recent(clock, partial(self._look_up, "conversations.info", "channel"), timedelta(0))

    def forget(self, person: str | None = None) -> None:
        """Drop what is known about a person, or about everybody and every channel."""
        person = None if person == self.bot else person
        self._users.forget(person)
        self._channels.forget(person)
        self._unjoined.forget(person)

    async def actor(self, person: str, channel: str | None = None, thread: str | None = None) -> Actor:
        """In a channel, their other channels are left out. Slack lists only 50 people's a minute."""
        user, moots = await self._profile_and_moots_channels(person)
        theirs: Iterable[str] = ()
        if not channel:
            theirs = await self._channels.get(person)
            user, moots = await self._profile_and_moots_channels(person)  # That may have been a long wait.
        confined, obstacle = not self._is_full_member(user), ""
        # Listing only Moot's channels stays cheap in a large workspace, and debates are in no others.
        known = dict(moots)
        if channel:
            if channel not in known:
                known[channel] = await self._unjoined.get(channel)
            here = known[channel]
            confined = confined or not here or any(map(here.get, _SHARED))
            joined = channel in moots or here.get("is_member")
            obstacle = ARCHIVED if here.get("is_archived") else "" if joined else INVITE
        return Actor(
            self.workspace,
            Identity(key=person, name=_name(user)),
            channel,
            thread,
            member_of=frozenset(theirs),
            public=frozenset(key for key, about in known.items() if _is_public(about)),
            admin=self._is_admin(user),
            confined=confined,
            obstacle=obstacle,
            zone=zone_named(user.get("tz") or ""),
            only_here=bool(channel),
        )

    async def has_left(self, person: str, channel: str) -> bool:
        """Whether they are known to be out of a channel that they cannot read from outside."""
        user, moots = await self._profile_and_moots_channels(person)
        if not user or channel not in moots or (_is_public(moots[channel]) and self._is_full_member(user)):
            return False
        return channel not in await self._channels.get(person)

    async def is_present(self, person: str) -> bool:
        """Whether this is a person whom Moot can write to."""
        user = await self._users.get(person)
        gone = not user or user.get("deleted") or user.get("is_stranger")
        return not (gone or user.get("is_bot") or person == "USLACKBOT")

    async def names(self, people: Iterable[str]) -> dict[str, str]:
        keys = list(people)
        return dict(zip(keys, map(_name, await asyncio.gather(*map(self._users.get, keys))), strict=True))

    async def admins(self) -> list[Identity]:
        return [
            Identity(key=user["id"], name=_name(user))
            async for user in self._api.each("users.list", "members")
            if self._is_admin(user)
        ]

    async def guests(self, channel: str) -> set[str]:
        """A channel's people who are not full members. For many, the workspace's list costs fewer calls."""
        listed: AsyncIterator[Any] = self._api.each("conversations.members", "members", channel=channel)
        members = {member async for member in listed}
        if len(members) <= _MOST_ASKED_SINGLY:
            users = await asyncio.gather(*map(self._users.get, members))
        else:
            users = [user async for user in self._api.each("users.list", "members") if user["id"] in members]
        return members - {
            user["id"]
            for user in users
            if self._is_full_member(user) or user.get("is_bot") or user.get("deleted")
        }

    async def _profile_and_moots_channels(self, person: str) -> tuple[Json, dict[str, Json]]:
        return await asyncio.gather(self._users.get(person), self._channels.get(self.bot))

    def _is_full_member(self, user: Json) -> bool:
        teams = [user.get("team_id"), *user.get("enterprise_user", {}).get("teams", ())]
        limits = ("is_restricted", "is_ultra_restricted", "is_stranger", "deleted")
        return self.workspace.key in teams and not any(map(user.get, limits))

    def _is_admin(self, user: Json) -> bool:
        """Somebody from another organisation may be an admin of their own."""
        return self._is_full_member(user) and bool(user.get("is_admin") or user.get("is_owner"))

    async def _fetch_channels(self, person: str) -> dict[str, Json]:
        types, user = "public_channel,private_channel", None if person == self.bot else person
        try:
            found = self._api.each("users.conversations", "channels", user=user, types=types)
            return {channel["id"]: channel async for channel in found}
        except SlackError as error:
            if error.code in _UNKNOWN:
                return {}
            raise

    async def _look_up(self, method: str, kind: str, key: str) -> Json:
        """Empty if Slack hides it from Moot. It hides group DMs by asking for a scope."""
        try:
            return dict((await self._api.call(method, **{kind: key}))[kind])
        except SlackError as error:
            if error.code in _UNKNOWN or (kind, error.code) == ("channel", "missing_scope"):
                return {}
            raise


def _is_public(channel: Json) -> bool:
    return channel.get("is_private") is False and not any(map(channel.get, _SHARED))


def _name(user: Json) -> str:
    profile = user.get("profile", {})
    return clean(profile.get("display_name") or profile.get("real_name") or user.get("name", ""))
