"""The approval ballot: everybody picks all the options that they could accept."""

from collections.abc import Sequence

from bot.rules.deciding.ballots.single import ABSTAIN, BallotKind, Cast, Names, Pick, pick_several
from bot.rules.topic.tally import Tally, Voting
from bot.rules.values import counted, listed


class Approval(BallotKind):
    """A vote is stored as "option2,option3"."""

    name = Voting.APPROVAL
    asks = "Pick every option that you could accept."
    example = '"NUMBER, NUMBER"'
    how_to_type = " Put commas between several: 1, 2."
    by_one_click = False

    def read(self, text: str, pick: Pick) -> str:
        return _stored(pick_several(text, ",;+，、", pick))

    def standing(self, own: Sequence[Cast]) -> str:
        """Reactions add up. A typed vote, or abstaining, replaces all that came before it."""
        picked: list[str] = []
        for cast in own:
            if cast.typed or cast.choice == ABSTAIN or picked == [ABSTAIN]:
                picked = []
            picked += self.favours(cast.choice)
        if not own[-1].ordered and any(cast.choice == ABSTAIN for cast in own):
            return ABSTAIN
        return _stored(picked)

    def favours(self, vote: str) -> Sequence[str]:
        return vote.split(",")

    def told(self, vote: str, names: Names) -> str:
        return listed([names[choice] for choice in self.favours(vote)])

    def explained(self, tally: Tally, names: Names) -> str:
        return f"{counted(tally.turnout, 'voter')}, who could each pick several options."


def _stored(picked: Sequence[str]) -> str:
    return ",".join(sorted(set(picked), key=lambda role: (len(role), role)))  # So option10 comes last.
