"""A topic's seats, and who holds them."""

from dataclasses import dataclass
from datetime import datetime

from bot.rules.identity import Identity
from storage.vocabulary import RoleKind

CONDUCTOR, JUDGE, OBSERVER = "conductor", "judge", "observer"
SIDE_NAMES = ("pro", "con", "side3", "side4")
VOICE_NAMES = ("voice1", "voice2", "voice3", "voice4", "voice5")
"""The seats of a consensus or a discussion: sides without an option."""
NUMBER_EMOJI = ("1️⃣", "2️⃣", "3️⃣", "4️⃣", "5️⃣", "6️⃣", "7️⃣", "8️⃣", "9️⃣", "🔟")
OPTION_NAMES = tuple(f"option{number}" for number in range(1, len(NUMBER_EMOJI) + 1))
"""The options of a vote with no debate: sides that nobody holds."""
SIDE_MARKERS = ("🟢", "🔴", "🔵", "🟡", "🟣")
JUDGE_MARKER = "⚖️"


@dataclass(frozen=True)
class Binding:
    id: int
    role: str
    holder: Identity
    since: datetime


@dataclass(frozen=True)
class Role:
    name: str
    kind: RoleKind
    option: str
    bindings: tuple[Binding, ...]

    @property
    def holder(self) -> Identity | None:
        return self.bindings[0].holder if self.bindings else None

    @property
    def called(self) -> str:
        """The seat as a sentence names it: by its option, if it has one."""
        return f"“{self.option}”" if self.option else self.name

    @property
    def by_persona(self) -> bool:
        return self.holder is not None and self.holder.is_persona

    @property
    def by_person(self) -> bool:
        return self.holder is not None and self.holder.is_person

    @property
    def by_hand(self) -> bool:
        """Whether a person or an outside agent holds it, so that Moot must wait for them."""
        return self.holder is not None and not self.holder.is_persona

    @property
    def position(self) -> int:
        """A side's place among the sides, from 0."""
        family = next(names for names in (SIDE_NAMES, VOICE_NAMES, OPTION_NAMES) if self.name in names)
        return family.index(self.name)

    @property
    def marker(self) -> str:
        if self.kind is RoleKind.SIDE:
            return (NUMBER_EMOJI if self.name in OPTION_NAMES else SIDE_MARKERS)[self.position]
        return JUDGE_MARKER if self.kind is RoleKind.JUDGE else ""
