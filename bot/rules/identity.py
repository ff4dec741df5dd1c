"""Who is acting, and from where."""

from dataclasses import dataclass

from bot.rules.values import Value
from storage.vocabulary import IdentityKind, Platform

Channels = frozenset[str] | None
"""Channel ids. `None` means all of them, which only the terminal can say."""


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
    def called(self) -> str:
        return self.name or self.key

    def same(self, other: "Identity | None") -> bool:
        """Compare identities, whatever they were called at the time."""
        return other is not None and (self.kind, self.key) == (other.kind, other.key)


@dataclass(frozen=True)
class Workspace:
    platform: Platform
    key: str


@dataclass(frozen=True)
class Actor:
    """An authenticated identity, with what its platform says about it now.

    Attributes:
        channel: Where the command was given; for a thread, its parent. `None` in a DM or on App Home.
        thread: The thread that it was given in, if any.
        member_of: The channels that they are in, besides `channel`.
        public: The channels that the whole workspace can read: not private, not externally shared.
            A channel whose status is unknown is left out.
        confined: A guest, somebody from another organisation, or anybody in an externally shared channel.
    """

    workspace: Workspace
    identity: Identity
    channel: str | None = None
    thread: str | None = None
    member_of: Channels = frozenset()
    public: Channels = frozenset()
    admin: bool = False
    confined: bool = False

    def is_in(self, channel: str) -> bool:
        return channel == self.channel or self.member_of is None or channel in self.member_of

    @property
    def readable(self) -> Channels:
        """The channels whose open topics may be shown to this actor, where they are now."""
        own = self.member_of if self.channel is None else frozenset({self.channel})
        if self.confined:
            return own
        return None if own is None or self.public is None else own | self.public
