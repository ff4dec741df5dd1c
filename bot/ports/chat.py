"""What the debate needs from a chat platform."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Protocol, runtime_checkable

from bot.cards.blocks import Card
from bot.commands.grammar import Upload
from bot.rules.identity import Actor, Identity, Workspace


@dataclass(frozen=True)
class Place:
    """Where a message goes: a channel, a thread in it, or else the DM with `person`."""

    workspace: Workspace
    channel: str | None = None
    thread: str | None = None
    person: str | None = None


@dataclass(frozen=True)
class Posted:
    """A message on a platform. `channel` is whatever the platform needs, with `message`, to find it."""

    channel: str
    message: str


@dataclass(frozen=True)
class Thread:
    id: str
    link: str | None = None


@dataclass(frozen=True)
class Reaction:
    """`emoji` is the Unicode character, with its skin tone. `mark` tells one person's reactions apart."""

    person: str
    emoji: str
    mark: str


@dataclass(frozen=True)
class Conversation:
    """A thread as text. If it has more messages than were read, `cut_after` says how many were."""

    text: str
    began: date
    cut_after: int | None = None


@dataclass(frozen=True)
class ThreadMessage:
    """A person's message in a thread.

    Attributes:
        text: As it reads, with people as @name, and without a mention of Moot that it begins with.
        addressed: If it mentions Moot, what follows the mention.
        edited_at, at: When it was last edited and when it was written, by the platform's clock.
    """

    id: str
    author: Identity
    text: str
    addressed: str | None = None
    uploads: tuple[Upload, ...] = ()
    edited_at: datetime | None = None
    at: datetime | None = None


class ChatError(Exception):
    """The platform did not do it. The message names the cause and the way out.

    Attributes:
        permanent: Trying again cannot help until a person mends something.
        retry_after: The seconds that a rate limit asks for.
        locked_out: The platform refuses Moot's token or set-up, and not this one call. Work waits for
            the operator to mend it.
    """

    def __init__(
        self,
        message: str,
        *,
        permanent: bool = False,
        retry_after: float | None = None,
        locked_out: bool = False,
    ) -> None:
        super().__init__(message)
        self.permanent = permanent or locked_out
        self.locked_out = locked_out
        self.retry_after = retry_after


class ClosedDm(ChatError):
    """That person takes no DM from Moot."""

    def __init__(self, message: str) -> None:
        super().__init__(message, permanent=True)


class Chat(Protocol):
    """One platform's outgoing side. Every call may raise `ChatError`, and none retries a post itself."""

    def workspaces(self) -> Collection[str] | None:
        """The keys of the workspaces that its token reaches now, or None if it serves any."""

    def fits(self, card: Card) -> bool:
        """Whether `card` makes one message within the platform's limits."""

    async def send(self, place: Place, card: Card, key: str) -> Posted:
        """Post `card`, marked with `key` (at most 25 characters) so that `find` can recognise it."""

    async def find(self, place: Place, key: str) -> Posted | None:
        """Look for a message that an interrupted `send` may have made."""

    async def edit(self, place: Place, posted: Posted, card: Card) -> None: ...

    async def open_thread(self, place: Place, root: Posted, title: str) -> Thread:
        """Start the thread under `root`, or adopt the one that `place` is in. Safe to repeat."""

    async def react(self, place: Place, posted: Posted, emoji: Sequence[str]) -> None:
        """Put Moot's own reactions on a message. Safe to repeat."""

    async def reactions(self, place: Place, posted: Posted) -> Sequence[Reaction]:
        """Every reaction that is on a message now, leaving out those of bots. It never returns only some."""

    def hears_replies(self) -> bool:
        """Whether Moot can read a reply in which it is not mentioned."""

    async def replies(self, place: Place, after: str, *, hurried: bool = False) -> Sequence[ThreadMessage]:
        """All of people's messages in a thread since message `after`, the oldest first.

        With `after` empty they begin with the message that the thread hangs from. If `hurried`, a long
        wait for a rate limit is not sat out: its `ChatError` is raised.
        """

    async def actor(self, workspace: Workspace, person: str) -> Actor | None:
        """A person as if they wrote in their DM now; None for a bot, or if they are not in the workspace."""

    async def admins(self, workspace: Workspace) -> Sequence[Identity]: ...


@runtime_checkable
class Threads(Protocol):
    """What a `Chat` also offers if its platform lets Moot read a message by its link."""

    async def conversation(self, workspace: Workspace, channel: str, message: str) -> Conversation | None:
        """The thread that a linked message is in, without Moot's own posts. None if Moot cannot see it."""

    async def guests(self, workspace: Workspace, channel: str) -> Collection[str]:
        """The people in a channel who cannot read the workspace's public channels from outside."""
