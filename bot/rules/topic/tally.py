"""A vote's count. It is stored in transcripts and records, so a new field needs a default."""

from enum import StrEnum, auto

from pydantic import Field

from bot.rules.values import Value


class Voting(StrEnum):
    """The names of the kinds of ballot."""

    SINGLE = auto()
    APPROVAL = auto()
    RANKED = auto()


class Tally(Value):
    """The count of one vote.

    Attributes:
        counts: Votes by choice: accept and reject, or the options' roles; and abstain. On a ranked ballot
            they are the first choices.
        verified: Whether the reactions were read back from the platform when the vote closed. None while
            the vote is open, and in a record that did not note it.
        voters: How many voted, where that is not the sum of `counts`.
        preferred: On a ranked ballot, `preferred[a][b]` is how many put a above b.
        hidden: The vote is secret and did not close, so only `voters` is known.
    """

    counts: dict[str, int]
    verified: bool | None = None
    kind: Voting = Voting.SINGLE
    voters: int | None = None
    preferred: dict[str, dict[str, int]] = Field(default_factory=dict)
    hidden: bool = False

    @property
    def turnout(self) -> int:
        return sum(self.counts.values()) if self.voters is None else self.voters
