"""Discussion mode: personas answer every question until it is ended. Nothing is decided."""

from datetime import datetime

from bot.rules.course.events import Effect, Event, Happened, Step, begin_round, ready, steer
from bot.rules.topic.debate import Debate
from storage.vocabulary import Phase


def advance(debate: Debate, event: Event, now: datetime) -> Step:
    if event is not Happened.WORK_DONE:
        return steer(debate, event, now)
    if debate.phase is Phase.SETUP and ready(debate):
        return Step(begin_round(debate, Phase.DISCUSSION, now), (Effect.BEGIN, Effect.PUT_QUESTION))
    return Step(debate.course)
