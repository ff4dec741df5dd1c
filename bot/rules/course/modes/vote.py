"""Vote mode: the team votes on the options, with no debate and no model."""

from datetime import datetime

from bot.rules.course.events import AddRounds, Effect, Event, Happened, Step, enter, not_now, steer
from bot.rules.topic.debate import Debate
from storage.vocabulary import Phase, State


def advance(debate: Debate, event: Event, now: datetime) -> Step:
    course = debate.course
    if event is Happened.JUMP or isinstance(event, AddRounds):
        raise not_now(debate, "A vote has no rounds and no ruling")
    if event is not Happened.WORK_DONE:
        return steer(debate, event, now)
    if debate.phase is Phase.SETUP and course.framed and course.released:
        return Step(enter(course, Phase.VOTE, now, state=State.ACTIVE, sitting=1), (Effect.OPEN_VOTE,))
    return Step(course)
