"""What a topic asks of an outside agent now. A trigger ends when its work is done, whoever claimed it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum, auto

from bot.rules.course.agenda import awaited_people, turn_due
from bot.rules.course.briefs import Signal
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.roles import JUDGE
from storage.vocabulary import Phase, Priority

LEASE = timedelta(minutes=15)
"""How long an agent's claim lasts. Far longer than a worker's lease: it cannot renew while it thinks."""


class Duty(StrEnum):
    TURN = auto()
    STANCE = auto()
    REVIEW = auto()
    VERDICT = auto()
    ANSWER = auto()
    DISSENT = auto()
    INBOX = auto()


OWED = frozenset({Duty.TURN, Duty.STANCE, Duty.VERDICT, Duty.ANSWER})
"""The duties that somebody must be told about if an agent declines them."""


class Tag(StrEnum):
    DEBATE = auto()
    IMPLEMENTATION = auto()


@dataclass(frozen=True)
class Trigger:
    """One piece of work for an agent. `about` is the id of the question to answer, if any."""

    id: str
    duty: Duty
    role: str
    due: datetime | None = None
    about: str = ""


def check_tag(tag: Tag) -> None:
    if tag is Tag.IMPLEMENTATION:
        message = "Moot hands out debate work only. Nothing was sent or claimed; use your own tools to build."
        raise Refusal("implementation_refused", message, field="tag")


def judges_blind(debate: Debate, who: Identity) -> bool:
    """Whether `who` is an open topic's agent judge. It stays blind after ruling: a round may be added."""
    return who.is_agent and debate.is_open and who.same(debate.judge.holder)


def triggers(debate: Debate, agent: Identity, unread: Sequence[Signal]) -> tuple[Trigger, ...]:
    """An agent's work in a topic, most pressing first. The inbox comes first only for an urgent signal."""
    if not debate.is_open:
        return ()
    if judges_blind(debate, agent):
        return tuple(_awaited(debate, agent))
    mail = [Trigger(f"inbox-{signal.id}", Duty.INBOX, signal.role) for signal in unread[-1:]]
    owed = (*_awaited(debate, agent), *_asked(debate, agent))
    return (*mail, *owed) if any(signal.priority is Priority.H for signal in unread) else (*owed, *mail)


def _awaited(debate: Debate, agent: Identity) -> Iterator[Trigger]:
    course = debate.course
    for seat in awaited_people(debate):
        if agent.same(seat.holder) and not debate.awaits_replies:  # Until then the judge has no views.
            duty = Duty.TURN if debate.mode is Mode.DEBATE else Duty.STANCE
            if seat.name == JUDGE:
                duty = Duty.VERDICT if debate.phase is Phase.RULING else Duty.REVIEW
            key = f"{duty}-{course.round}.{course.sitting}.{seat.bindings[0].id}"
            yield Trigger(key, duty, seat.name, turn_due(debate, seat))


def _asked(debate: Debate, agent: Identity) -> Iterator[Trigger]:
    for question in debate.questions_for(agent):
        yield Trigger(f"answer-{question.id}", Duty.ANSWER, question.to, about=question.id)
    for side in debate.may_dissent(agent):
        yield Trigger(f"dissent-{debate.course.sitting}", Duty.DISSENT, side.name)
