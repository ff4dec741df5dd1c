"""Debate mode: rounds, reviews, a ruling and a vote."""

from datetime import datetime

from bot.rules.course.events import (
    AddRounds,
    Effect,
    Event,
    Happened,
    Step,
    agent_judges,
    altered,
    begin_round,
    end_round,
    enter,
    jump,
    pause_is_over,
    ready,
    steer,
    still_away,
    to_ruling,
)
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import FROZEN_PHASES, PAUSE_PHASES, TURN_PHASES, Course, Debate
from bot.rules.topic.policy import MAX_ROUNDS
from bot.rules.topic.roles import JUDGE
from bot.rules.topic.transcript import Review
from storage.vocabulary import Phase


def advance(debate: Debate, event: Event, now: datetime) -> Step:
    match event:
        case Happened.WORK_DONE:
            return _move_on(debate, now)
        case Happened.JUMP:
            return jump(debate, now)
        case AddRounds(count):
            return _add_rounds(debate, count, now)
    return steer(debate, event, now)


def _move_on(debate: Debate, now: datetime) -> Step:
    course = debate.course
    if debate.phase is Phase.SETUP and ready(debate):
        return Step(_next_round(debate, now), (Effect.BEGIN,))
    if debate.phase in TURN_PHASES:
        last = course.round >= course.rounds
        return end_round(debate, now, to_ruling(course, now) if last else enter(course, Phase.REVIEW, now))
    if debate.phase is Phase.REVIEW and (
        debate.reviewed or not _judged_blind(debate) or JUDGE in course.excused
    ):
        return Step(_to_pause(debate, now))
    answering = debate.phase is Phase.CROSS_EXAMINATION and debate.questions_for_personas
    if debate.phase in PAUSE_PHASES and pause_is_over(debate) and not answering:
        return Step(_next_round(debate, now))
    return _end_ruling(debate, now) if debate.phase is Phase.RULING else Step(course)


def _judged_blind(debate: Debate) -> bool:
    return debate.judge.by_persona or agent_judges(debate)


def _next_round(debate: Debate, now: datetime) -> Course:
    phase = Phase.CLOSING if debate.course.round + 1 == debate.course.closing_round else Phase.REBUTTAL
    return begin_round(debate, phase if debate.turns else Phase.OPENING, now)


def _to_pause(debate: Debate, now: datetime) -> Course:
    """Enter the pause after a review. If the round added nothing new, the closing comes next."""
    course, review = debate.course, debate.latest(Review)
    if review and review.circular and review.round == course.round:
        course = altered(course, rounds=course.round + 1, closing_round=course.round + 1)
    pause = Phase.CROSS_EXAMINATION if course.round + 1 == course.closing_round else Phase.PAUSE
    return enter(course, pause, now, released=course.released, excused=still_away(debate))


def _end_ruling(debate: Debate, now: datetime) -> Step:
    """Take the ruling phase's next step: freeze the views, rule, or go on to the vote or the decision."""
    course = debate.course
    if debate.ballot:
        stalemate = debate.ruling is not None and debate.ruling.winner is None
        return Step(enter(course, Phase.STALEMATE if stalemate else Phase.VOTE, now))
    if not debate.turns:
        return Step(enter(course, Phase.DECISION, now))
    if debate.awaited_answers:
        return Step(course)
    if debate.judge.holder is None:
        return Step(course, (Effect.OPEN_VOTE,))
    if _judged_blind(debate) and debate.unjudged_views is None and not debate.challenges_for_judge:
        return Step(course, () if debate.awaits_replies else (Effect.FREEZE_VIEWS,))
    # An agent's last review is optional.
    if debate.unjudged_views == () and (
        agent_judges(debate) or (debate.judge.by_persona and debate.reviewed)
    ):
        return Step(course, (Effect.RULE,))
    return Step(course)


def _add_rounds(debate: Debate, count: int, now: datetime) -> Step:
    course, rounds = debate.course, debate.course.rounds + count
    if rounds > MAX_ROUNDS:
        raise Refusal(
            "too_many_rounds", f"A debate has at most {MAX_ROUNDS} rounds; {debate.id} has {course.rounds}."
        )
    if debate.phase in FROZEN_PHASES:
        return Step(enter(course, Phase.REVIEW, now, rounds=rounds, closing_round=0, released=True))
    closed = course.sitting or 0 < course.closing_round <= course.round
    return Step(altered(course, rounds=rounds, closing_round=course.closing_round if closed else rounds))
