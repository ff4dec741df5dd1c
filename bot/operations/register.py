"""Entering records in a workspace's decision log."""

from datetime import date

from bot.operations.call import lock_workspace
from bot.operations.scope import Scope
from bot.rules.decisions import Decision
from bot.rules.records import Record, make_record
from storage.tables.records import RecordRow


def keep_decision(scope: Scope, decision: Decision, review: date | None) -> Record:
    workspace = lock_workspace(scope.session, scope.row.workspace_id)
    workspace.records += 1
    record = make_record(scope.debate, workspace.records, decision, review, scope.spend(), scope.now)
    scope.session.add(
        RecordRow(
            workspace_id=workspace.id,
            number=workspace.records,
            topic_id=scope.row.id,
            title=record.question,
            status=decision.status,
            body=record.model_dump(mode="json"),
            folded="\n".join([record.question, decision.text, decision.reason]).casefold(),
            at=scope.now,
        )
    )
    return record
