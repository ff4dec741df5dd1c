"""Deleting who chose what, as soon as a secret vote is over."""

from sqlalchemy import delete
from sqlmodel import col

from bot.operations.transaction.scope import Scope
from bot.rules.deciding.ballots.single import IN_SECRET
from storage.database import overwrite_after_commit
from storage.tables.topics import ReactionRow
from storage.tables.workspaces import FormDraftRow


def unlink(scope: Scope) -> None:
    """Delete the secret votes, and what anybody left in a half-filled ballot form."""
    for row in scope.rows(ReactionRow, ReactionRow.mark == IN_SECRET):
        scope.remove(row)
    ballots = col(FormDraftRow.form).contains(f"topic={scope.debate.id}&name=vote")
    scope.session.exec(delete(FormDraftRow).filter_by(workspace_id=scope.row.workspace_id).where(ballots))
    overwrite_after_commit(scope.session)
