"""Turns at a rate limit, counted in the database so that every process knows of the others' calls.

No turn is booked ahead, since a process that died while it waited would leave its turns unused.
"""

from dataclasses import dataclass

from sqlalchemy import bindparam
from sqlmodel import Session, select

from storage.database import insert_new
from storage.tables.work import PaceRow

_CLOCK_STEP_SECONDS = 5  # More than the processes' clocks differ by, or than a process waits for the row.

_LOCKED = select(PaceRow).where(PaceRow.key == bindparam("limit")).with_for_update()


@dataclass(frozen=True)
class Limit:
    """`burst` calls may go at once, and the rest `seconds_apart`."""

    key: str
    seconds_apart: float
    burst: int

    @property
    def credit(self) -> float:
        """How many seconds ahead of the steady rate a call may go."""
        return (self.burst - 1) * self.seconds_apart


def take(session: Session, limit: Limit, now: float) -> float:
    """Take a turn and return 0, or return the seconds until there may be one."""
    row = _row(session, limit, now)
    early = round(row.spent_until - limit.credit - now, 3)
    if early > 0:
        return early
    row.spent_at, row.spent_until = now, max(row.spent_until, now) + limit.seconds_apart
    return 0


def hold(session: Session, limit: Limit, now: float, seconds: float) -> None:
    """Give no turn for so long, and no burst then."""
    row = _row(session, limit, now)
    row.spent_at, row.spent_until = now, max(row.spent_until, now + seconds + limit.credit)


def _row(session: Session, limit: Limit, now: float) -> PaceRow:
    row = session.exec(_LOCKED, params={"limit": limit.key}).first()
    if row is None:
        insert_new(session, PaceRow(key=limit.key, spent_at=now, spent_until=now))
        return _row(session, limit, now)
    if row.spent_at > now + _CLOCK_STEP_SECONDS:  # Or every call would wait for as long as the step back.
        row.spent_until = now
    return row
