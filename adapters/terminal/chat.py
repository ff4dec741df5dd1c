"""The terminal as a chat platform: its thread is the screen."""

import getpass
from collections.abc import Sequence
from dataclasses import replace

from dateutil.tz import tzlocal

from adapters.terminal.screen import Screen
from bot.cards.blocks import Card
from bot.ports.chat import Place, Posted, Reaction, Thread, ThreadMessage
from bot.rules.identity import Actor, Identity, Workspace
from bot.rules.values import clean
from storage.vocabulary import Platform

LOCAL = Workspace(Platform.LOCAL, "local")
DEFAULT_CHANNEL = "general"


def operator() -> Identity:
    """The account that runs Moot, which is the workspace's one admin."""
    try:
        name = getpass.getuser()
    except (KeyError, OSError):
        name = "operator"
    return Identity(key=name.casefold(), name=name)


def local_channel(typed: str) -> str:
    return clean(typed).removeprefix("#").casefold()


def local_actor(who: Identity, channel: str | None = None, *, everywhere: bool = True) -> Actor:
    """Every terminal channel is public. Somebody who names a channel is in that one only."""
    member_of = None if everywhere else frozenset[str]()
    return Actor(
        LOCAL,
        who,
        channel,
        member_of=member_of,
        public=None,
        admin=who.same(operator()),
        zone=tzlocal(),
    )


class TerminalChat:
    """Prints a topic's thread. DMs stay in the inbox, except a sealed topic's messages to the watcher."""

    def __init__(self, screen: Screen, watcher: Identity) -> None:
        self._screen = screen
        self._watcher = watcher

    def workspaces(self) -> None:
        return None

    def fits(self, card: Card) -> bool:
        return True

    async def send(self, place: Place, card: Card, key: str) -> Posted:
        if card.in_transcript and place.person in (None, self._watcher.key):
            # In a DM each message begins with its topic's title, which a screen of one topic can spare.
            self._screen.show(replace(card, blocks=card.blocks[1:]) if place.person else card, buttons=False)
        return Posted(place.channel or "", key)

    async def find(self, place: Place, key: str) -> Posted | None:
        return None

    async def edit(self, place: Place, posted: Posted, card: Card) -> None:
        """What has been printed stays printed."""

    async def open_thread(self, place: Place, root: Posted, title: str) -> Thread:
        return Thread(root.message)

    async def react(self, place: Place, posted: Posted, emoji: Sequence[str]) -> None:
        """Votes are typed here."""

    async def reactions(self, place: Place, posted: Posted) -> Sequence[Reaction]:
        return ()

    def hears_replies(self) -> bool:
        return False

    async def replies(self, place: Place, after: str, *, hurried: bool = False) -> Sequence[ThreadMessage]:
        return ()

    async def actor(self, workspace: Workspace, person: str) -> Actor | None:
        return local_actor(Identity(key=person, name=person))

    async def admins(self, workspace: Workspace) -> Sequence[Identity]:
        return [operator()]
