"""The plain ballot, with one choice a person. The other kinds say how they differ from it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.rules.refusal import Refusal
from bot.rules.topic.tally import Tally, Voting

ABSTAIN = "abstain"
TYPED, IN_SECRET = "typed", "secret"
"""The marks of votes that came by command or button. A reaction's mark names its post and emoji."""

Names = Mapping[str, str]
"""What each choice on a ballot is called."""
Pick = Callable[[str], str]
"""Turns what was typed for one option into its role, or refuses."""


@dataclass(frozen=True)
class Cast:
    """A reaction that is in place, or a typed vote. It is not `ordered` if Moot found it only later."""

    person: str
    choice: str
    at: datetime
    change: int
    ordered: bool
    mark: str = ""

    @property
    def typed(self) -> bool:
        return self.mark in (TYPED, IN_SECRET)

    @property
    def secret(self) -> bool:
        return self.mark == IN_SECRET


class BallotKind:
    """What may be cast, how it is counted and how it reads. A person's whole vote is one stored string.

    Attributes:
        asks: The instruction on the ballot.
        example: What stands for a vote in a command.
        how_to_type: What a refusal adds, where a vote is more than one choice.
        by_reaction: Reactions can carry a vote.
        by_one_click: One button can carry a vote.
    """

    name = Voting.SINGLE
    asks = "Pick one."
    example = "NUMBER"
    how_to_type = ""
    by_reaction = True
    by_one_click = True

    def read(self, text: str, pick: Pick) -> str:
        """The vote that somebody typed."""
        return pick(text)

    def from_picks(self, picks: Sequence[str]) -> str:
        """What somebody would type for the options that they picked in a form, in that order."""
        return ", ".join(picks)

    def standing(self, own: Sequence[Cast]) -> str:
        """One person's vote, from their casts, oldest first. Conflicting ones in an unknown order abstain."""
        latest = own[-1]
        unclear = not latest.ordered and any(cast.choice != latest.choice for cast in own)
        return ABSTAIN if unclear else latest.choice

    def favours(self, vote: str) -> Sequence[str]:
        """The choices that a vote is for."""
        return [vote]

    def count(self, votes: Collection[str], offered: Collection[str]) -> Tally:
        backers = Counter(choice for vote in votes for choice in self.favours(vote))
        counts = {choice: backers[choice] for choice in offered}
        voters = None if backers.total() == len(votes) else len(votes)
        return Tally(counts=counts, kind=self.name, voters=voters)

    def places(self, tally: Tally) -> list[list[str]]:
        """The choices from first to last, abstaining aside. Those that tie share a place."""
        counts = {choice: n for choice, n in tally.counts.items() if choice != ABSTAIN}
        levels = sorted(set(counts.values()), reverse=True)
        return [[choice for choice, n in counts.items() if n == level] for level in levels]

    def backing(self, tally: Tally, winner: str) -> int:
        """How many stand behind the winner, to tell whether they are a majority."""
        return tally.counts[winner]

    def told(self, vote: str, names: Names) -> str:
        """One person's vote, in words."""
        return names[vote]

    def results(self, tally: Tally) -> list[tuple[str, str]]:
        """Each choice with its result, in the order in which they are shown."""
        return [(choice, f"{n:,}") for choice, n in tally.counts.items() if n or choice != ABSTAIN]

    def explained(self, tally: Tally, names: Names) -> str:
        """How the result came about, in a sentence, where the numbers do not say."""
        return ""


def pick_several(text: str, separators: str, pick: Pick) -> list[str]:
    """The options in a list. An option's own text may hold a separator, and "2 3" is "2, 3"."""
    try:
        return [pick(text.strip())]
    except Refusal as refusal:
        numbers_only = "," in separators and re.fullmatch(rf"[\d\s{separators}]+", text)
        parts = re.split(rf"[\s{separators}]" if numbers_only else f"[{separators}]", text)
        parts = [part.strip() for part in parts if part.strip()]
        if not parts:
            raise refusal from None
    return [pick(part) for part in parts]
