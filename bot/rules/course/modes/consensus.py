"""Consensus mode: positions, then proposals and concessions in turn, then a synthesis and a vote."""

from datetime import datetime

from bot.rules.arguing.consensus import synthesis, unanimous
from bot.rules.course.events import (
    Effect,
    Event,
    Happened,
    Step,
    begin_round,
    end_round,
    enter,
    jump,
    not_now,
    pause_is_over,
    ready,
    steer,
    to_ruling,
)
from bot.rules.topic.debate import TURN_PHASES, Debate
from storage.vocabulary import Phase


def advance(debate: Debate, event: Event, now: datetime) -> Step:
    if event is Happened.WORK_DONE:
        return _move_on(debate, now)
    if event is Happened.JUMP:
        if debate.last_round < 2:
            raise not_now(debate, "Nobody has answered a proposal yet, so there is nothing to vote on")
        return jump(debate, now)
    return steer(debate, event, now)


def _move_on(debate: Debate, now: datetime) -> Step:
    course = debate.course
    if debate.phase is Phase.SETUP and ready(debate):
        return Step(begin_round(debate, Phase.POSITIONS, now), (Effect.BEGIN,))
    if debate.phase in TURN_PHASES:
        return end_round(debate, now, enter(course, Phase.REVIEW, now))
    if debate.phase is Phase.REVIEW:
        if course.round >= course.rounds or unanimous(debate) or not debate.turns:
            return Step(to_ruling(course, now))
        return Step(enter(course, Phase.PAUSE, now) if debate.reviewed else course)
    if debate.phase is Phase.PAUSE and pause_is_over(debate):
        return Step(begin_round(debate, Phase.CONCESSIONS, now))
    if debate.phase is not Phase.RULING:
        return Step(course)
    if debate.ballot:
        return Step(enter(course, Phase.VOTE, now))
    return (
        Step(course, (Effect.SYNTHESISE,)) if synthesis(debate) else Step(enter(course, Phase.DECISION, now))
    )
