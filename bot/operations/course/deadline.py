"""Setting and moving a topic's deadline."""

from datetime import datetime

from bot.operations.deciding import answers
from bot.operations.transaction.advance import apply
from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.operations.workspace.due_dates import read_by
from bot.rules.course import deadline
from bot.rules.course.events import Extend, not_now
from bot.rules.course.post_subjects import About, Subject
from bot.rules.deciding import sign_off
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import VOTE_PHASES
from bot.rules.topic.transcript import Notice
from storage.vocabulary import Phase


def read(call: Call, typed: str) -> datetime:
    by = read_by(call, typed).at
    if by > call.now + deadline.FURTHEST:
        message = f"That is {by:%d %B %Y}. A deadline can be at most {deadline.FURTHEST.days} days away."
        raise Refusal("bad_value", message, field="by")
    return by


def set_deadline(scope: Scope, by: datetime, lead: str = "") -> str:
    """Fit the topic to `by`, and say so in its thread. Return what had to be cut, in sentences."""
    check_is_early_enough(scope)
    scope.set_plan(by=by, by_set_at=scope.now)
    if scope.course.extended:
        apply(scope, Extend(scope.now))
    cuts = ""
    if scope.course.phase is Phase.SETUP:
        planned = scope.course.rounds
        scope.set_course(deadline.fitting_course(scope.debate, by, scope.now))
        cuts = " ".join(deadline.squeeze(scope.debate, planned, by - scope.now))
    scope.append(Notice(text=" ".join(filter(None, [lead, cuts])), deadline=by))
    if ballot := scope.debate.ballot:
        scope.redraw(Subject(About.MESSAGE, ballot.seq))
        for who in sign_off.named(scope.debate):
            answers.redraw_requests(scope, who.key)
    return cuts


def check_is_early_enough(scope: Scope) -> None:
    course = scope.course
    if course.phase is Phase.DECISION or (course.phase in VOTE_PHASES and course.released):
        raise not_now(scope.debate, "It is too late to move the deadline")
