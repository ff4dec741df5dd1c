"""Which jobs and deadlines are due in each state."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from bot.rules.course.agenda import Deadline, Job, agenda
from bot.rules.topic.debate import HANDED_TO_ADMINS, Escalation
from bot.rules.topic.policy import Mode
from bot.rules.topic.transcript import Challenge, Question, Resolved, ReviewDue, VoteClosed
from storage.vocabulary import Cause, Lane, Phase
from tests.argued import AT
from tests.topics import AGENT, PERSON, PRO_WINS, TOO_CLOSE, cases, review, tally, topic, turn

NOW, DAY = timedelta(0), timedelta(days=1)
ASKED = Question(id="Q1", to="pro", text="Why?")
DOUBTED = Challenge(id="X1", target="E1", text="It is old.")


def named(work):
    return " ".join(filter(None, (work.kind, work.role, work.about)))


def owed_by(seat, within=DAY):
    return {f"call {seat}": NOW, f"remind {seat}": within / 2, f"escalate {seat} missed_deadline": within}


def escalated(level):
    return (Escalation(1, Cause.RAISED, None, "", "", level, AT),)


JOBS = {
    "before framing": (topic(Phase.SETUP, framed=False), ["frame"]),
    "a round of personas": (topic(Phase.OPENING), ["turn pro", "turn con"]),
    "a round with a person": (topic(Phase.OPENING, pro=PERSON), ["turn con"]),
    "a turn handed in": (topic(Phase.OPENING, handed_in=frozenset({"con"})), ["turn pro"]),
    "a side excused": (topic(Phase.OPENING, excused=("pro",)), ["turn con"]),
    "positions": (topic(Phase.POSITIONS, mode=Mode.CONSENSUS), ["stance pro", "stance con"]),
    "a review": (topic(Phase.REVIEW, turn()), ["review"]),
    "an agent's review": (topic(Phase.REVIEW, turn(), judge=AGENT), []),
    "a proposal": (topic(Phase.REVIEW, turn(), mode=Mode.CONSENSUS), ["proposal"]),
    "a ruling": (topic(Phase.RULING, turn(), unjudged_views=(0, 1)), ["review", "verdict 0", "verdict 1"]),
    "half a ruling": (topic(Phase.RULING, turn(), review(), unjudged_views=(1,)), ["verdict 1"]),
    "an open vote": (topic(Phase.VOTE), []),
    "a vote that is over": (topic(Phase.VOTE, released=True), ["count"]),
    "a question to a persona": (topic(Phase.PAUSE, ASKED), ["answer pro Q1"]),
    "a question to a person": (topic(Phase.PAUSE, ASKED, pro=PERSON), []),
    "a challenge": (topic(Phase.PAUSE, DOUBTED), ["challenge X1"]),
}


@pytest.mark.parametrize(("debate", "expected"), **cases(JOBS))
def test_the_jobs_that_are_due(debate, expected):
    assert [named(work) for work in agenda(debate).values() if work.lane is Lane.JOB] == expected


DEADLINES = {
    "setup": (topic(Phase.SETUP), {"escalate waiting": DAY}),
    "personas' turns": (topic(Phase.OPENING), {}),
    "a person's turn": (topic(Phase.OPENING, pro=PERSON), owed_by("pro")),
    "an extended turn": (topic(Phase.OPENING, pro=PERSON, extended=AT + 4 * DAY), owed_by("pro", 4 * DAY)),
    "an extension never shortens": (topic(Phase.OPENING, pro=PERSON, extended=AT), owed_by("pro")),
    "an empty seat": (topic(Phase.OPENING, con=None), {"escalate con empty_seat": NOW}),
    "an agent's review": (topic(Phase.REVIEW, turn(), judge=AGENT), owed_by("judge")),
    "a proposal with no judge": (topic(Phase.REVIEW, mode=Mode.CONSENSUS, judge=None), owed_by("conductor")),
    "a pause": (topic(Phase.PAUSE), {"continue": timedelta(seconds=20)}),
    "a manual pause": (topic(Phase.PAUSE, pause="manual"), {"escalate waiting": DAY}),
    "a held pause": (topic(Phase.PAUSE, held=True), {"escalate waiting": DAY}),
    "cross-examining personas": (topic(Phase.CROSS_EXAMINATION), {"continue": timedelta(minutes=3)}),
    "cross-examining a person": (topic(Phase.CROSS_EXAMINATION, pro=PERSON), {"continue": DAY}),
    "a person's ruling": (topic(Phase.RULING, judge=PERSON), owed_by("judge")),
    "a vote": (topic(Phase.VOTE, PRO_WINS), {"continue": DAY}),
    "a stalemate": (topic(Phase.STALEMATE, TOO_CLOSE), {"escalate stalemate": NOW, "continue": DAY}),
    "a vote that passed": (
        topic(Phase.DECISION, PRO_WINS, VoteClosed(tally=tally(accept=1))),
        {"call conductor": NOW, "escalate waiting": DAY},
    ),
    "a vote that failed": (
        topic(Phase.DECISION, PRO_WINS, VoteClosed(tally=tally(reject=1))),
        {"escalate failed_vote": NOW},
    ),
    "an escalation": (topic(Phase.OPENING, escalations=escalated(0)), {"chase 1": DAY}),
    "an escalation with the admins": (topic(Phase.OPENING, escalations=escalated(HANDED_TO_ADMINS)), {}),
    "a challenge for a person": (topic(Phase.OPENING, DOUBTED, judge=PERSON), {"escalate X1 challenge": DAY}),
    "a challenge with no judge": (topic(Phase.OPENING, DOUBTED, judge=None), {"escalate X1 challenge": NOW}),
}


@pytest.mark.parametrize(("debate", "expected"), **cases(DEADLINES))
def test_the_deadlines_that_are_set(debate, expected):
    deadlines = [work for work in agenda(debate).values() if work.lane is Lane.DEADLINE]
    assert {named(work): work.due_at - AT for work in deadlines} == expected | {Deadline.ABANDON: 14 * DAY}


def test_somebody_seated_late_gets_the_full_time():
    debate = topic(Phase.OPENING, pro=PERSON)
    pro, *others = debate.roles
    late = replace(pro, bindings=(replace(pro.bindings[0], since=AT + DAY),))
    due = {named(work): work.due_at for work in agenda(replace(debate, roles=(late, *others))).values()}
    assert due["escalate pro missed_deadline"] == AT + 2 * DAY


def test_a_new_revision_withdraws_turns_but_keeps_answers_and_challenges():
    before, after = (agenda(topic(Phase.OPENING, ASKED, DOUBTED, revision=n)) for n in (1, 2))
    assert {before[key].kind for key in before.keys() & after} == {
        Job.ANSWER,
        Job.CHALLENGE,
        Deadline.ABANDON,
    }


def test_a_closed_topic_has_only_its_review_date_and_that_once():
    decided = Resolved(text="Postgres", review_on=date(2030, 4, 7))
    [work] = agenda(topic(Phase.CLOSED, decided)).values()
    assert (work.kind, work.due_at) == (Job.RECHECK, datetime(2030, 4, 7, 9, tzinfo=UTC))
    assert not agenda(topic(Phase.CLOSED, decided, ReviewDue()))
    assert not agenda(topic(Phase.CLOSED, Resolved(text="Abandoned.")))
