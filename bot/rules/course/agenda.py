"""Everything that is due in a topic's present state: jobs for models, and deadlines.

The stored tasks are updated to match this list after every change. A task's key names its
purpose, so work that is no longer listed is withdrawn, and an escalation about it is closed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum, auto

from bot.rules.course import deadline, spending
from bot.rules.course.events import agent_judges, pause_length
from bot.rules.deciding import sign_off
from bot.rules.deciding.votes import passed
from bot.rules.topic.debate import HANDED_TO_ADMINS, PAUSE_PHASES, VOTE_PHASES, Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.roles import CONDUCTOR, Role
from bot.rules.topic.transcript import Challenge, ReviewDue
from storage.vocabulary import Cause, Lane, Phase

_REVIEW_TIME = time(9, tzinfo=UTC)


class Job(StrEnum):
    FRAME = auto()
    RESEARCH = auto()
    TURN = auto()
    STANCE = auto()
    PROPOSAL = auto()
    CHALLENGE = auto()
    ANSWER = auto()
    REVIEW = auto()
    VERDICT = auto()
    CATCH_UP = auto()
    COUNT = auto()
    RECHECK = auto()


class Deadline(StrEnum):
    CONTINUE = auto()
    CALL = auto()
    REMIND = auto()
    REQUEST = auto()
    REQUEST_AGAIN = auto()
    ESCALATE = auto()
    CHASE = auto()
    RESUME = auto()
    ABANDON = auto()


@dataclass(frozen=True)
class Work:
    """One job or deadline that is due.

    `about` is a question's or a challenge's id, a view's rotation, an escalation's number or its cause.
    `role` is the seat concerned, or for an undecided challenge its id. For a request to vote or approve,
    `role` is the person's id, and `about` the number of the ballot's or the proposal's message.
    """

    kind: Job | Deadline
    key: str
    due_at: datetime
    role: str = ""
    about: str = ""

    @property
    def lane(self) -> Lane:
        return Lane.JOB if isinstance(self.kind, Job) else Lane.DEADLINE

    def starts(self, now: datetime) -> datetime:
        """When its task is due. Work that waits for nothing is due now, even if the clock stepped back."""
        at_once = self.kind in (Deadline.CALL, Deadline.REQUEST) or (
            self.lane is Lane.JOB and self.kind is not Job.RECHECK
        )
        return min(self.due_at, now) if at_once else self.due_at


def agenda(debate: Debate) -> dict[str, Work]:
    """Return the topic's jobs and deadlines, by key."""
    if not debate.is_open:
        return {work.key: work for work in _review_date(debate)}
    return {
        work.key: work
        for work in (
            *_jobs(debate),
            *_phase_deadlines(debate),
            *_requests(debate),
            *_standing_deadlines(debate),
        )
    }


def awaited_people(debate: Debate) -> tuple[Role, ...]:
    """The seats whose holder owes a turn, a review, a proposal or a ruling, and is not a persona."""
    seats = (
        (debate.judge,)
        if debate.phase is Phase.RULING and not debate.awaited_answers
        else debate.awaited_sides
    )
    if debate.phase is Phase.REVIEW and (debate.mode is Mode.CONSENSUS or agent_judges(debate)):
        seats = (facilitator(debate),)
    return tuple(seat for seat in seats if seat.by_hand)


def facilitator(debate: Debate) -> Role:
    """The role that facilitates a consensus: the judge, or the conductor if that seat is empty."""
    return debate.judge if debate.judge.holder else debate.role(CONDUCTOR)


def turn_due(debate: Debate, seat: Role) -> datetime:
    """When a seat's turn is due, counted from the phase's start or from its seating, whichever is later."""
    start = max(debate.course.since, seat.bindings[0].since)
    return _ends(debate, start, debate.plan.policy.turn_time)


def phase_due(debate: Debate) -> datetime | None:
    """When the present wait runs out, if it has a deadline of its own."""
    course = debate.course
    if debate.phase in VOTE_PHASES:
        usual = course.since + debate.plan.policy.vote_time
        return _extended(debate, deadline.binding(debate, course.since) or usual)
    if debate.awaited_answers:
        asked, _ = debate.awaited_answers[-1]
        return _ends(debate, asked.at, debate.plan.policy.turn_time)
    if debate.phase in PAUSE_PHASES:
        length = pause_length(debate)
        return None if length is None else _ends(debate, course.since, length)
    return max((turn_due(debate, seat) for seat in awaited_people(debate)), default=None)


def _ends(debate: Debate, start: datetime, usual: timedelta) -> datetime:
    """When a wait ends, as the topic's deadline has cut it or the conductor has extended it."""
    return _extended(debate, deadline.fitted(debate, start, usual))


def _extended(debate: Debate, due: datetime) -> datetime:
    return max(due, debate.course.extended or due)


def _review_date(debate: Debate) -> Iterator[Work]:
    day = debate.resolution.review_on if debate.resolution else None
    if day and debate.latest(ReviewDue) is None:
        yield Work(Job.RECHECK, "recheck", datetime.combine(day, _REVIEW_TIME))


def _jobs(debate: Debate) -> Iterator[Work]:
    course = debate.course

    def job(kind: Job, role: str = "", about: str = "") -> Work:
        return Work(kind, f"{kind}:{role}:{about}:r{course.revision}", course.since, role, about)

    if not course.framed:
        yield job(Job.FRAME)
    for side in debate.unresearched:  # No revision in the key: research survives a seat change.
        yield Work(Job.RESEARCH, f"research:{side.name}", course.since, side.name)
    contest = debate.mode is Mode.DEBATE
    speakers = () if debate.unresearched else debate.awaited_sides
    yield from (job(Job.TURN if contest else Job.STANCE, side.name) for side in speakers if side.by_persona)
    for challenge in debate.challenges_for_judge:
        yield Work(Job.CHALLENGE, f"challenge:{challenge.id}", course.since, about=challenge.id)
    if contest and debate.awaits_replies:
        yield Work(Job.CATCH_UP, f"catch_up:{course.sitting}", course.since)
    elif debate.phase in (Phase.REVIEW, Phase.RULING) and debate.judge.by_persona:
        if not debate.reviewed:
            yield job(Job.REVIEW if contest else Job.PROPOSAL)
        if debate.phase is Phase.RULING:
            yield from (job(Job.VERDICT, about=str(rotation)) for rotation in debate.unjudged_views or ())
    if debate.phase in VOTE_PHASES and course.released:
        yield job(Job.COUNT)
    for question in debate.questions_for_personas:
        # Keyed on the binding, not the revision, so that a new round does not cancel the answer.
        speaker = debate.role(question.to).bindings[0].id
        yield Work(Job.ANSWER, f"answer:{question.id}:b{speaker}", course.since, question.to, question.id)


def _phase_deadlines(debate: Debate) -> Iterator[Work]:
    course = debate.course
    stage = f"{course.phase}:{course.round}.{course.sitting}"

    def escalate(cause: Cause, at: datetime, role: str = "") -> Work:
        return Work(Deadline.ESCALATE, f"{cause}:{role}:{stage}:{at.timestamp():.0f}", at, role, cause)

    for seat in awaited_people(debate):
        holder, due = seat.bindings[0], turn_due(debate, seat)
        start = max(course.since, holder.since)
        yield Work(Deadline.CALL, f"call:b{holder.id}:{stage}", start, seat.name)
        yield Work(Deadline.REMIND, f"remind:b{holder.id}:{stage}", start + (due - start) / 2, seat.name)
        yield escalate(Cause.MISSED_DEADLINE, due, seat.name)
    for side in debate.awaited_sides:
        if side.holder is None:
            yield escalate(Cause.EMPTY_SEAT, course.since, side.name)
    if debate.phase is Phase.STALEMATE:
        yield escalate(Cause.STALEMATE, course.since)

    if by := debate.plan.by:
        if debate.phase is Phase.DECISION and course.since >= by:
            yield escalate(Cause.DEADLINE, course.since)
            return  # This one message also gives the count and asks for the decision.
        if course.since < by and debate.phase not in VOTE_PHASES:
            yield escalate(Cause.DEADLINE, by)

    timed = debate.phase in PAUSE_PHASES | VOTE_PHASES or bool(debate.awaited_answers)
    if timed and not course.released and (end := phase_due(debate)):
        yield Work(Deadline.CONTINUE, f"continue:{stage}:{end.timestamp():.0f}", end)
    elif debate.phase is Phase.DECISION and debate.vote_result and not passed(debate.vote_result.tally):
        yield escalate(Cause.FAILED_VOTE, _extended(debate, course.since))
    elif debate.phase in (Phase.SETUP, Phase.DECISION) or (timed and not course.released):
        if debate.phase is Phase.DECISION:
            conductor = debate.role(CONDUCTOR).bindings[0].id
            yield Work(Deadline.CALL, f"call:b{conductor}:{stage}", course.since, CONDUCTOR)
        ends = _ends(debate, course.since, debate.plan.policy.wait_time)
        if ends != debate.plan.by:  # The deadline has an escalation of its own.
            yield escalate(Cause.WAITING, ends)


def _requests(debate: Debate) -> Iterator[Work]:
    """Ask the named people for their vote, and approvers for their answer to a proposal. Remind each once."""
    asked = []
    if debate.ballot and debate.phase in VOTE_PHASES and (closes := phase_due(debate)):
        asked += [(who, debate.ballot.seq, debate.course.since, closes) for who in sign_off.not_voted(debate)]
    if pending := sign_off.proposal(debate):
        entry, wait = pending[0], debate.plan.policy.wait_time
        asked += [
            (who, entry.seq, entry.at, deadline.fitted(debate, entry.at, wait))
            for who in sign_off.not_answered(debate)
        ]
    for who, number, start, end in asked:
        seated = (b.since for role in debate.roles for b in role.bindings if who.same(b.holder))
        since = max(start, *seated)
        for kind, due in ((Deadline.REQUEST, since), (Deadline.REQUEST_AGAIN, since + (end - since) / 2)):
            yield Work(kind, f"{kind}:{who.key}:{number}", due, who.key, str(number))


def _standing_deadlines(debate: Debate) -> Iterator[Work]:
    """The deadlines that apply in every phase: chasing escalations, challenges, and abandoning."""
    policy = debate.plan.policy
    for escalation in debate.escalations:
        # One key for both, so that a chase stored by an earlier version resumes its debate too.
        key = f"chase:{escalation.number}:{escalation.level}"
        if escalation in spending.stopped_for_the_day(debate):
            yield Work(Deadline.RESUME, key, spending.next_day(escalation.asked_at))
        elif escalation.level < HANDED_TO_ADMINS:
            again = escalation.asked_at + policy.wait_time
            yield Work(Deadline.CHASE, key, again, about=str(escalation.number))
    yield from _undecided_challenges(debate)
    idle = max(debate.active_at, debate.plan.by or debate.active_at) + timedelta(days=policy.idle_days)
    yield Work(Deadline.ABANDON, "abandon", _extended(debate, idle))


def _undecided_challenges(debate: Debate) -> Iterator[Work]:
    """Escalate challenges that no model will decide: after `wait_hours` if a person judges, else at once."""
    if not debate.course.framed or debate.challenges_for_judge:
        return
    undecided = debate.open_challenges
    wait = debate.plan.policy.wait_time if debate.judge.by_person else timedelta(0)
    for entry, raised in debate.said(Challenge):
        if raised in undecided:
            due = entry.at + wait
            key = f"undecided:{raised.id}:{due.timestamp():.0f}"
            yield Work(Deadline.ESCALATE, key, due, raised.id, Cause.CHALLENGE)


STOPPED = (Cause.MODEL_FAILED, Cause.BUDGET_SPENT)
"""The escalation causes that mean a model's job was given up."""
STUCK = (*STOPPED, Cause.UNDELIVERED)
"""The causes that mean a job or a post was given up. A retry closes these escalations."""
