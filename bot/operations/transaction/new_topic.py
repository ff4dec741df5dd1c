"""A new topic's row and standing roles, whether it is started or imported."""

from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.rules.topic.debate import Course
from bot.rules.topic.policy import Plan
from bot.rules.topic.roles import CONDUCTOR, JUDGE, OBSERVER
from storage.tables.content import TopicRow
from storage.tables.topics import RoleRow
from storage.tables.workspaces import WorkspaceRow
from storage.vocabulary import RoleKind


def create(
    call: Call,
    workspace: WorkspaceRow,
    question: str,
    plan: Plan,
    course: Course,
    *,
    channel: str,
    thread: str | None = None,
    alias: str | None = None,
    sealed: bool = False,
) -> Scope:
    """Give a topic the next number of `workspace`, which the caller has locked."""
    workspace.topics += 1
    row = TopicRow(
        workspace_id=workspace.id,
        number=workspace.topics,
        alias=alias,
        channel=channel,
        thread=thread,
        sealed=sealed,
        question=question,
        folded=question.casefold(),
        state=course.state,
        plan=plan.model_dump(mode="json"),
        course=course.model_dump(mode="json"),
        created_at=call.now,
        active_at=call.now,
    )
    call.session.add(row)
    call.session.flush()
    scope = Scope(call.session, row, call.actor.workspace, call.now)
    for name in (CONDUCTOR, JUDGE, OBSERVER):
        scope.add(RoleRow(topic_id=row.id, name=name, kind=RoleKind(name)))
    return scope
