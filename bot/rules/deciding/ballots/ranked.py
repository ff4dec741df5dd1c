"""The ranked ballot, counted by the Schulze method. Options that a voter leaves out tie for last."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import product

from bot.rules.deciding.ballots.single import ABSTAIN, BallotKind, Names, Pick, pick_several
from bot.rules.refusal import Refusal
from bot.rules.topic.tally import Tally, Voting
from bot.rules.values import listed

_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}


class Ranked(BallotKind):
    """A vote is stored as "option3>option1=option2", best first."""

    name = Voting.RANKED
    asks = "Rank them, best first. Those that you leave out tie for last."
    example = '"NUMBER > NUMBER"'
    how_to_type = " Write the best first: 2 > 1."
    by_reaction = False
    by_one_click = False

    def read(self, text: str, pick: Pick) -> str:
        ranking = text.strip(">＞ ")
        if ranking and re.search("[>＞=]", text):
            levels = [pick_several(level, "=", pick) for level in re.split(r"[>＞][>＞\s]*", ranking)]
        else:
            levels = [[role] for role in pick_several(text, ",;，、", pick)]
        ranked = [role for level in levels for role in level]
        if len(set(ranked)) < len(ranked):
            message = "That ranking has an option twice. Name each at most once, best first: 3 > 1 > 2."
            raise Refusal("bad_value", message, field="choice")
        return ">".join("=".join(level) for level in levels)

    def from_picks(self, picks: Sequence[str]) -> str:
        return " > ".join(picks)

    def favours(self, vote: str) -> Sequence[str]:
        return vote.partition(">")[0].split("=")

    def count(self, votes: Collection[str], offered: Collection[str]) -> Tally:
        options = tuple(choice for choice in offered if choice != ABSTAIN)
        above: Counter[str] = Counter()
        for vote in votes:
            above.update(_pairs(vote, options))
        preferred = {a: {b: above[f"{a}>{b}"] for b in options if b != a} for a in options}
        return super().count(votes, offered).model_copy(update={"preferred": preferred})

    def places(self, tally: Tally) -> list[list[str]]:
        paths, left, places = _strongest_paths(tally.preferred), list(tally.preferred), []
        while left:
            unbeaten = [a for a in left if all(paths[a, b] >= paths[b, a] for b in left)]
            places.append(unbeaten)
            left = [option for option in left if option not in unbeaten]
        return places

    def backing(self, tally: Tally, winner: str) -> int:
        return min(tally.preferred[winner].values())

    def told(self, vote: str, names: Names) -> str:
        return " > ".join(" = ".join(names[role] for role in level.split("=")) for level in vote.split(">"))

    def results(self, tally: Tally) -> list[tuple[str, str]]:
        if tally.turnout == tally.counts[ABSTAIN]:
            return super().results(tally)
        results: list[tuple[str, str]] = []
        for tied in self.places(tally):
            place = _ORDINALS.get(len(results) + 1, f"{len(results) + 1}th")
            results += [(role, f"joint {place}" if tied[1:] else place) for role in tied]
        return results + [result for result in super().results(tally) if result[0] == ABSTAIN]

    def explained(self, tally: Tally, names: Names) -> str:
        if tally.turnout == tally.counts[ABSTAIN]:
            return ""
        best, preferred = self.places(tally)[0], tally.preferred
        if best[1:]:
            return f"Compared two at a time, {listed([names[role] for role in best])} come out level."
        [winner] = best
        rival = min(preferred[winner], key=lambda other: preferred[winner][other] - preferred[other][winner])
        won, lost = preferred[winner][rival], preferred[rival][winner]
        if won > lost:
            return (
                f"{names[winner]} beats every other option head to head; "
                f"the closest is {names[rival]}, at {won:,} to {lost:,}."
            )
        return (
            f"No option beats all the others head to head; {names[winner]} is first because its chain of "
            "wins over each is at least as strong as any chain back (the Schulze method)."
        )


@lru_cache(maxsize=4096)  # Every vote is counted again whenever one is cast.
def _pairs(vote: str, options: tuple[str, ...]) -> tuple[str, ...]:
    """Each "a>b" that a ranking implies."""
    level = {role: number for number, tied in enumerate(vote.split(">")) for role in tied.split("=")}
    last = len(options)
    return tuple(f"{a}>{b}" for a in options for b in options if level.get(a, last) < level.get(b, last))


def _strongest_paths(preferred: Mapping[str, Mapping[str, int]]) -> dict[tuple[str, str], int]:
    """For each pair, the best chain of wins from one to the other. A chain is worth its smallest margin."""
    paths = {
        (a, b): max(0, preferred[a].get(b, 0) - preferred[b].get(a, 0))
        for a, b in product(preferred, repeat=2)
    }
    for via, a, b in product(preferred, repeat=3):
        paths[a, b] = max(paths[a, b], min(paths[a, via], paths[via, b]))
    return paths
