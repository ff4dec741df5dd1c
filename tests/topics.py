"""A topic in any phase, built as a value, for tables of rules that need no database."""

from dataclasses import replace

from bot.rules.identity import Identity, agent_identity
from bot.rules.topic.debate import Course
from bot.rules.topic.policy import Mode, Policy, make_plan
from bot.rules.topic.roles import Binding, Role
from bot.rules.topic.tally import Tally
from bot.rules.topic.transcript import Entry, Grade, Review, Ruling, Synthesis, Turn, VoteOpened
from storage.vocabulary import IdentityKind, Phase, RoleKind, State
from tests.argued import AT, Argued

PERSONA = Identity(kind=IdentityKind.PERSONA, key="pragmatist")
PERSON = Identity(key="ben")
AGENT = agent_identity("a", 1)

PRO_WINS = Ruling(sitting=0, outcome="winner", winner="pro")
TOO_CLOSE = Ruling(sitting=0, outcome="too_close", winner=None)
UNJUDGED = VoteOpened(sitting=0)
AGREED = Synthesis(sitting=0, text="Use both.", grade=Grade.MAJORITY, endorsers=("pro",), objections={})


def turn(number=1):
    return Turn(round=number, phase=Phase.OPENING, moves=())


def review(number=1, **parts):
    return Review(round=number, text="", **parts)


def tally(**counts):
    return Tally(counts=counts)


def topic(phase, *said, pro=PERSONA, con=PERSONA, judge=PERSONA, mode=Mode.DEBATE, pause=None, **facts):
    """Postgres or Redis, in round 1 of 3, with the default settings and a phase that began at `AT`.

    `said` is its transcript. `facts` are fields of its `Course`, or else of the `Debate`.
    """
    seats = [
        ("pro", RoleKind.SIDE, "Postgres", pro),
        ("con", RoleKind.SIDE, "Redis", con),
        ("judge", RoleKind.JUDGE, "", judge),
        ("conductor", RoleKind.CONDUCTOR, "", Identity(key="ana")),
    ]
    roles = tuple(
        Role(name, kind, option, (Binding(number, name, holder, AT),) if holder else ())
        for number, (name, kind, option, holder) in enumerate(seats, 1)
    )
    state = {Phase.SETUP: State.INIT, Phase.CLOSED: State.RESOLVED}.get(phase, State.ACTIVE)
    course = {"state": state, "phase": phase, "since": AT, "framed": True}
    course |= {"round": 0 if phase is Phase.SETUP else 1, "rounds": 3, "closing_round": 3}
    course |= {name: facts.pop(name) for name in list(facts) if name in Course.model_fields}
    return replace(
        Argued().debate,
        plan=make_plan(Policy(), pause, live=False, models=True).model_copy(update={"mode": mode}),
        course=Course(**course),
        roles=roles,
        entries=tuple(Entry(seq, seq, AT, "pro", None, body) for seq, body in enumerate(said, 1)),
        **facts,
    )


def cases(table):
    """A table's rows and their names, as the arguments of `pytest.mark.parametrize`."""
    return {"argvalues": table.values(), "ids": list(table)}
