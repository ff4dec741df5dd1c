"""Asking the conductor, and then the admins, to step in."""

from bot.commands.catalog.debating import Escalate
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import close_escalation, done, settle
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.rules.course.agenda import STUCK
from bot.rules.course.post_subjects import ADMINS, About, Subject
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import HANDED_TO_ADMINS
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.topic.transcript import Notice
from storage import tasks
from storage.tables.topics import EscalationRow
from storage.tables.work import TaskRow
from storage.vocabulary import Cause, TaskState


def raise_escalation(
    scope: Scope, cause: Cause, *, work: str | None = None, role: str = "", detail: str = "", by: str = ""
) -> int:
    number = len(scope.escalations) + 1
    row = EscalationRow(
        topic_id=scope.row.id,
        number=number,
        cause=cause,
        work=work,
        role=role,
        detail=detail,
        raised_by=by,
        asked_at=scope.now,
    )
    scope.add(row)
    scope.tell(scope.people(CONDUCTOR), Subject(About.ESCALATION, number))
    return number


def report_failure(scope: Scope, cause: Cause, work: str | None, detail: str) -> None:
    """Escalate a failed task, once however many fail alike, and name the cause in the thread."""
    if any((e.cause, e.detail) == (cause, detail) for e in scope.debate.escalations):
        return
    raise_escalation(scope, cause, work=work, detail=detail)
    scope.append(Notice(text=detail, hint=f"next {scope.debate.id}"))


def report_undelivered(scope: Scope, cause: str) -> None:
    """Tell the conductor, once, that the thread cannot be posted to."""
    if all(escalation.cause is not Cause.UNDELIVERED for escalation in scope.debate.escalations):
        raise_escalation(scope, Cause.UNDELIVERED, detail=f"Moot cannot post this debate. {cause}")
        settle(scope)


def retry(scope: Scope) -> int:
    """Queue again whatever has failed, and return how much that is."""
    failed = scope.rows(TaskRow, TaskRow.state == TaskState.FAILED)
    for task in failed:
        tasks.revive(scope.session, task, scope.now)
    for escalation in scope.debate.escalations:
        if escalation.cause in STUCK:
            close_escalation(scope, escalation.number)
    return len(failed)


def chase(scope: Scope, number: int) -> None:
    """Ask the conductor once more, and after that the admins."""
    row = scope.escalations[number - 1]
    row.level, row.asked_at = row.level + 1, scope.now
    if row.level < HANDED_TO_ADMINS:
        scope.tell(scope.people(CONDUCTOR), Subject(About.REPEAT, number))
    else:
        scope.tell([ADMINS], Subject(About.ADMINS, number))


@operation(Escalate)
def escalate(call: Call, command: Escalate) -> Result:
    if call.actor.identity.is_agent:  # Even a blind judge, which may not read the topic, can call for help.
        scope = gate.admit_change(gate.seat_in(call, command, lock=True), command)
    else:
        scope = gate.change_topic(call, command)
    debate = scope.debate
    if command.close is not None:
        permissions.conduct(call, scope, Power.CLOSE_ESCALATION)
        if not any(e.number == command.close and e.cause is Cause.RAISED for e in debate.escalations):
            message = "Only an open escalation from a person is closed so. Others end when acted on."
            raise Refusal("unknown_target", message, hint="inbox")
        close_escalation(scope, command.close)
        return done(scope, f"Marked as handled in {debate.id}.")
    role = permissions.participant(call, scope)
    if not command.text:
        raise Refusal("missing_value", "Say what is wrong.", hint=f"escalate {debate.id} TEXT", field="text")
    raise_escalation(
        scope,
        Cause.RAISED,
        role=role,
        detail=f"{call.actor.identity.called}: {command.text}",
        by=call.actor.identity.key,
    )
    return done(scope, f"Sent to {debate.id}'s conductor. If they do not answer, it goes to the admins.")
