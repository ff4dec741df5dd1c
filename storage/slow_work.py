"""Slow computing that a write transaction needs, done while nothing is locked.

The transaction is rolled back, the work is done on a thread of its own, and the transaction is run again with
the outcome at hand. So it still decides from what it reads under its lock.
"""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from sqlmodel import Session

T = TypeVar("T")

Outcomes = list[tuple[object, Future[Any]]]
"""What one write has had computed so far, each with the inputs that it was computed from."""

OUTCOMES = "outcomes"
_MOST_RESTARTS = 3


class Postponed(Exception):
    """Ends a transaction that needs `work` done first. Only `Database.write` catches it."""

    def __init__(self, inputs: object, work: Callable[[], object]) -> None:
        self.inputs, self._work = inputs, work

    def outcome(self) -> Future[Any]:
        """Do the work. What it raises is kept too, to be raised inside the transaction."""
        outcome: Future[Any] = Future()
        try:
            outcome.set_result(self._work())
        except Exception as error:
            outcome.set_exception(error)
        return outcome


def done_before(session: Session, inputs: object) -> Future[Any] | None:
    """The outcome that an earlier run of this transaction got for equal inputs."""
    return next((outcome for known, outcome in session.info.get(OUTCOMES, ()) if known == inputs), None)


def without_lock(session: Session, inputs: object, work: Callable[[], T]) -> T:
    """Have `work` done for `done_before` to find. It must depend only on `inputs`, and not use the session.

    A read does it at once. So does a write whose inputs keep changing, so that it ends.
    """
    if OUTCOMES in session.info and len(session.info[OUTCOMES]) < _MOST_RESTARTS:
        raise Postponed(inputs, work)
    return work()
