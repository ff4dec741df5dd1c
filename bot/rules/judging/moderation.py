"""Noticing that a debate goes in circles, or that a side has fallen behind."""

from collections.abc import Iterator, Mapping, Sequence

from bot.rules.text.repeats import wording
from bot.rules.topic.debate import Debate, Played
from bot.rules.topic.transcript import SCORE_UNIT, Point, Review
from storage.vocabulary import Phase

CLEARLY_BEHIND = 3 * SCORE_UNIT // 2


def is_circular(debate: Debate, *, judged_so: bool) -> bool:
    """Whether the last rebuttal added nothing, by the judge's word or by repetition, with more to come."""
    course = debate.course
    if debate.turns[-1][1].phase is not Phase.REBUTTAL or course.round + 1 >= course.rounds:
        return False
    earlier = [played for played in debate.scorable.values() if played.round < debate.last_round]
    latest = [played for played in debate.scorable.values() if played.round == debate.last_round]
    return judged_so or all(any(_repeats(new, old) for old in earlier) for new in latest)


def hints(debate: Debate, changes: Mapping[str, int], offered: Mapping[str, str]) -> Iterator[Point]:
    """Yield a hint for each side that is clearly behind after `changes`, unless it has had one already."""
    totals = dict(debate.totals)
    for key, change in changes.items():
        totals[debate.scorable[key].role] += change
    hinted = {hint.role for _, review in debate.said(Review) for hint in review.hints}
    for role, total in totals.items():
        if max(totals.values()) - total >= CLEARLY_BEHIND and role not in hinted:
            rivals = [key for key, claim in debate.claims.items() if claim.role != role]
            if text := offered.get(role) or _aim_at(rivals, debate, changes):
                yield Point(id="", role=role, text=text)


def _aim_at(rivals: Sequence[str], debate: Debate, changes: Mapping[str, int]) -> str:
    """The default hint: attack the best-scored rival claim."""
    best = max(rivals, key=lambda key: debate.scores.get(key, 0) + changes.get(key, 0), default="")
    return best and f"{best} weighs most against you. Show from the evidence where it fails."


def _repeats(new: Played, old: Played) -> bool:
    if (new.role, new.move.kind, new.move.target) != (old.role, old.move.kind, old.move.target):
        return False
    quotes = [{ground.quote for ground in played.move.grounds if ground.checked} for played in (new, old)]
    return quotes[0] <= quotes[1] and wording(new.move.text) == wording(old.move.text)
