"""Opening topics with no access check, for Moot's own background work."""

from datetime import datetime

from sqlalchemy import bindparam
from sqlmodel import Session, select

from bot.operations.transaction.scope import Scope
from bot.rules.identity import Workspace
from storage.tables.content import TopicRow
from storage.tables.workspaces import WorkspaceRow
from storage.vocabulary import Platform

# These run in nearly every transaction, and building a statement takes longer than running it.
_TOPIC = (
    select(TopicRow, WorkspaceRow.platform, WorkspaceRow.key)
    .join(WorkspaceRow)
    .where(TopicRow.id == bindparam("topic"))
)
_LOCKED_TOPIC = _TOPIC.with_for_update(of=TopicRow, key_share=True)


def system_scope(session: Session, key: int, now: datetime, *, lock: bool) -> Scope:
    """Open a topic for Moot's own work on it."""
    row, platform, workspace = session.exec(_LOCKED_TOPIC if lock else _TOPIC, params={"topic": key}).one()
    return Scope(session, row, Workspace(Platform(platform), workspace), now)
