"""The time that every process on one database agrees on."""

import time
from datetime import UTC, datetime, timedelta

from sqlalchemy import func
from sqlmodel import Session, select

from storage.database import Database

SYNC_SECONDS = 10


class DatabaseClock:
    """The server's time, since a host whose clock is fast would take live leases and fire deadlines early.

    The processes on a SQLite file share one host, and so its clock.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading: tuple[datetime, float] | None = None

    def now(self) -> datetime:
        if self._reading is None:
            return datetime.now(UTC)
        told, when = self._reading
        return told + timedelta(seconds=time.monotonic() - when)

    async def synchronise(self) -> None:
        if self._database.is_server:
            self._reading = await self._database.read(_ask)


def _ask(session: Session) -> tuple[datetime, float]:
    told: datetime = session.exec(select(func.clock_timestamp())).one()
    return told.astimezone(UTC), time.monotonic()
