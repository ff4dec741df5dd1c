"""The claim ledger, read from a transcript. Nothing is ever removed from it."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from bot.rules.topic.moves import ClaimStatus, Move, MoveKind
from bot.rules.topic.transcript import Challenge, ChallengeDecided, Entry, Review, SourceLapsed, Turn

Ledger = dict[str, list[tuple[int, ClaimStatus]]]
"""Each claim's statuses, oldest first, with the round that set them."""


def read_ledger(entries: Sequence[Entry]) -> Ledger:
    ledger: Ledger = {}
    for round_number, claim, status in _changes(entries):
        history = ledger.setdefault(claim, [])
        if not history or history[-1][1] not in (status, ClaimStatus.CONCEDED):
            history.append((round_number, status))
    return ledger


def lost_a_challenge(entries: Sequence[Entry]) -> frozenset[str]:
    bodies = [entry.body for entry in entries]
    upheld = {body.challenge for body in bodies if isinstance(body, ChallengeDecided) and body.upheld}
    return frozenset(body.target for body in bodies if isinstance(body, Challenge) and body.id in upheld)


def discredited(entries: Sequence[Entry]) -> frozenset[str]:
    """The ids of withdrawn evidence, and of whatever lost a challenge."""
    lapsed = (entry.body for entry in entries if isinstance(entry.body, SourceLapsed))
    return lost_a_challenge(entries).union(*(body.evidence for body in lapsed if body.withdrawn))


def _changes(entries: Sequence[Entry]) -> Iterator[tuple[int, str, ClaimStatus]]:
    claims: dict[str, Move] = {}
    challenged: dict[str, str] = {}
    fallen: dict[str, ClaimStatus] = {}
    at = 0
    for entry in entries:
        match entry.body:
            case Turn() as turn if entry.judged:
                at = turn.round
                new = {move.id: move for move in turn.moves if move.kind is MoveKind.ARGUMENT}
                claims |= new
                conceded = (move.target for move in turn.moves if move.concedes)
                yield from ((at, key, ClaimStatus.UNVERIFIED) for key in new)
                # A turn may quote evidence that was discredited while the turn was still hidden.
                yield from (
                    (at, key, status) for source, status in fallen.items() for key in _touched(new, [source])
                )
                yield from ((at, key, ClaimStatus.CONCEDED) for key in conceded if key in claims)
            case Review() as review:
                yield from ((at, change.claim, change.status) for change in review.statuses)
            case Challenge() as challenge:
                challenged[challenge.id] = challenge.target
            case ChallengeDecided(upheld=True) as decided:
                fallen[challenged[decided.challenge]] = ClaimStatus.CONTESTED
                hit = _touched(claims, [challenged[decided.challenge]])
                yield from ((at, key, ClaimStatus.CONTESTED) for key in hit)
            case SourceLapsed() as lapsed:
                fallen |= dict.fromkeys(lapsed.evidence, ClaimStatus.STALE)
                yield from ((at, key, ClaimStatus.STALE) for key in _touched(claims, lapsed.evidence))


def _touched(claims: Mapping[str, Move], ids: Collection[str]) -> Iterator[str]:
    """The claims that are among `ids`, or quote evidence that is."""
    return (key for key, move in claims.items() if key in ids or any(g.evidence in ids for g in move.grounds))
