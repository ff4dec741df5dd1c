"""What Moot keeps in order to take a platform's requests over HTTP."""

from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Row


class NonceRow(Row, table=True):
    """A value that counts once, such as a request's signature."""

    __tablename__ = "nonce"
    __table_args__ = (UniqueConstraint("key"),)

    key: str
    until: datetime = Field(index=True)
