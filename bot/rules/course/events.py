"""What can happen to a topic, and the steps that are the same in every mode."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any

from bot.rules.refusal import Refusal
from bot.rules.topic.debate import FROZEN_PHASES, PAUSE_PHASES, VOTE_PHASES, Course, Debate
from bot.rules.topic.policy import MIN_SIDES, Mode
from bot.rules.values import listed
from storage.vocabulary import Phase, State


class Happened(Enum):
    WORK_DONE = auto()
    FRAMED = auto()
    SEATS_CHANGED = auto()
    CONTINUE = auto()
    HOLD = auto()
    JUMP = auto()
    CAUGHT_UP = auto()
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
    """The round goes on without this side."""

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
    SYNTHESISE = auto()
    PUT_QUESTION = auto()


@dataclass(frozen=True)
class Step:
    course: Course
    effects: tuple[Effect, ...] = ()


def closing_round(rounds: int) -> int:
    """The closing is the last round. A debate of one round has only its opening, so this is 0."""
    return rounds if rounds > 1 else 0


def first_course(rounds: int, now: datetime, *, autostart: bool) -> Course:
    return Course(rounds=rounds, closing_round=closing_round(rounds), since=now, released=autostart)


def steer(debate: Debate, event: Event, now: datetime) -> Step:
    """Handle an event that works the same in every mode, or refuse it."""
    course = debate.course
    match event:
        case Happened.FRAMED:
            # A settled fact waits to be kept or debated anyway, however the debate was started.
            released = course.released and not debate.settled_fact
            return Step(altered(course, framed=True, released=released, revision=course.revision + 1))
        case Happened.SEATS_CHANGED:
            return Step(altered(course, revision=course.revision + 1))
        case Happened.CONTINUE:
            return _release(debate)
        case Happened.HOLD:
            return _hold(debate)
        case Happened.CAUGHT_UP:
            return Step(altered(course, caught_up=course.sitting))
        case Happened.VOTES_COUNTED:
            return Step(enter(course, Phase.DECISION, now))
        case Happened.RESOLVE:
            return _resolve(debate, now)
        case Happened.ARCHIVE:
            return _archive(debate)
        case Extend(until):
            return Step(altered(course, extended=until))
        case Excuse(role) | Recall(role):
            others = tuple(name for name in course.excused if name != role)
            return Step(altered(course, excused=(*others, role) if isinstance(event, Excuse) else others))
        case _:
            raise not_now(
                debate,
                f"A {debate.mode} has no ruling to jump to, and takes no more rounds"
                if debate.mode is Mode.DISCUSSION
                else "Rounds cannot be added to a consensus",
            )


def ready(debate: Debate) -> bool:
    """Whether setup is over."""
    return debate.course.framed and debate.course.released and all(side.holder for side in debate.sides)


def pause_is_over(debate: Debate) -> bool:
    return debate.course.released or pause_length(debate) == timedelta(0)


def end_round(debate: Debate, now: datetime, following: Course) -> Step:
    """Reveal a round once every side is in. With only one side left, the conductor decides."""
    course = debate.course
    if len(debate.sides) - len(still_away(debate)) < MIN_SIDES:
        return Step(enter(course, Phase.DECISION, now, rounds=course.round), (Effect.REVEAL_UNJUDGED,))
    return Step(course) if debate.awaited_sides else Step(following, (Effect.REVEAL,))


def begin_round(debate: Debate, phase: Phase, now: datetime) -> Course:
    number = debate.course.round + 1
    return enter(debate.course, phase, now, state=State.ACTIVE, round=number, excused=still_away(debate))


def to_ruling(course: Course, now: datetime) -> Course:
    return enter(course, Phase.RULING, now, sitting=course.sitting + 1, rounds=course.round, held=False)


def jump(debate: Debate, now: datetime) -> Step:
    if debate.awaited_answers:
        return _release(debate)
    if debate.phase in FROZEN_PHASES:
        raise not_now(debate, "It is too late to jump to the ruling")
    if not debate.turns:
        raise not_now(debate, "No round is complete, so there is nothing to rule on")
    return Step(altered(to_ruling(debate.course, now), released=True), (Effect.REVEAL_UNJUDGED,))


def pause_length(debate: Debate) -> timedelta | None:
    """How long the present pause lasts by itself; None if only the conductor ends it."""
    if debate.course.held:
        return None
    if debate.phase is Phase.PAUSE:
        return debate.plan.pause
    people = any(side.by_person for side in debate.sides)
    return debate.plan.cross_with_people if people else debate.plan.cross


def agent_judges(debate: Debate) -> bool:
    return debate.judge.holder is not None and debate.judge.holder.is_agent


def not_now(debate: Debate, what: str) -> Refusal:
    """Build a refusal for something that this phase does not allow, saying what can be done instead."""
    awaited = listed([side.name for side in debate.awaited_sides])
    doing, hint = {
        Phase.SETUP: ("has not started. The conductor can start it", "next"),
        Phase.REVIEW: ("is being reviewed by the judge. You can ask a question meanwhile", "status"),
        Phase.PAUSE: ("is paused between rounds. The conductor can continue", "next"),
        Phase.CROSS_EXAMINATION: ("is in cross-examination. Ask a side, or continue as conductor", "next"),
        Phase.DISCUSSION: ("is a discussion. Ask all of its voices, or end it", "status"),
        Phase.RULING: ("is waiting for the judge's ruling", "status"),
        Phase.STALEMATE: ("ended in a stalemate. You can vote for an option", "status"),
        Phase.VOTE: ("is open for votes", "status"),
        Phase.DECISION: ("is waiting for the conductor's decision", "status"),
        Phase.CLOSED: ("is over. You can still read it", "read"),
    }.get(debate.phase, (f"is in its {debate.phase}, waiting for {awaited}", "status"))
    return Refusal("wrong_phase", f"{what}: {debate.id} {doing}.", hint=f"{hint} {debate.id}")


def altered(course: Course, **changes: Any) -> Course:
    return course.model_copy(update=changes)


def enter(course: Course, phase: Phase, now: datetime, **changes: Any) -> Course:
    """Return the course at the start of `phase`: a new revision, with the wait reset."""
    fresh = {
        "phase": phase,
        "since": now,
        "revision": course.revision + 1,
        "entered": course.revision + 1,
        "released": False,
        "extended": None,
    }
    return altered(course, **(fresh | changes))


def still_away(debate: Debate) -> tuple[str, ...]:
    """The excused sides whose seat is empty. Only these stay excused in the next round."""
    return tuple(role for role in debate.course.excused if debate.role(role).holder is None)


def _release(debate: Debate) -> Step:
    if debate.phase not in {Phase.SETUP, *PAUSE_PHASES, *VOTE_PHASES} and not debate.awaited_answers:
        raise not_now(debate, "There is nothing to continue")
    empty = [side.name for side in debate.free_sides]
    if debate.phase is Phase.SETUP and debate.course.framed and empty:
        message = f"{debate.id} cannot start: nobody holds {listed(empty)}."
        raise Refusal("empty_seat", message, hint=f"role join {debate.id} {empty[0]}")
    return Step(altered(debate.course, released=True, held=False))


def _hold(debate: Debate) -> Step:
    course = debate.course
    if debate.phase is Phase.SETUP:
        return Step(altered(course, released=False))
    if debate.phase in FROZEN_PHASES or course.round >= course.rounds:
        raise not_now(debate, "No pause is left to hold")
    return Step(altered(course, held=True, released=False))


def _resolve(debate: Debate, now: datetime) -> Step:
    if debate.open_questions:
        names = listed([f"{q.id} (to {debate.role(q.to).called})" for q in debate.open_questions])
        message = f"{debate.id} cannot close with {names} unanswered."
        flags = "Answer, or add --defer to defer all."
        hint = f"answer {debate.id} {debate.open_questions[0].id} TEXT"
        raise Refusal("open_questions", message, flags=flags, hint=hint, field="defer")
    return Step(enter(debate.course, Phase.CLOSED, now, state=State.RESOLVED), (Effect.REVEAL_UNJUDGED,))


def _archive(debate: Debate) -> Step:
    if debate.course.state is not State.RESOLVED:
        raise not_now(debate, "Only a resolved debate can be archived")
    return Step(altered(debate.course, state=State.ARCHIVED))
