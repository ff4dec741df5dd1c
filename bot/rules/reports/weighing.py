"""The one account of each move: what became of it, and why. docs/reports.md gives the rules in prose.

What the judge said of a claim comes first. Scores decide only where the judge said nothing.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property

from bot.rules.reports.graph import Graph, Node, argument_graph
from bot.rules.reports.semantics import df_quad, grounded
from bot.rules.topic.debate import Debate
from bot.rules.topic.moves import ClaimStatus
from bot.rules.values import counted

_LEVEL = 0.005
_LAST_WORD = "it was a last word, which nobody could answer"


class Fate(StrEnum):
    """A claim stood or fell, and an attack or a defence landed or failed."""

    STOOD = auto()
    CONTESTED = auto()
    FELL = auto()
    UNTESTED = auto()
    UNDECIDED = auto()
    LANDED = auto()
    FAILED = auto()


CLAIM_FATES = (Fate.STOOD, Fate.CONTESTED, Fate.FELL, Fate.UNTESTED, Fate.UNDECIDED)


class _Gone(Enum):
    SET_ASIDE = "it is set aside"
    SOURCES = "all its evidence is set aside"
    CONCEDED = "its side conceded it"
    VOICE = "the claim that makes it is gone"


@dataclass(frozen=True)
class Finding:
    """`why` names no id, so it can be read alone. `because_of` has the ids of the moves that it means."""

    fate: Fate
    why: str
    because_of: tuple[str, ...] = ()


def weigh(debate: Debate) -> "Weighing":
    sides = [side.name for side in debate.sides]
    return Weighing(argument_graph(debate), sides, debate.last_round, debate.discredited)


def sole_best(values: Mapping[str, float], margin: float) -> str | None:
    """The key whose value is ahead of every other by more than `margin`."""
    best = max(values, key=values.__getitem__, default=None)
    rivals = (value for key, value in values.items() if key != best)
    return best if best and all(values[best] - value > margin for value in rivals) else None


class Weighing:
    """A graph, evaluated without what is `discredited` and what a what-if has `supposed` wrong."""

    def __init__(
        self,
        graph: Graph,
        sides: Sequence[str],
        last_round: int,
        discredited: Collection[str],
        supposed: Collection[str] = (),
    ) -> None:
        self.graph = graph
        self._sides = sides
        self._last_round = last_round
        self._discredited = discredited
        self._supposed = frozenset(supposed)
        self._removed = self._supposed.union(discredited)
        self._aimed_at: dict[str, list[Node]] = defaultdict(list)
        for node in graph.values():
            self._aimed_at[node.target].append(node)
        self._gone: dict[str, _Gone] = {}
        for node in graph.values():  # Claims come first, so a move made `by` a removed claim is caught.
            if why := self._why_gone(node):
                self._gone[node.id] = why

    def without(self, *more: str) -> "Weighing":
        supposed = self._supposed.union(more)
        return Weighing(self.graph, self._sides, self._last_round, self._discredited, supposed)

    @property
    def claims(self) -> list[Node]:
        return [node for node in self.graph.values() if node.is_claim]

    def replies(self, claim: str) -> list[Node]:
        return self._aimed_at[claim]

    def node(self, key: str) -> Node | None:
        """The node that holds a move, which may have been merged into an earlier one."""
        return self._holders.get(key)

    def is_gone(self, key: str) -> bool:
        return key in self._gone

    def is_verified(self, claim: Node) -> bool:
        """Whether the judge verified a claim, and nothing has undone that since."""
        return claim.status is ClaimStatus.VERIFIED and self.is_supported(claim)

    def is_supported(self, claim: Node) -> bool:
        """Whether the judge's finding that a claim's quotes bear it out still holds, however old they are."""
        found = claim.status is ClaimStatus.VERIFIED or claim.is_aged
        return found and self._is_whole(claim) and not self._is_doubted(claim)

    @cached_property
    def strengths(self) -> dict[str, float]:
        """Each node's DF-QuAD strength, from 0 to 1, and 0 for a claim that fell. It is not a probability."""
        live = {key: self._live_replies(key) for key in self._weights}
        strengths = df_quad(
            self._weights,
            {key: [node.voice for node in nodes if node.is_attack] for key, nodes in live.items()},
            {key: [node.voice for node in nodes if not node.is_attack] for key, nodes in live.items()},
        )
        lost = {*self._gone, *(claim.id for claim in self.claims if self._labels.get(claim.id) is False)}
        return {key: 0 if key in lost else strengths[node.voice] for key, node in self.graph.items()}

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
        return {
            key: self._claim(node) if node.is_claim else self._reply(node) for key, node in self.graph.items()
        }

    def fate(self, key: str) -> Fate:
        return self.findings[key].fate

    def claims_that(self, fate: Fate, role: str | None = None) -> list[Node]:
        return [claim for claim in self.claims if self.fate(claim.id) is fate and role in (None, claim.role)]

    @cached_property
    def _holders(self) -> dict[str, Node]:
        return {key: node for node in self.graph.values() for key in node.ids}

    def _why_gone(self, node: Node) -> _Gone | None:
        if self._removed.intersection(node.ids):
            return _Gone.SET_ASIDE
        if node.sources and node.sources <= self._removed:
            return _Gone.SOURCES
        if any(reply.concedes for reply in self._aimed_at[node.id]):
            return _Gone.CONCEDED
        if node.by in self._gone:
            return _Gone.VOICE
        return None

    def _live_replies(self, claim: str) -> list[Node]:
        return [node for node in self._aimed_at[claim] if node.id not in self._gone]

    def _live_attacks(self, claim: str) -> list[Node]:
        return [node for node in self._live_replies(claim) if node.is_attack]

    def _is_whole(self, node: Node) -> bool:
        """Whether a move still has every source that it had when the judge spoke for it."""
        return node.id not in self._gone and not node.sources & self._removed

    def _is_upheld(self, node: Node) -> bool:
        """Whether the ruling rests on a move. It rests on a claim through a defence of it, too."""
        defences = [n for n in self._aimed_at[node.id] if not n.is_attack and self._is_whole(n)]
        return self._is_whole(node) and any(each.upheld for each in (node, *defences))

    def _is_doubted(self, claim: Node) -> bool:
        """Whether the ledger has a claim as contested, or the ruling sides with an attack on it."""
        attacks = self._live_attacks(claim.id)
        if claim.status is not ClaimStatus.CONTESTED:
            return any(map(self._is_upheld, attacks))
        # A what-if that takes away the last attack takes away the doubt that it raised.
        taken = (n for n in self._aimed_at[claim.id] if n.is_attack and self._supposed & {n.by, *n.sources})
        return bool(attacks) or not any(taken)

    def _is_judged(self, claim: Node) -> bool:
        """Whether the judge has spoken on a claim, so that scores cannot bring it down."""
        return self._is_doubted(claim) or self.is_supported(claim) or self._is_upheld(claim)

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
                attacks = [] if self._is_judged(node) else self._live_attacks(key)
                defeaters[key] = [attack.id for attack in attacks if self._counts(attack)]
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

    def _winners_against(self, node: Node) -> list[Node]:
        return [self.graph[key] for key in self._defeaters[node.id] if self._labels.get(key)]

    def _claim(self, claim: Node) -> Finding:
        if gone := self._gone.get(claim.id):
            concessions = [node for node in self._aimed_at[claim.id] if node.concedes]
            return Finding(Fate.FELL, gone.value, _voices(concessions) if gone is _Gone.CONCEDED else ())
        if self._is_doubted(claim):
            return self._doubted(claim)
        if claim.id not in self._labels:
            return Finding(Fate.UNDECIDED, "it hangs on claims that attack each other")
        if not self._labels[claim.id]:
            winners = _voices(self._winners_against(claim))
            return Finding(Fate.FELL, f"{counted(len(winners), 'attack')} brought it down", winners)
        return self._survivor(claim)

    def _doubted(self, claim: Node) -> Finding:
        attacks = self._live_attacks(claim.id)
        if upheld := [attack for attack in attacks if self._is_upheld(attack)]:
            return Finding(Fate.CONTESTED, "the ruling rests on an attack on it", _voices(upheld))
        if claim.sources.intersection(self._discredited):
            return Finding(Fate.CONTESTED, "some of its evidence is set aside", _voices(attacks))
        return Finding(Fate.CONTESTED, "the judge found it in doubt", _voices(attacks))

    def _survivor(self, claim: Node) -> Finding:
        attacks = self._live_attacks(claim.id)
        # A last word that the judge did not rank is no test, unless the ruling then relied on the claim.
        tests = _voices(a for a in attacks if self._is_upheld(claim) or not self._is_open(a))
        if tests:
            return Finding(Fate.STOOD, f"it withstood {counted(len(tests), 'attack')}", tests)
        if attacks:
            return Finding(Fate.UNTESTED, "it was attacked only by a last word", _voices(attacks))
        if claim.round == self._last_round:
            return Finding(Fate.UNTESTED, _LAST_WORD)
        if any(node.is_attack for node in self._aimed_at[claim.id]):
            return Finding(Fate.UNTESTED, "no attack on it is left")
        return Finding(Fate.UNTESTED, "it was never attacked")

    def _reply(self, node: Node) -> Finding:
        claim = self.graph[node.target]
        if node.concedes:
            return Finding(Fate.LANDED, "it gives up the claim")
        if gone := self._gone.get(node.id):
            return Finding(Fate.FAILED, gone.value)
        if self._gone.get(claim.id) is _Gone.CONCEDED:
            return Finding(Fate.LANDED if node.is_attack else Fate.FAILED, "the claim was conceded")
        if self._is_upheld(node):
            return Finding(Fate.LANDED, "the ruling rests on it")
        if claim.id in self._gone:
            return Finding(Fate.UNTESTED, "the claim is gone")
        if self._is_doubted(claim):
            return Finding(Fate.UNDECIDED, "the claim stayed contested")
        if node.is_attack and self._is_upheld(claim):
            return Finding(Fate.FAILED, "the ruling still rests on the claim")
        if node.is_attack and self.is_supported(claim) and not self._is_open(node):
            kept = "supported" if claim.is_aged else "verified"
            return Finding(Fate.FAILED, f"the judge kept the claim {kept}")
        return self._by_scores(node)

    def _by_scores(self, node: Node) -> Finding:
        if node.id not in self._labels:
            return Finding(Fate.UNDECIDED, "it hangs on claims that attack each other")
        if self._labels[node.id]:
            return self._attack(node) if node.is_attack else self._defence(node)
        if node.by and self._labels.get(node.by) is False:
            return Finding(Fate.FAILED, "the claim that makes it fell", (node.by,))
        return Finding(Fate.FAILED, "a defence answered it", _voices(self._winners_against(node)))

    def _attack(self, attack: Node) -> Finding:
        if self._is_open(attack):
            return Finding(Fate.UNTESTED, _LAST_WORD)
        if not self._counts(attack):
            return Finding(Fate.FAILED, "it is weaker than the claim")
        if attack.round == self._last_round:
            return Finding(Fate.LANDED, "it was a last word, but stronger than the claim")
        return Finding(Fate.LANDED, "no defence matched it")

    def _defence(self, defence: Node) -> Finding:
        earlier = [attack for attack in self._live_attacks(defence.target) if attack.round < defence.round]
        if answered := [attack for attack in earlier if defence.id in self._defeaters[attack.id]]:
            return Finding(Fate.LANDED, "it answers an attack", _voices(answered))
        winners = self._winners_against(self.graph[defence.target])
        if fatal := [attack for attack in earlier if attack in winners]:
            return Finding(Fate.FAILED, "it is weaker than the attack", _voices(fatal))
        return Finding(Fate.UNTESTED, "no earlier attack needed its answer")


def _voices(nodes: Iterable[Node]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(node.voice for node in nodes))
