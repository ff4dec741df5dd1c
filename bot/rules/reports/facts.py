"""What is verified, what is contested, and what somebody should still check."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bot.rules.reports.graph import Node
from bot.rules.reports.weighing import Fate, Weighing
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

    def notes(claims: Iterable[Node]) -> tuple[Note, ...]:
        return tuple(Note(claim.id, claim.move.text) for claim in claims)

    reviews = [review for _, review in debate.said(Review)]
    disputes = [
        *(f"{_titles(debate, c.evidence)} conflict: {c.comment}" for r in reviews for c in r.conflicts),
        *(reviews[-1].contention if reviews else ()),
    ]
    doubts = [
        *(Note("", fact) for fact in (debate.ruling.missing_facts if debate.ruling else ())),
        *(Note(n.id, _why_stale(n)) for n in live if n.status is ClaimStatus.STALE),
        *(Note(node.voice, doubt) for node in live for doubt in _doubts(node)),
    ]
    return Facts(
        verified=notes(filter(weighing.is_verified, weighing.claims)),
        contested=(
            *notes(weighing.claims_that(Fate.CONTESTED)),
            *(Note("", text) for text in dict.fromkeys(disputes)),
        ),
        to_verify=tuple(dict.fromkeys(doubts)),
    )


def _why_stale(claim: Node) -> str:
    return "Its source is out of date." if claim.is_aged else "Its source has changed or was withdrawn."


def _titles(debate: Debate, evidence: Iterable[str]) -> str:
    return listed([f"{debate.evidence[key].title} ({key})" for key in evidence])


def _doubts(node: Node) -> Iterator[str]:
    for move in (node.move, *node.repeats):
        yield from (f"Assumes: {assumption}" for assumption in move.assumptions)
        if move.unsourced_figures:
            yield f"Not in the sources: {listed(list(move.unsourced_figures))}"
        yield from (f"Only a colleague says: “{g.quote}”" for g in move.grounds if g.from_remark)
        if move.misquotes:
            yield "It has quotes that were not found in any source."
