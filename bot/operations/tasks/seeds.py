"""Queueing a ballot's seeds: Moot's own reactions, which people click to vote."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.operations.transaction.scope import Scope
from bot.ports.chat import Place, Posted
from bot.rules.topic.debate import VOTE_PHASES
from storage import tasks
from storage.tasks import Lease

SEED = "seed"
"""The kind of outbox task that adds them."""


@dataclass(frozen=True)
class Seeds:
    place: Place
    ballot: Posted
    emoji: Sequence[str]


def enqueue(scope: Scope, recipient: str, ballot: Posted, emoji: Sequence[str]) -> None:
    if scope.workspace.traits.has_reactions:
        task = scope.outbox_task(
            SEED, recipient, scope.now, channel=ballot.channel, message=ballot.message, emoji=list(emoji)
        )
        task.stream = None  # Reactions have a rate limit of their own, so no post or edit waits for them.
        tasks.enqueue(scope.session, task)


def wanted(scope: Scope, lease: Lease) -> Seeds | None:
    """What the task is to add, or None if the vote has closed meanwhile."""
    if scope.course.phase not in VOTE_PHASES:
        return None
    asked = lease.payload
    return Seeds(scope.place(asked["to"]), Posted(asked["channel"], asked["message"]), asked["emoji"])
