"""What Moot keeps in order to take a platform's requests over HTTP."""

from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Row


class NonceRow(Row, table=True):
    """A value that counts once: a request's signature, or the state of an installation that has begun."""

    __tablename__ = "nonce"
    __table_args__ = (UniqueConstraint("key"),)

    key: str
    until: datetime = Field(index=True)


class InstallationRow(Row, table=True):
    """A Slack workspace that has installed Moot by OAuth."""

    __tablename__ = "installation"
    __table_args__ = (UniqueConstraint("team"),)

    team: str
    bot_user: str
    encrypted_token: str
    at: datetime
