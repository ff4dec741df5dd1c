"""Who is acting, and from where."""

import re
from dataclasses import dataclass, field, replace
from datetime import tzinfo

from bot.rules.platforms import TRAITS, Traits
from bot.rules.values import Value
from storage.vocabulary import IdentityKind, Platform

Channels = frozenset[str] | None
"""Channel ids. `None` means all of them, which only the terminal can say."""

MENTION = re.compile(r"<@!?(?P<key>[\w.-]+)(?:\|(?P<name>[^<>]*))?>")
"""How a platform writes a person in a command: `<@id>` or `<@id|name>`."""

AGENT_PREFIX = "agent:"


class Identity(Value):
    kind: IdentityKind = IdentityKind.PERSON
    key: str
    name: str = ""

    @property
    def is_person(self) -> bool:
        return self.kind is IdentityKind.PERSON

    @property
    def is_persona(self) -> bool:
        return self.kind is IdentityKind.PERSONA

    @property
    def is_agent(self) -> bool:
        return self.kind is IdentityKind.AGENT

    @property
    def called(self) -> str:
        """The name to show. An agent keeps its `agent:` prefix, so that it cannot pass for a person."""
        if self.is_agent and self.key.startswith(AGENT_PREFIX):
            return AGENT_PREFIX + self.name
        return self.name or self.key

    def same(self, other: "Identity | None") -> bool:
        """Compare identities, whatever they were called at the time."""
        return other is not None and (self.kind, self.key) == (other.kind, other.key)


@dataclass(frozen=True)
class Workspace:
    platform: Platform
    key: str

    @property
    def traits(self) -> Traits:
        return TRAITS[self.platform]


class ChannelsWanted(Exception):
    """Ends a transaction that needs its actor's other channels. Only `Context.transact` catches it."""


@dataclass(frozen=True)
class Actor:
    """An authenticated identity, with what its platform says about it now.

    Attributes:
        channel: Where the command was given; for a thread, its parent. `None` in a DM or on App Home.
        thread: The thread that it was given in, if any.
        member_of: The channels that they are in, besides `channel`.
        only_here: `member_of` has not been looked up, since few commands in a channel need it.
        public: The channels that the whole workspace can read: not private, not externally shared.
            A channel whose status is unknown is left out.
        confined: A guest, somebody from another organisation, or anybody in an externally shared channel.
        obstacle: Why Moot cannot post in `channel`, with the way out. Empty if it can.
        zone: Their time zone, if the platform tells.
    """

    workspace: Workspace
    identity: Identity
    channel: str | None = None
    thread: str | None = None
    member_of: Channels = frozenset()
    public: Channels = frozenset()
    admin: bool = False
    confined: bool = False
    obstacle: str = ""
    zone: tzinfo | None = field(default=None, compare=False)
    only_here: bool = False

    def is_in(self, channel: str) -> bool:
        return channel == self.channel or (joined := self._joined()) is None or channel in joined

    def in_private(self) -> "Actor":
        """The same person as if they were in their DM."""
        return replace(self, channel=None, thread=None, member_of=self._joined())

    def _joined(self) -> Channels:
        if self.only_here:
            raise ChannelsWanted
        return (
            self.member_of if self.member_of is None or not self.channel else self.member_of | {self.channel}
        )

    @property
    def readable(self) -> Channels:
        """The channels whose open topics may be shown to this actor, where they are now."""
        own = self.member_of if self.channel is None else frozenset({self.channel})
        if self.confined:
            return own
        return None if own is None or self.public is None else own | self.public


def agent_identity(name: str, token: int) -> Identity:
    """An agent's identity. Its key has the token's number, so a reused name inherits nothing."""
    return Identity(kind=IdentityKind.AGENT, key=f"{AGENT_PREFIX}{name}#{token}", name=name)


def person_named(typed: str, platform: Platform) -> Identity | None:
    """The person that `typed` stands for, if it stands for one. In the terminal that is `@name`."""
    if not TRAITS[platform].mentions_by_id:
        name = typed.removeprefix("@")
        return Identity(key=name.casefold(), name=name) if re.fullmatch(r"@[\w.-]{1,64}", typed) else None
    mention = MENTION.fullmatch(typed)
    return Identity(key=mention["key"], name=mention["name"] or "") if mention else None
