"""Opening topics with no access check, for Moot's own background work."""

from datetime import datetime

from sqlmodel import Session, select

from bot.operations.transaction.scope import Scope
from bot.rules.identity import Workspace
from storage.tables.content import TopicRow
from storage.tables.workspaces import WorkspaceRow


def system_scope(session: Session, key: int, now: datetime, *, lock: bool) -> Scope:
    """Open a topic for Moot's own work on it."""
    query = select(TopicRow, WorkspaceRow).join(WorkspaceRow).where(TopicRow.id == key)
    row, workspace = session.exec(query.with_for_update(of=TopicRow, key_share=True) if lock else query).one()
    return Scope(session, row, Workspace(workspace.platform, workspace.key), now)
