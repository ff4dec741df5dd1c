"""The argument graph: a debate's claims, attacks and defences, with repeats merged."""

from dataclasses import dataclass, replace

from bot.rules.judging.rulings import reasons_of
from bot.rules.text.repeats import wording
from bot.rules.topic.debate import Debate, Played
from bot.rules.topic.moves import ClaimStatus, Move, MoveKind
from bot.rules.topic.transcript import SCORE_UNIT, SourceLapsed

_WORST_FIRST = (
    ClaimStatus.CONCEDED,
    ClaimStatus.CONTESTED,
    ClaimStatus.STALE,
    ClaimStatus.VERIFIED,
    ClaimStatus.UNVERIFIED,
)


@dataclass(frozen=True)
class Node:
    """A move, merged with its repeats.

    Attributes:
        move: The first time it was made.
        score: The best that the judge gave any of them, in hundredths; None if none was scored.
        target: The claim that it attacks or defends.
        by: The claim that makes this attack or defence, if it is not a move of its own.
        sources: The evidence that its checked quotes come from.
        status: A claim's status in the ledger. Of repeats, the worst that any was given.
        lapsed: A source that it cites was withdrawn or has changed.
        upheld: The ruling cites it in a reason that speaks for its side.
    """

    id: str
    move: Move
    role: str
    round: int
    score: int | None
    target: str
    by: str
    sources: frozenset[str]
    status: ClaimStatus
    lapsed: bool
    upheld: bool
    repeats: tuple[Move, ...] = ()

    @property
    def is_claim(self) -> bool:
        return self.move.kind is MoveKind.ARGUMENT

    @property
    def is_attack(self) -> bool:
        return self.move.kind is MoveKind.ATTACK

    @property
    def concedes(self) -> bool:
        return self.move.concedes

    @property
    def is_aged(self) -> bool:
        """Whether the judge would have verified a claim, had its source not been out of date."""
        return self.status is ClaimStatus.STALE and not self.lapsed

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *(move.id for move in self.repeats if move.id))

    @property
    def voice(self) -> str:
        """The id to show: that of the claim that makes this move, or else its own."""
        return self.by or self.id

    @property
    def label(self) -> str:
        return self.move.label

    @property
    def base(self) -> float:
        """The score, moved from −1…1 to 0…1."""
        return min(1, max(0, ((self.score or 0) + SCORE_UNIT) / (2 * SCORE_UNIT)))


Graph = dict[str, Node]


def argument_graph(debate: Debate) -> Graph:
    """Build the graph: claims first, then attacks and defences, each in the order they were made."""
    lapsed = {key for _, body in debate.said(SourceLapsed) for key in body.evidence}
    claims = _merged([_node(debate, played, lapsed) for played in debate.claims.values()])
    first = {key: claim.id for claim in claims for key in claim.ids}
    replies = [
        replace(_node(debate, played, lapsed), target=first[move.target], by=first.get(move.by, ""))
        for played in debate.played
        if (move := played.move).kind in (MoveKind.ATTACK, MoveKind.DEFENCE) and move.target in first
    ]
    return {node.id: node for node in (*claims, *_merged(replies))}


def _node(debate: Debate, played: Played, lapsed: set[str]) -> Node:
    move = played.move
    key = move.id or f"{move.by}/{move.how or move.kind}/{move.target}"
    return Node(
        id=key,
        move=move,
        role=played.role,
        round=played.round,
        score=debate.scores.get(move.id),
        target="",
        by="",
        sources=move.sources,
        status=debate.status(key) if key in debate.claims else ClaimStatus.UNVERIFIED,
        lapsed=any(ground.evidence in lapsed for ground in move.grounds),
        upheld=_is_upheld(debate, played),
    )


def _is_upheld(debate: Debate, played: Played) -> bool:
    """Whether the ruling cites a move in a reason that favours the move's own side.

    A reason also cites the other side's moves, to answer them, and that upholds nothing.
    """
    if (ruling := debate.ruling) is None:
        return False
    citing = (reason for reason in reasons_of(ruling) if played.move.id in reason.claims)
    return any(ruling.favoured_by(reason) == played.role for reason in citing)


def _merged(nodes: list[Node]) -> list[Node]:
    """Merge a side's repeats of a move into one node, so that repeating it adds no strength."""
    kept: dict[object, Node] = {}
    for node in nodes:
        said = node.role, node.move.kind, node.target, node.concedes, node.by or wording(node.move.text)
        if (twin := kept.get(said)) is None:
            kept[said] = node
        else:
            kept[said] = replace(
                twin,
                score=max((score for score in (twin.score, node.score) if score is not None), default=None),
                sources=twin.sources | node.sources,
                status=min(twin.status, node.status, key=_WORST_FIRST.index),
                lapsed=twin.lapsed or node.lapsed,
                upheld=twin.upheld or node.upheld,
                repeats=(*twin.repeats, node.move),
            )
    return list(kept.values())
