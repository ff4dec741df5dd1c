"""What the debate needs from the outside. Adapters implement these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Protocol, TypeVar, runtime_checkable

from pydantic import BaseModel

from bot.cards.blocks import Card
from bot.commands.grammar import Upload
from bot.rules.evidence import Document
from bot.rules.identity import Actor, Identity, Workspace

T = TypeVar("T")
Schema = TypeVar("Schema", bound=BaseModel)


class Clock(Protocol):
    def now(self) -> datetime:
        """The current time, with a time zone."""


# Models


@dataclass(frozen=True)
class Usage:
    """One call's tokens. `input_tokens` excludes cached ones; `dollars` is None if the price is unknown."""

    model: str
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    dollars: float | None = None


@dataclass(frozen=True)
class Answered(Generic[T]):
    value: T
    usage: Usage


@dataclass(frozen=True)
class Prompt:
    """A fresh request. `rules` and each part of `context` repeat between calls, so they are worth caching."""

    rules: str
    context: tuple[str, ...]
    task: str


class ModelError(Exception):
    """A call gave nothing usable. The message is shown in the thread, so it holds no secret.

    Attributes:
        transient: The same call may succeed a little later.
        malformed: The model answered, but not in the schema; it can be told so and asked again.
        usage: What the failed call still cost.
    """

    def __init__(
        self, message: str, *, transient: bool = False, malformed: bool = False, usage: Usage | None = None
    ) -> None:
        super().__init__(message)
        self.transient = transient
        self.malformed = malformed
        self.usage = usage


class Model(Protocol):
    """A model that can write a whole turn."""

    @property
    def name(self) -> str: ...

    @property
    def evidence_chars(self) -> int:
        """How much evidence one prompt may hold."""

    async def structured(self, prompt: Prompt, schema: type[Schema]) -> Answered[Schema]: ...

    async def close(self) -> None: ...


@runtime_checkable
class SmallModel(Protocol):
    """A model that is only reliable in small steps. What it makes is marked as a preview."""

    @property
    def name(self) -> str: ...

    async def choose(
        self, prompt: Prompt, choices: Sequence[str], *, start: str = ""
    ) -> Answered[list[float]]:
        """The probability of each choice as the next word of a reply that begins with `start`."""

    async def complete(self, prompt: Prompt, start: str, *, max_tokens: int) -> Answered[str]:
        """The rest of the sentence, in a reply that begins with `start`."""

    async def close(self) -> None: ...


# Chat platforms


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


class ChatError(Exception):
    """The platform did not do it. The message names the cause and the way out.

    Attributes:
        permanent: Trying again cannot help until a person mends something.
        retry_after: The seconds that a rate limit asks for.
    """

    def __init__(self, message: str, *, permanent: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.permanent = permanent
        self.retry_after = retry_after


class Chat(Protocol):
    """One platform's outgoing side. Every call may raise `ChatError`, and none retries a post itself."""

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
        """Every reaction that is on a message now, leaving out those of bots."""

    async def actor(self, workspace: Workspace, person: str) -> Actor | None:
        """A person as if they wrote in their DM now; None for a bot, or if they are not in the workspace."""

    async def admins(self, workspace: Workspace) -> Sequence[Identity]: ...


Chats = Mapping[str, Chat]
"""The running adapters, by platform."""


# Evidence


class Sources(Protocol):
    async def read(self, source: Upload | str) -> Document:
        """Turn an uploaded file or typed text into a document, or raise a `Refusal` that names the cause.

        A string is never treated as a path.
        """
