"""Results about actions."""

from dataclasses import dataclass

from bot.results.base import Result
from bot.rules.records.actions import Action


@dataclass(frozen=True)
class Assigned:
    """An action, with the id and the title of its record."""

    record: str
    title: str
    action: Action
    overdue: bool = False


@dataclass(frozen=True)
class ActionChanged(Result):
    """`news` finishes a sentence about the action, such as "is done"."""

    assigned: Assigned
    news: str
