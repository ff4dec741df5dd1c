"""The course of a debate. `advance` is the only thing that changes a state, a phase or the revision."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any, assert_never

from bot.rules.debate import FROZEN_PHASES, PAUSE_PHASES, TURN_PHASES, VOTE_PHASES, Course, Debate
from bot.rules.policy import MAX_ROUNDS, MIN_SIDES
from bot.rules.refusal import Refusal
from bot.rules.values import listed
from storage.vocabulary import Phase, State


class Happened(Enum):
    WORK_DONE = auto()
    FRAMED = auto()
    SEATS_CHANGED = auto()
    CONTINUE = auto()
    HOLD = auto()
    JUMP = auto()
    VOTES_COUNTED = auto()
    RESOLVE = auto()
    ARCHIVE = auto()


@dataclass(frozen=True)
class AddRounds:
    count: int


@dataclass(frozen=True)
class Extend:
    until: datetime


@dataclass(frozen=True)
class Excuse:
    role: str


@dataclass(frozen=True)
class Recall:
    """A side that was excused has a new holder."""

    role: str


Event = Happened | AddRounds | Extend | Excuse | Recall


class Effect(Enum):
    """What must be written along with a new course. Work that is due follows from `agenda`."""

    BEGIN = auto()
    REVEAL = auto()
    REVEAL_UNJUDGED = auto()
    FREEZE_VIEWS = auto()
    RULE = auto()
    OPEN_VOTE = auto()


@dataclass(frozen=True)
class Step:
    course: Course
    effects: tuple[Effect, ...] = ()


def first_course(rounds: int, now: datetime, *, autostart: bool) -> Course:
    return Course(rounds=rounds, closing_round=rounds if rounds > 1 else 0, since=now, released=autostart)


def advance(debate: Debate, event: Event, now: datetime) -> Step:
    """Apply one event, or refuse it. `WORK_DONE` takes one step that has become possible, if any has."""
    course = debate.course
    match event:
        case Happened.WORK_DONE:
            return _move_on(debate, now)
        case Happened.FRAMED:
            return Step(_with(course, framed=True, revision=course.revision + 1))
        case Happened.SEATS_CHANGED:
            return Step(_with(course, revision=course.revision + 1))
        case Happened.CONTINUE:
            return _release(debate)
        case Happened.HOLD:
            return _hold(debate)
        case Happened.JUMP:
            return _jump(debate, now)
        case Happened.VOTES_COUNTED:
            return Step(_enter(course, Phase.DECISION, now))
        case Happened.RESOLVE | Happened.ARCHIVE:
            return _resolve(debate, now) if event is Happened.RESOLVE else _archive(debate)
        case AddRounds(count):
            return _add_rounds(debate, count, now)
        case Extend(until):
            return Step(_with(course, extended=until))
        case Excuse(role) | Recall(role):
            others = tuple(name for name in course.excused if name != role)
            return Step(_with(course, excused=(*others, role) if isinstance(event, Excuse) else others))
        case _:
            assert_never(event)


def pause_length(debate: Debate) -> timedelta | None:
    """How long the present pause lasts by itself; None if only the conductor ends it."""
    if debate.course.held:
        return None
    if debate.phase is Phase.PAUSE:
        return debate.plan.pause
    return debate.plan.cross_with_people if any(s.by_hand for s in debate.sides) else debate.plan.cross


def not_now(debate: Debate, what: str) -> Refusal:
    """Refuse something that this phase does not admit, and say what it does."""
    awaited = listed([side.name for side in debate.awaited_sides])
    doing, hint = {
        Phase.SETUP: ("has not started. The conductor can start it", "next"),
        Phase.REVIEW: ("is being reviewed by the judge. You can ask a question meanwhile", "status"),
        Phase.PAUSE: ("is paused between rounds. The conductor can continue", "next"),
        Phase.CROSS_EXAMINATION: ("is in cross-examination. Ask a side, or continue as conductor", "next"),
        Phase.RULING: ("is waiting for the judge's ruling", "status"),
        Phase.STALEMATE: ("ended in a stalemate. You can vote for an option", "status"),
        Phase.VOTE: ("is open for votes", "status"),
        Phase.DECISION: ("is waiting for the conductor's decision", "status"),
        Phase.CLOSED: ("is over. You can still read it", "read"),
    }.get(debate.phase, (f"is in its {debate.phase}, waiting for {awaited}", "status"))
    return Refusal("wrong_phase", f"{what}: {debate.id} {doing}.", hint=f"{hint} {debate.id}")


def _with(course: Course, **changes: Any) -> Course:
    return course.model_copy(update=changes)


def _enter(course: Course, phase: Phase, now: datetime, **changes: Any) -> Course:
    fresh = {
        "phase": phase,
        "since": now,
        "revision": course.revision + 1,
        "released": False,
        "extended": None,
    }
    return _with(course, **(fresh | changes))


def _still_away(debate: Debate) -> tuple[str, ...]:
    """Being excused outlasts a round only for a seat that is empty."""
    return tuple(role for role in debate.course.excused if debate.role(role).holder is None)


def _next_round(debate: Debate, now: datetime) -> Course:
    number = debate.course.round + 1
    phase = Phase.CLOSING if number == debate.course.closing_round else Phase.REBUTTAL
    phase = phase if debate.turns else Phase.OPENING
    return _enter(debate.course, phase, now, state=State.ACTIVE, round=number, excused=_still_away(debate))


def _to_ruling(course: Course, now: datetime) -> Course:
    return _enter(course, Phase.RULING, now, sitting=course.sitting + 1, rounds=course.round, held=False)


def _move_on(debate: Debate, now: datetime) -> Step:
    course = debate.course
    if debate.phase is Phase.SETUP:
        if course.framed and course.released and all(side.holder for side in debate.sides):
            return Step(_next_round(debate, now), (Effect.BEGIN,))
    elif debate.phase in TURN_PHASES:
        return _end_round(debate, now)
    elif debate.phase is Phase.REVIEW:
        if debate.reviewed or not debate.judge.by_persona:
            before_closing = course.round + 1 == course.closing_round
            pause = Phase.CROSS_EXAMINATION if before_closing else Phase.PAUSE
            return Step(_enter(course, pause, now, released=course.released))
    elif debate.phase in PAUSE_PHASES:
        answering = debate.phase is Phase.CROSS_EXAMINATION and debate.questions_for_personas
        if (course.released or pause_length(debate) == timedelta(0)) and not answering:
            return Step(_next_round(debate, now))
    elif debate.phase is Phase.RULING:
        return _end_ruling(debate, now)
    return Step(course)


def _end_round(debate: Debate, now: datetime) -> Step:
    course = debate.course
    if len(debate.sides) - len(_still_away(debate)) < MIN_SIDES:
        return Step(_enter(course, Phase.DECISION, now, rounds=course.round), (Effect.REVEAL_UNJUDGED,))
    if debate.awaited_sides:
        return Step(course)
    last = course.round >= course.rounds
    return Step(_to_ruling(course, now) if last else _enter(course, Phase.REVIEW, now), (Effect.REVEAL,))


def _end_ruling(debate: Debate, now: datetime) -> Step:
    course = debate.course
    if debate.ballot:
        stalemate = debate.ruling is not None and debate.ruling.winner is None
        return Step(_enter(course, Phase.STALEMATE if stalemate else Phase.VOTE, now))
    if not debate.turns:
        return Step(_enter(course, Phase.DECISION, now))
    if debate.judge.holder is None:
        return Step(course, (Effect.OPEN_VOTE,))
    if debate.judge.by_persona and debate.unjudged_views is None:
        return Step(course, (Effect.FREEZE_VIEWS,))
    if debate.judge.by_persona and not debate.unjudged_views and debate.reviewed:
        return Step(course, (Effect.RULE,))
    return Step(course)


def _release(debate: Debate) -> Step:
    if debate.phase not in {Phase.SETUP, *PAUSE_PHASES, *VOTE_PHASES}:
        raise not_now(debate, "There is nothing to continue")
    empty = [side.name for side in debate.sides if side.holder is None]
    if debate.phase is Phase.SETUP and debate.course.framed and empty:
        message = f"{debate.id} cannot start: nobody holds {listed(empty)}."
        raise Refusal("empty_seat", message, hint=f"role join {debate.id} {empty[0]}")
    return Step(_with(debate.course, released=True, held=False))


def _hold(debate: Debate) -> Step:
    course = debate.course
    if debate.phase is Phase.SETUP:
        return Step(_with(course, released=False))
    if debate.phase in FROZEN_PHASES or course.round >= course.rounds:
        raise not_now(debate, "No pause is left to hold")
    return Step(_with(course, held=True, released=False))


def _jump(debate: Debate, now: datetime) -> Step:
    if debate.phase in FROZEN_PHASES:
        raise not_now(debate, "It is too late to jump to the ruling")
    if not debate.turns:
        raise not_now(debate, "No round is complete, so there is nothing to rule on")
    return Step(_to_ruling(debate.course, now), (Effect.REVEAL_UNJUDGED,))


def _add_rounds(debate: Debate, count: int, now: datetime) -> Step:
    course, rounds = debate.course, debate.course.rounds + count
    if rounds > MAX_ROUNDS:
        raise Refusal(
            "too_many_rounds", f"A debate has at most {MAX_ROUNDS} rounds; {debate.id} has {course.rounds}."
        )
    if debate.phase in FROZEN_PHASES:
        return Step(_enter(course, Phase.REVIEW, now, rounds=rounds, closing_round=0, released=True))
    closed = course.sitting or 0 < course.closing_round <= course.round
    return Step(_with(course, rounds=rounds, closing_round=course.closing_round if closed else rounds))


def _resolve(debate: Debate, now: datetime) -> Step:
    if debate.open_questions:
        names = listed([f"{question.id} (to {question.to})" for question in debate.open_questions])
        message = (
            f"{debate.id} cannot close while {names} lacks an answer. Answer, or add --defer to defer all."
        )
        raise Refusal("open_questions", message, field="defer")
    return Step(_enter(debate.course, Phase.CLOSED, now, state=State.RESOLVED), (Effect.REVEAL_UNJUDGED,))


def _archive(debate: Debate) -> Step:
    if debate.course.state is not State.RESOLVED:
        raise not_now(debate, "Only a resolved debate can be archived")
    return Step(_with(debate.course, state=State.ARCHIVED))
