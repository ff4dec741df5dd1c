"""What came of moving material in or between workspaces."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.results.base import Result


@dataclass(frozen=True)
class Arrival:
    """A topic or a record under its new id. `was` is its file, or the id that it had before."""

    id: str
    was: str
    title: str


@dataclass(frozen=True)
class Imported(Result):
    """What an import added and skipped. `known` counts the items that the workspace had already."""

    topics: tuple[Arrival, ...] = ()
    records: tuple[Arrival, ...] = ()
    skipped: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    known: int = 0


@dataclass(frozen=True)
class Reconciled(Result):
    topics: tuple[Arrival, ...]
    records: tuple[Arrival, ...]
    skipped: tuple[str, ...]

    @property
    def ids(self) -> Mapping[str, str]:
        return {arrival.was: arrival.id for arrival in (*self.topics, *self.records)}
