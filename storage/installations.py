"""The Slack workspaces that have installed Moot, with their tokens encrypted."""

from dataclasses import dataclass, field
from datetime import datetime

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import delete
from sqlmodel import Session, col, select

from storage.database import insert_new
from storage.tables.hosting import InstallationRow


@dataclass(frozen=True)
class Installed:
    """`token` is empty if it was encrypted under another key."""

    team: str
    bot_user: str
    token: str = field(repr=False)


def save(session: Session, key: str, installed: Installed, now: datetime) -> None:
    encrypted = _cipher(key).encrypt(installed.token.encode()).decode()
    session.exec(delete(InstallationRow).where(col(InstallationRow.team) == installed.team))
    insert_new(
        session,
        InstallationRow(team=installed.team, bot_user=installed.bot_user, encrypted_token=encrypted, at=now),
    )


def load(session: Session, key: str) -> list[Installed]:
    rows = session.exec(select(InstallationRow).order_by(InstallationRow.team))
    return [Installed(row.team, row.bot_user, _decrypted(key, row.encrypted_token)) for row in rows]


def remove(session: Session, team: str, *, made_by: datetime) -> None:
    """News of a removal can come late, so an installation that was made since then stays."""
    old = col(InstallationRow.team) == team, col(InstallationRow.at) <= made_by
    session.exec(delete(InstallationRow).where(*old))


def _cipher(key: str) -> Fernet:
    """A key from openssl is base64 with + and /, and Fernet takes only the form with - and _."""
    return Fernet(key.replace("+", "-").replace("/", "_"))


def _decrypted(key: str, encrypted: str) -> str:
    try:
        return _cipher(key).decrypt(encrypted).decode()
    except InvalidToken:
        return ""
