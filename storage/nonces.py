"""Values that count once, whichever process meets them."""

from datetime import datetime, timedelta

from sqlalchemy import delete
from sqlmodel import Session, col

from storage.database import insert_new
from storage.tables.hosting import NonceRow


def add(session: Session, key: str, now: datetime, life: timedelta) -> bool:
    """Keep `key` for a while, and drop those that have expired. False means that it was there already."""
    session.exec(delete(NonceRow).where(col(NonceRow.until) <= now))
    return insert_new(session, NonceRow(key=key, until=now + life))


def spend(session: Session, key: str, now: datetime) -> bool:
    """Remove `key`. False means that it was not there, or has expired."""
    live = delete(NonceRow).where(col(NonceRow.key) == key, col(NonceRow.until) > now)
    return bool(session.exec(live).rowcount)
