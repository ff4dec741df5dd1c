"""Everything that a model is told for one piece of work."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from bot.rules.arguing.turns import Sources
from bot.rules.identity import Identity
from bot.rules.judging.blind_views import View
from bot.rules.topic.debate import Debate
from bot.rules.topic.personas import ADVOCATES, Persona
from storage.vocabulary import Priority, SignalKind


@dataclass(frozen=True)
class Signal:
    """An inbox item. `role` is empty if it was sent to a person."""

    number: int
    kind: SignalKind
    role: str
    sender: Identity
    priority: Priority
    text: str

    @property
    def id(self) -> str:
        return f"S{self.number}"


@dataclass(frozen=True)
class FrameBrief:
    """What the framer is told.

    `options` are the asker's own, if they gave any; those are kept whatever the framer says.
    `voices` is the number of seats in a topic that has no options.
    """

    question: str
    options: tuple[str, ...]
    language: str
    sources: Sources
    personas: tuple[Persona, ...] = ADVOCATES
    voices: int = 0
    titles: Mapping[str, str] = field(default_factory=dict)
    today: date | None = None


@dataclass(frozen=True)
class SideBrief:
    """What a persona knows: the revealed debate, the evidence, and the signals sent to its own role."""

    debate: Debate
    role: str
    persona: Persona
    sources: Sources
    signals: tuple[Signal, ...] = ()


@dataclass(frozen=True)
class JudgeBrief:
    """What a judge knows. `to_score` and `wants_points` apply to a review."""

    view: View
    language: str
    to_score: tuple[str, ...] = ()
    wants_points: bool = False


@dataclass(frozen=True)
class ChallengeBrief:
    """A challenge with names hidden, and the text of the evidence that it concerns."""

    view: View
    language: str
    target: str
    objection: str
    sources: Sources


@dataclass(frozen=True)
class FacilitatorBrief:
    debate: Debate
    sources: Sources
