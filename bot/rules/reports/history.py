"""How the judge's scores moved."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from bot.rules.reports.weighing import sole_best
from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import SCORE_UNIT, Review

_SHARP_RESCORE = SCORE_UNIT * 3 // 10


@dataclass(frozen=True)
class Step:
    """One review's change to one move's score, and the resulting `score`."""

    round: int
    change: int
    score: int
    comment: str


@dataclass(frozen=True)
class TurningPoint:
    """A move's score changed sharply, or put `new_leader` ahead."""

    round: int
    move: str
    change: int
    comment: str
    new_leader: str | None = None


@dataclass(frozen=True)
class History:
    """`rounds` holds each side's running total after every round that was scored."""

    rounds: dict[int, dict[str, int]]
    steps: dict[str, list[Step]]
    turning_points: tuple[TurningPoint, ...]


def score_history(debate: Debate) -> History:
    totals = dict.fromkeys((side.name for side in debate.sides), 0)
    scores: Counter[str] = Counter()
    rounds, points, leader = {}, [], None
    steps: dict[str, list[Step]] = defaultdict(list)
    for _, review in debate.said(Review):
        if not review.scores:
            continue
        sharp = [s for s in review.scores if s.id in steps and abs(s.change) >= _SHARP_RESCORE]
        for score in review.scores:
            scores[score.id] += score.change
            totals[debate.scorable[score.id].role] += score.change
            steps[score.id].append(Step(review.round, score.change, scores[score.id], score.comment))
        rounds[review.round] = dict(totals)
        ahead, cause = sole_best(totals, 0), None
        if leader and ahead and ahead != leader:
            sign = {ahead: 1, leader: -1}
            cause = max(review.scores, key=lambda s: s.change * sign.get(debate.scorable[s.id].role, 0))
            points.append(TurningPoint(review.round, cause.id, cause.change, cause.comment, ahead))
        points += [TurningPoint(review.round, s.id, s.change, s.comment) for s in sharp if s is not cause]
        leader = ahead or leader
    return History(rounds, dict(steps), tuple(points))
