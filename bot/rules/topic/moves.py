"""The parts of a turn. They are stored inside a transcript's entries, so a new field needs a default."""

from enum import StrEnum, auto

from bot.rules.topic.drafts import ClaimType
from bot.rules.values import Value


class MoveKind(StrEnum):
    ANSWER = auto()
    ARGUMENT = auto()
    ATTACK = auto()
    DEFENCE = auto()
    ACKNOWLEDGEMENT = auto()
    LAST_CASE = auto()
    POSITION = auto()
    NON_NEGOTIABLE = auto()
    ENDORSEMENT = auto()
    OBJECTION = auto()


ID_LETTERS = {MoveKind.ARGUMENT: "C", MoveKind.ATTACK: "A", MoveKind.DEFENCE: "R"}
"""The moves that get an id and a score."""


class ClaimStatus(StrEnum):
    UNVERIFIED = auto()
    VERIFIED = auto()
    CONTESTED = auto()
    CONCEDED = auto()
    STALE = auto()


class Ground(Value):
    """A quote that supports a move. `checked` if its source has it, between `before` and `after`."""

    evidence: str
    quote: str
    relevance: str = ""
    checked: bool
    start: int | None = None
    end: int | None = None
    line: int | None = None
    page: int | None = None
    before: str = ""
    after: str = ""
    nearest: str = ""


class Move(Value):
    """One part of a turn.

    Attributes:
        target: The claim or point addressed.
        how: The type of an attack or a defence.
        by: In an imported debate, the argument that makes this attack or defence.
    """

    id: str = ""
    kind: MoveKind
    text: str
    target: str = ""
    how: str = ""
    by: str = ""
    title: str = ""
    type: ClaimType | None = None
    grounds: tuple[Ground, ...] = ()
    assumptions: tuple[str, ...] = ()
    warrant: str = ""
    implication: str = ""
    trigger: str = ""
    falsifier: str = ""
    backing: str = ""
    qualifier: str = ""
    similarities: tuple[str, ...] = ()
    differences: tuple[str, ...] = ()
    unsourced_figures: tuple[str, ...] = ()
    overlong_analogy: bool = False
