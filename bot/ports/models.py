"""What the debate needs from a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar, runtime_checkable

from pydantic import BaseModel

from bot.rules.arguing.evidence import Document

T = TypeVar("T")
Schema = TypeVar("Schema", bound=BaseModel)

EVIDENCE_CHARS = 100_000
"""The default for the evidence in one prompt. Cost bounds it, not a hosted model's context."""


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
        too_long: The prompt does not fit. A shorter one may.
        usage: What the failed call still cost.
    """

    def __init__(
        self,
        message: str,
        *,
        transient: bool = False,
        malformed: bool = False,
        too_long: bool = False,
        usage: Usage | None = None,
    ) -> None:
        super().__init__(message)
        self.transient = transient
        self.malformed = malformed
        self.too_long = too_long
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
class Researcher(Protocol):
    """A model that can search the web."""

    async def research(
        self, prompt: Prompt, *, searches: int, fetches: int
    ) -> Answered[tuple[Document, ...]]:
        """The pages that it fetched, within that budget. What it only saw in a search result is left out."""


@runtime_checkable
class SmallModel(Protocol):
    """A model that is only reliable in small steps. What it makes is marked as a preview."""

    @property
    def name(self) -> str: ...

    async def choose(
        self, prompt: Prompt, choices: Sequence[str], *, start: str = ""
    ) -> Answered[list[float]]:
        """The probability of each choice as the next words of a reply that begins with `start`."""

    async def complete(self, prompt: Prompt, start: str, *, max_tokens: int) -> Answered[str]:
        """The rest of the sentence, in a reply that begins with `start`."""

    async def close(self) -> None: ...
