"""Turns at a rate limit, booked in the database so that every process counts the others' calls."""

from dataclasses import dataclass

from sqlalchemy import Double, bindparam, case, update
from sqlmodel import Session, col, select

from storage.database import insert_new
from storage.tables.work import PaceRow

_CLOCK_STEP_SECONDS = 5  # More than the processes' clocks differ by, or than a booking waits for its row.

_NOW = bindparam("now", type_=Double[float]())
_BOOKED, _HELD = col(PaceRow.booked_until), col(PaceRow.held_until)
# After the clock steps back, the bookings would otherwise hold every call up for as long as the step.
_STEPPED = col(PaceRow.booked_at) > _NOW + _CLOCK_STEP_SECONDS
_BOOK = (
    update(PaceRow)
    .where(col(PaceRow.key) == bindparam("limit"))
    .values(
        booked_at=_NOW,
        booked_until=case((_STEPPED | (_BOOKED < _NOW), _NOW), else_=_BOOKED) + bindparam("apart"),
        held_until=case((_STEPPED, 0.0), else_=_HELD),
    )
    .returning(_BOOKED)
)


@dataclass(frozen=True)
class Limit:
    """`burst` calls may go at once, and the rest `seconds_apart`."""

    key: str
    seconds_apart: float
    burst: int


def book(session: Session, limit: Limit, now: float) -> float:
    """Take the next turn, and return when it comes."""
    values = {"limit": limit.key, "now": now, "apart": limit.seconds_apart}
    booked_until: float | None = session.connection().execute(_BOOK, values).scalar()
    if booked_until is None:
        insert_new(session, PaceRow(key=limit.key, booked_at=now, booked_until=now, held_until=0))
        return book(session, limit, now)
    return booked_until - limit.burst * limit.seconds_apart


def hold(session: Session, limit: Limit, until: float) -> None:
    """Give no turn before `until`, and no burst then."""
    row = session.exec(select(PaceRow).filter_by(key=limit.key).with_for_update()).one()
    if until > row.held_until:
        row.held_until = until
        row.booked_until = max(row.booked_until, until + limit.burst * limit.seconds_apart)


def is_held(session: Session, limit: Limit, now: float) -> bool:
    return session.exec(select(PaceRow.held_until).filter_by(key=limit.key)).one() > now
