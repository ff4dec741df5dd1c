"""The audit trail: who used a special power, and what Moot did by itself."""

from datetime import datetime

from sqlmodel import Session, col, select

from bot.commands.catalog.admin import ShowAudit
from bot.operations.transaction import permissions
from bot.operations.transaction.call import Call, operation
from bot.results.admin import (
    AuditLine,
    AuditShown,
)
from bot.results.base import Result
from storage.tables.workspaces import AuditRow


def audit_own(session: Session, workspace: int, action: str, subject: str, now: datetime) -> None:
    """Note something that Moot did by itself."""
    session.add(AuditRow(workspace_id=workspace, actor="", action=action, subject=subject, at=now))


@operation(ShowAudit, writes=False)
def show_audit(call: Call, command: ShowAudit) -> Result:
    permissions.require_admin(call, "read the audit trail")
    page, size = max(command.page, 1), call.page_size
    newest = select(AuditRow).filter_by(workspace_id=call.workspace_id).order_by(col(AuditRow.id).desc())
    rows = call.session.exec(newest.offset((page - 1) * size).limit(size + 1)).all()
    lines = (AuditLine(row.at, row.actor, row.action, row.subject) for row in rows[:size])
    return AuditShown(tuple(lines), page, len(rows) > size)
