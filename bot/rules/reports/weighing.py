"""What stands in an argument graph, and how strongly. docs/reports.md gives the rules in prose."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

from bot.rules.reports.graph import Graph, Node
from bot.rules.reports.semantics import df_quad, grounded
from bot.rules.values import listed

_LEVEL = 0.005


class Fate(StrEnum):
    """A claim stood or fell, and an attack or a defence landed or failed."""

    STOOD = auto()
    FELL = auto()
    UNTESTED = auto()
    UNDECIDED = auto()
    LANDED = auto()
    FAILED = auto()


CLAIM_FATES = (Fate.STOOD, Fate.FELL, Fate.UNTESTED, Fate.UNDECIDED)


@dataclass(frozen=True)
class Finding:
    fate: Fate
    why: str


def sole_best(values: Mapping[str, float], margin: float) -> str | None:
    """The key whose value is ahead of every other by more than `margin`."""
    best = max(values, key=values.__getitem__, default=None)
    rivals = (value for key, value in values.items() if key != best)
    return best if best and all(values[best] - value > margin for value in rivals) else None


class Weighing:
    """A graph, evaluated as if the evidence and the claims in `removed` were wrong."""

    def __init__(self, graph: Graph, sides: Sequence[str], last_round: int, removed: Collection[str]) -> None:
        self.graph = graph
        self._sides = sides
        self._last_round = last_round
        self._removed = frozenset(removed)
        self._aimed_at: dict[str, list[Node]] = defaultdict(list)
        for node in graph.values():
            self._aimed_at[node.target].append(node)
        self._gone: dict[str, str] = {}
        for node in graph.values():  # Claims come first, so a move made `by` a removed claim is caught.
            if why := self._why_gone(node):
                self._gone[node.id] = why

    def without(self, *more: str) -> "Weighing":
        return Weighing(self.graph, self._sides, self._last_round, self._removed.union(more))

    @property
    def claims(self) -> list[Node]:
        return [node for node in self.graph.values() if node.is_claim]

    def replies(self, claim: str) -> list[Node]:
        return self._aimed_at[claim]

    def is_gone(self, key: str) -> bool:
        return key in self._gone

    @cached_property
    def strengths(self) -> dict[str, float]:
        """Each node's DF-QuAD strength, from 0 to 1. It is not a probability."""
        live = {key: self._live_replies(key) for key in self._weights}
        strengths = df_quad(
            self._weights,
            {key: [node.voice for node in nodes if node.is_attack] for key, nodes in live.items()},
            {key: [node.voice for node in nodes if not node.is_attack] for key, nodes in live.items()},
        )
        return {key: 0 if key in self._gone else strengths[node.voice] for key, node in self.graph.items()}

    @cached_property
    def totals(self) -> dict[str, float]:
        """The strength of each side's claims together."""
        return {
            side: sum(self.strengths[c.id] for c in self.claims if c.role == side) for side in self._sides
        }

    @property
    def leader(self) -> str | None:
        return sole_best(self.totals, _LEVEL)

    @cached_property
    def findings(self) -> dict[str, Finding]:
        return {key: self._finding(node) for key, node in self.graph.items()}

    def fate(self, key: str) -> Fate:
        return self.findings[key].fate

    def claims_that(self, fate: Fate, role: str | None = None) -> list[Node]:
        return [claim for claim in self.claims if self.fate(claim.id) is fate and role in (None, claim.role)]

    def _why_gone(self, node: Node) -> str:
        if self._removed.intersection(node.ids):
            return "set aside"
        if node.sources and node.sources <= self._removed:
            return f"it rests only on {listed(sorted(node.sources))}"
        if any(reply.concedes for reply in self._aimed_at[node.id]):
            return "conceded"
        if node.by in self._gone:
            return f"{node.by} is gone"
        return ""

    def _live_replies(self, claim: str) -> list[Node]:
        return [node for node in self._aimed_at[claim] if node.id not in self._gone]

    @cached_property
    def _weights(self) -> dict[str, float]:
        """Each node's base, cut by the share of its sources that are gone."""

        def weight(node: Node) -> float:
            lost = len(node.sources & self._removed)
            return node.base * (1 - lost / len(node.sources)) if lost else node.base

        return {key: weight(self.graph[n.voice]) for key, n in self.graph.items() if key not in self._gone}

    def _is_open(self, attack: Node) -> bool:
        """Whether an attack is untested: made in the last round, and unscored or level with its target."""
        level = self._weights[attack.id] == self._weights[attack.target]
        return attack.round == self._last_round and (level or self.graph[attack.voice].score is None)

    def _counts(self, attack: Node) -> bool:
        """Whether an attack is tested and at least as strong as its target."""
        return self._weights[attack.id] >= self._weights[attack.target] and not self._is_open(attack)

    @cached_property
    def _defeaters(self) -> dict[str, list[str]]:
        defeaters: dict[str, list[str]] = {}
        for key in self._weights:
            node = self.graph[key]
            if node.is_claim:
                defeaters[key] = [n.id for n in self._live_replies(key) if n.is_attack and self._counts(n)]
                continue
            # Rounds are blind, so a defence answers only the attacks of earlier ones.
            answers = [
                other.id
                for other in self._live_replies(node.target)
                if node.is_attack and not other.is_attack and other.round > node.round
                if self._weights[other.id] >= self._weights[key]
            ]
            defeaters[key] = [*answers, *defeaters.get(node.by, ())]
        return defeaters

    @cached_property
    def _labels(self) -> dict[str, bool]:
        return grounded(self._defeaters)

    def _finding(self, node: Node) -> Finding:
        lost = Fate.FELL if node.is_claim else Fate.FAILED
        if node.concedes:
            return Finding(Fate.LANDED, f"it gives up {node.target}")
        if node.id in self._gone:
            return Finding(lost, self._gone[node.id])
        if node.target in self._gone:
            conceded = node.is_attack and self._gone[node.target] == "conceded"
            fate = Fate.LANDED if conceded else Fate.UNTESTED
            return Finding(fate, f"{node.target} {'was conceded' if conceded else 'is gone'}")
        if node.id not in self._labels:
            return Finding(Fate.UNDECIDED, "it hangs on claims that attack each other")
        if not self._labels[node.id]:
            winners = [self.graph[key] for key in self._defeaters[node.id] if self._labels.get(key)]
            if any(winner.target == node.by for winner in winners):
                return Finding(lost, f"{node.by} fell")
            return Finding(lost, f"{'brought down' if node.is_claim else 'answered'} by {_voices(winners)}")
        if node.is_claim:
            return self._survivor(node)
        return self._attack(node) if node.is_attack else self._defence(node)

    def _survivor(self, claim: Node) -> Finding:
        attacks = [node for node in self._live_replies(claim.id) if node.is_attack]
        if tests := [attack for attack in attacks if not self._is_open(attack)]:
            return Finding(Fate.STOOD, f"it withstood {_voices(tests)}")
        if attacks:
            return Finding(Fate.UNTESTED, f"attacked only by a last word, {_voices(attacks)}")
        if claim.round == self._last_round:
            return Finding(Fate.UNTESTED, "a last word, which nobody could answer")
        return Finding(
            Fate.UNTESTED, "no attack on it is left" if self.replies(claim.id) else "never attacked"
        )

    def _attack(self, attack: Node) -> Finding:
        if self._is_open(attack):
            return Finding(Fate.UNTESTED, "a last word, which nobody could answer")
        if not self._counts(attack):
            return Finding(Fate.FAILED, f"weaker than {attack.target}")
        last = attack.round == self._last_round
        return Finding(Fate.LANDED, "a last word, but the stronger" if last else "no defence matched it")

    def _defence(self, defence: Node) -> Finding:
        earlier = [n for n in self._live_replies(defence.target) if n.is_attack and n.round < defence.round]
        if answered := [attack for attack in earlier if defence.id in self._defeaters[attack.id]]:
            return Finding(Fate.LANDED, f"it answers {_voices(answered)}")
        if earlier:
            return Finding(Fate.FAILED, f"weaker than {_voices(earlier)}")
        return Finding(Fate.UNTESTED, "there was no attack to answer")


def _voices(nodes: Iterable[Node]) -> str:
    return listed(list(dict.fromkeys(node.voice for node in nodes)))
