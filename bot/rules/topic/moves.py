"""The parts of a turn. They are stored inside a transcript's entries, so a new field needs a default."""

from enum import StrEnum, auto

from bot.rules.topic.drafts import ClaimType, DefenceType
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

_REMARK_LETTER = "M"


class ClaimStatus(StrEnum):
    UNVERIFIED = auto()
    VERIFIED = auto()
    CONTESTED = auto()
    CONCEDED = auto()
    STALE = auto()


def remark_id(seq: int) -> str:
    """The id of the remark that is message number `seq`. It is quoted as evidence is."""
    return f"{_REMARK_LETTER}{seq}"


def is_remark(key: str) -> bool:
    return key.startswith(_REMARK_LETTER)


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

    @property
    def from_remark(self) -> bool:
        """It proves only that a colleague said so, and verifies nothing."""
        return self.checked and is_remark(self.evidence)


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

    @property
    def label(self) -> str:
        return self.title or self.text

    @property
    def concedes(self) -> bool:
        return self.how == DefenceType.CONCEDE_AND_PIVOT

    @property
    def sources(self) -> frozenset[str]:
        """The ids of the evidence that its checked quotes come from. A remark is not evidence."""
        return frozenset(
            ground.evidence for ground in self.grounds if ground.checked and not ground.from_remark
        )

    @property
    def misquotes(self) -> bool:
        return not all(ground.checked for ground in self.grounds)
