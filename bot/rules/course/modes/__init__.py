"""Each mode's `advance` is the only thing that changes a state, a phase or the revision."""

from datetime import datetime

from bot.rules.course.events import Event, Step
from bot.rules.course.modes import consensus, debate, discussion, vote
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Mode

_ADVANCE = {
    Mode.DEBATE: debate.advance,
    Mode.CONSENSUS: consensus.advance,
    Mode.DISCUSSION: discussion.advance,
    Mode.VOTE: vote.advance,
}


def advance(topic: Debate, event: Event, now: datetime) -> Step:
    """Apply one event, or refuse it. `WORK_DONE` takes one step that has become possible, if any has."""
    return _ADVANCE[topic.mode](topic, event, now)
