"""What is verified, what is contested, and what somebody should still check."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.rules.reports.graph import Node
from bot.rules.reports.weighing import Weighing
from bot.rules.topic.debate import Debate
from bot.rules.topic.moves import ClaimStatus
from bot.rules.topic.transcript import Review
from bot.rules.values import listed


@dataclass(frozen=True)
class Note:
    """One line of a report's facts. `about` is a move's id, or empty for something that the judge said."""

    about: str
    text: str


@dataclass(frozen=True)
class Facts:
    verified: tuple[Note, ...]
    contested: tuple[Note, ...]
    to_verify: tuple[Note, ...]


def sort_facts(debate: Debate, weighing: Weighing) -> Facts:
    live = [node for node in weighing.graph.values() if not weighing.is_gone(node.id)]

    def claims(status: ClaimStatus) -> list[Note]:
        return [Note(n.id, n.move.text) for n in live if n.is_claim and debate.status(n.id) is status]

    reviews = [review for _, review in debate.said(Review)]
    disputes = [
        *(f"{listed(list(c.evidence))} conflict: {c.comment}" for r in reviews for c in r.conflicts),
        *(reviews[-1].contention if reviews else ()),
    ]
    doubts = [
        *(Note("", fact) for fact in (debate.ruling.missing_facts if debate.ruling else ())),
        *(Note(note.about, "Its source has changed or aged.") for note in claims(ClaimStatus.STALE)),
        *(Note(node.voice, doubt) for node in live for doubt in _doubts(node)),
    ]
    return Facts(
        verified=tuple(claims(ClaimStatus.VERIFIED)),
        contested=(*claims(ClaimStatus.CONTESTED), *(Note("", text) for text in dict.fromkeys(disputes))),
        to_verify=tuple(dict.fromkeys(doubts)),
    )


def _doubts(node: Node) -> Iterator[str]:
    for move in (node.move, *node.repeats):
        yield from (f"Assumes: {assumption}" for assumption in move.assumptions)
        if move.unsourced_figures:
            yield f"Not in the sources: {listed(list(move.unsourced_figures))}"
        if not all(ground.checked for ground in move.grounds):
            yield "It has quotes that were not found in any source."
