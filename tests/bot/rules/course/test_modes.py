"""Which phase follows which, in each mode."""

from datetime import timedelta
from functools import partial

import pytest

from bot.rules.course.events import AddRounds, Effect, Excuse, Extend, Happened, Recall, Step
from bot.rules.course.modes import advance
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_ROUNDS, Mode
from bot.rules.topic.transcript import Question, SettledFact
from storage.vocabulary import Phase, State
from tests.argued import AT
from tests.topics import AGENT, AGREED, PERSON, PRO_WINS, TOO_CLOSE, UNJUDGED, cases, review, topic, turn

NOW = AT + timedelta(minutes=5)
BOTH = frozenset({"pro", "con"})
ASKED = Question(id="Q1", to="pro", text="Why?")

consensus = partial(topic, mode=Mode.CONSENSUS)
discussion = partial(topic, mode=Mode.DISCUSSION)

MOVES_ON = {
    "a released setup": (topic(Phase.SETUP, released=True), Phase.OPENING, [Effect.BEGIN]),
    "a complete round": (topic(Phase.OPENING, handed_in=BOTH), Phase.REVIEW, [Effect.REVEAL]),
    "a round whose missing side is excused": (
        topic(Phase.OPENING, handed_in=frozenset({"pro"}), excused=("con",)),
        Phase.REVIEW,
        [Effect.REVEAL],
    ),
    "a round with one side left": (
        topic(Phase.OPENING, con=None, excused=("con",)),
        Phase.DECISION,
        [Effect.REVEAL_UNJUDGED],
    ),
    "the last round": (topic(Phase.CLOSING, round=3, handed_in=BOTH), Phase.RULING, [Effect.REVEAL]),
    "a reviewed round": (topic(Phase.REVIEW, turn(), review()), Phase.PAUSE, []),
    "a round that a person judges": (topic(Phase.REVIEW, turn(), judge=PERSON), Phase.PAUSE, []),
    "a round whose judge is excused": (topic(Phase.REVIEW, turn(), excused=("judge",)), Phase.PAUSE, []),
    "the review before the closing": (
        topic(Phase.REVIEW, turn(2), review(2), round=2),
        Phase.CROSS_EXAMINATION,
        [],
    ),
    "a circular round": (topic(Phase.REVIEW, turn(), review(circular=True)), Phase.CROSS_EXAMINATION, []),
    "a released pause": (topic(Phase.PAUSE, turn(), released=True), Phase.REBUTTAL, []),
    "a pause of no length": (topic(Phase.PAUSE, turn(), pause=0), Phase.REBUTTAL, []),
    "a pause before any turn": (topic(Phase.PAUSE, released=True), Phase.OPENING, []),
    "cross-examination": (topic(Phase.CROSS_EXAMINATION, turn(), round=2, released=True), Phase.CLOSING, []),
    "a ruling with no views": (topic(Phase.RULING, turn()), Phase.RULING, [Effect.FREEZE_VIEWS]),
    "every view judged": (
        topic(Phase.RULING, turn(), review(), unjudged_views=()),
        Phase.RULING,
        [Effect.RULE],
    ),
    "an agent's verdicts with no last review": (
        topic(Phase.RULING, turn(), judge=AGENT, unjudged_views=()),
        Phase.RULING,
        [Effect.RULE],
    ),
    "no judge": (topic(Phase.RULING, turn(), judge=None), Phase.RULING, [Effect.OPEN_VOTE]),
    "nothing to rule on": (topic(Phase.RULING), Phase.DECISION, []),
    "a winner": (topic(Phase.RULING, turn(), PRO_WINS), Phase.VOTE, []),
    "no winner": (topic(Phase.RULING, turn(), TOO_CLOSE), Phase.STALEMATE, []),
    "a ballot with no ruling": (topic(Phase.RULING, turn(), UNJUDGED, judge=None), Phase.VOTE, []),
    "consensus: setup": (consensus(Phase.SETUP, released=True), Phase.POSITIONS, [Effect.BEGIN]),
    "consensus: positions": (consensus(Phase.POSITIONS, handed_in=BOTH), Phase.REVIEW, [Effect.REVEAL]),
    "consensus: a proposal": (consensus(Phase.REVIEW, turn(), review(proposal="Both.")), Phase.PAUSE, []),
    "consensus: a pause": (consensus(Phase.PAUSE, turn(), released=True), Phase.CONCESSIONS, []),
    "consensus: the last round": (consensus(Phase.REVIEW, turn(3), round=3), Phase.RULING, []),
    "consensus: a synthesis": (consensus(Phase.RULING, turn(), AGREED), Phase.VOTE, []),
    "consensus: no proposal": (consensus(Phase.RULING, turn()), Phase.DECISION, []),
    "discussion: setup": (
        discussion(Phase.SETUP, released=True),
        Phase.DISCUSSION,
        [Effect.BEGIN, Effect.PUT_QUESTION],
    ),
}


@pytest.mark.parametrize(("debate", "phase", "effects"), **cases(MOVES_ON))
def test_finished_work_takes_one_step(debate, phase, effects):
    step = advance(debate, Happened.WORK_DONE, NOW)
    assert (step.course.phase, list(step.effects)) == (phase, effects)
    if phase is not debate.phase:
        assert (step.course.since, step.course.revision) == (NOW, debate.course.revision + 1)


WAITS = {
    "for the conductor to start": topic(Phase.SETUP),
    "for the framer": topic(Phase.SETUP, released=True, framed=False),
    "for a seat to be taken": topic(Phase.SETUP, released=True, con=None),
    "for a turn": topic(Phase.OPENING, handed_in=frozenset({"pro"})),
    "for a persona's review": topic(Phase.REVIEW, turn()),
    "for an agent's review": topic(Phase.REVIEW, turn(), judge=AGENT),
    "for the pause to end": topic(Phase.PAUSE, turn()),
    "in a held pause of no length": topic(Phase.PAUSE, turn(), pause=0, held=True),
    "for a persona's answer": topic(Phase.CROSS_EXAMINATION, turn(), ASKED, released=True),
    "for a verdict": topic(Phase.RULING, turn(), review(), unjudged_views=(1,)),
    "for the last review": topic(Phase.RULING, turn(), unjudged_views=()),
    "for a person's ruling": topic(Phase.RULING, turn(), judge=PERSON),
    "for the count": topic(Phase.VOTE, turn(), PRO_WINS, released=True),
    "for the decision": topic(Phase.DECISION, turn(), PRO_WINS),
    "for a proposal": consensus(Phase.REVIEW, turn()),
    "for a discussion to be ended": discussion(Phase.DISCUSSION),
}


@pytest.mark.parametrize("debate", **cases(WAITS))
def test_a_topic_that_waits_does_not_change(debate):
    assert advance(debate, Happened.WORK_DONE, NOW) == Step(debate.course)


CHANGES = {
    "framed": (topic(Phase.SETUP, framed=False, released=True), Happened.FRAMED, {"released": True}),
    "framed as a settled fact": (
        topic(Phase.SETUP, SettledFact(text="Yes."), framed=False, released=True),
        Happened.FRAMED,
        {"framed": True, "released": False},
    ),
    "a new holder": (topic(Phase.OPENING), Happened.SEATS_CHANGED, {"revision": 2}),
    "continue": (topic(Phase.PAUSE, held=True), Happened.CONTINUE, {"released": True, "held": False}),
    "hold the next pause": (topic(Phase.OPENING), Happened.HOLD, {"held": True}),
    "hold the start": (topic(Phase.SETUP, released=True), Happened.HOLD, {"released": False, "held": False}),
    "jump": (topic(Phase.PAUSE, turn()), Happened.JUMP, {"phase": Phase.RULING, "rounds": 1, "sitting": 1}),
    "votes counted": (
        topic(Phase.VOTE, released=True, extended=NOW),
        Happened.VOTES_COUNTED,
        {"phase": Phase.DECISION, "released": False, "extended": None},
    ),
    "resolve": (topic(Phase.VOTE), Happened.RESOLVE, {"phase": Phase.CLOSED, "state": State.RESOLVED}),
    "archive": (topic(Phase.CLOSED), Happened.ARCHIVE, {"state": State.ARCHIVED}),
    "extend": (topic(Phase.OPENING), Extend(NOW), {"extended": NOW}),
    "excuse twice": (topic(Phase.OPENING, excused=("con",)), Excuse("con"), {"excused": ("con",)}),
    "recall": (topic(Phase.OPENING, excused=("pro", "con")), Recall("con"), {"excused": ("pro",)}),
    "rounds before the closing": (topic(Phase.PAUSE), AddRounds(2), {"rounds": 5, "closing_round": 5}),
    "rounds in the closing": (topic(Phase.CLOSING, round=3), AddRounds(1), {"rounds": 4, "closing_round": 3}),
    "rounds after the ruling": (
        topic(Phase.VOTE, round=3),
        AddRounds(1),
        {"phase": Phase.REVIEW, "rounds": 4, "closing_round": 0, "released": True},
    ),
}


@pytest.mark.parametrize(("debate", "event", "expected"), **cases(CHANGES))
def test_an_event_changes_the_course(debate, event, expected):
    course = advance(debate, event, NOW).course
    assert {name: getattr(course, name) for name in expected} == expected


REFUSED = {
    "continue a round": (topic(Phase.OPENING), Happened.CONTINUE, "wrong_phase"),
    "start with an empty seat": (topic(Phase.SETUP, con=None), Happened.CONTINUE, "empty_seat"),
    "hold the last round": (topic(Phase.CLOSING, round=3), Happened.HOLD, "wrong_phase"),
    "hold a vote": (topic(Phase.VOTE), Happened.HOLD, "wrong_phase"),
    "jump before a round is complete": (topic(Phase.OPENING), Happened.JUMP, "wrong_phase"),
    "jump from the vote": (topic(Phase.VOTE, turn()), Happened.JUMP, "wrong_phase"),
    "too many rounds": (topic(Phase.PAUSE, rounds=MAX_ROUNDS), AddRounds(1), "too_many_rounds"),
    "resolve with an open question": (topic(Phase.VOTE, ASKED), Happened.RESOLVE, "open_questions"),
    "archive an open topic": (topic(Phase.VOTE), Happened.ARCHIVE, "wrong_phase"),
    "consensus: jump before concessions": (consensus(Phase.PAUSE, turn()), Happened.JUMP, "wrong_phase"),
    "consensus: add rounds": (consensus(Phase.PAUSE), AddRounds(1), "wrong_phase"),
    "discussion: jump": (discussion(Phase.DISCUSSION), Happened.JUMP, "wrong_phase"),
}


@pytest.mark.parametrize(("debate", "event", "code"), **cases(REFUSED))
def test_an_event_out_of_place_is_refused(debate, event, code):
    with pytest.raises(Refusal) as caught:
        advance(debate, event, NOW)
    assert caught.value.code == code
