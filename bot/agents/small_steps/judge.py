"""Reviews and verdicts, from the probabilities of single words. Their prose is the sides' own."""

import math
from collections.abc import Sequence
from statistics import fmean

from bot.agents.small_steps.doubts import left_open, substance
from bot.agents.small_steps.options import describe
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.small_steps.wording import NOTHING_AGAINST, capital, repeats, standalone
from bot.rules.course.briefs import JudgeBrief
from bot.rules.judging.blind_views import SeenMove, SeenSide, View
from bot.rules.judging.rulings import MAX_MISSING_FACTS, MAX_REASONS, MEDIUM_CONFIDENCE
from bot.rules.topic.drafts import Outcome, PointDraft, Reason, ReviewDraft, ScoreDraft, VerdictDraft
from bot.rules.topic.moves import MoveKind
from bot.rules.values import shorten

LEAST_ODDS = 1.5
"""A winner must be this many times as likely as the runner-up; anything nearer is too close to call."""
MOST_ODDS = 9
"""Neither of the model's two answers may favour a side by more, so a confident model can still be torn."""
MOST_CONFIDENCE = MEDIUM_CONFIDENCE - 0.05
"""A small model's certainty says little about the question, so a ruling's confidence is always Low."""

_MOVE_CHARS = 260
_OPTION_CHARS = 100
_POINTS_SHOWN = 12
_UNQUOTED_MERIT = 1 / 3
_CLAIMS_WEIGHED = 2
_STEPS = {
    Outcome.TOO_CLOSE: "Agree which of these matters more to you, and vote.",
    Outcome.EVIDENCE_MISSING: "Add a few plain facts about each option as evidence, and debate again.",
}


async def review(steps: Steps, brief: JudgeBrief) -> ReviewDraft:
    view = brief.view
    made = {move.id: (side, move) for side in view.sides for move in side.moves}
    scores = {key: await _strength(steps, view, made[key][1]) for key in brief.to_score}
    ranked = sorted(scores, key=lambda key: -scores[key])
    if not ranked:
        summary = "The sides answered and summed up, with no new argument or attack to score."
    elif scores[ranked[0]] == scores[ranked[-1]]:
        summary = "Nothing in this round stood out from the rest."
    else:
        side, best = made[ranked[0]]
        summary = f"The strongest point was for Side {side.letter}: “{_gist(best)}”"
    return ReviewDraft(
        summary=summary,
        scores=tuple(ScoreDraft(id=key, score=score) for key, score in scores.items()),
        points=tuple([await _point(steps, view, side) for side in view.sides if brief.wants_points]),
    )


async def rule(steps: Steps, view: View) -> VerdictDraft:
    """Decide this view alone. Whether the orders agree is for the rules to find out."""
    weights = await _weights(steps, view)
    first, second, *_ = sorted(range(len(weights)), key=lambda number: -weights[number])
    claims = await _best_claims(steps, view, [view.sides[first]])
    missing = await _missing_facts(steps, view)
    if not claims or weights[first] < LEAST_ODDS * weights[second]:
        quoted = any(_quoted(move) for side in view.sides for move in side.moves)
        outcome = Outcome.TOO_CLOSE if quoted else Outcome.EVIDENCE_MISSING
        return VerdictDraft(
            outcome=outcome,
            reasons=await _best_of_each(steps, view),
            missing_facts=missing,
            cheapest_step=_STEPS[outcome],
            confidence=0,
        )
    against = await _best_claims(steps, view, [view.sides[second]])
    margin = (weights[first] - weights[second]) / (weights[first] + weights[second])
    return VerdictDraft(
        outcome=Outcome.WINNER,
        winner=view.sides[first].letter,
        reasons=tuple(Reason(text=_gist(claim), claims=(claim.id,)) for claim in claims[:MAX_REASONS]),
        dissent=_gist(against[0]) if against else "",
        conditions=tuple(assumed for claim in claims for assumed in claim.assumptions)[:MAX_REASONS],
        reversal=claims[0].falsifier,
        missing_facts=missing,
        cheapest_step=_STEPS[Outcome.TOO_CLOSE if _quoted(claims[0]) else Outcome.EVIDENCE_MISSING],
        confidence=MOST_CONFIDENCE * margin,
    )


async def _weights(steps: Steps, view: View) -> list[float]:
    """Side by side, the model is swayed by the order; one claim at a time, it cannot compare. Both count."""
    compared = _bounded(await _compare(steps, view))
    merits = _bounded([await _merit(steps, view, side) for side in view.sides])
    return [a * b * _footing(side) for a, b, side in zip(compared, merits, view.sides, strict=True)]


def _bounded(weights: Sequence[float]) -> list[float]:
    best = max(weights) or 1
    return [max(weight / best, 1 / MOST_ODDS) for weight in weights]


def _footing(side: SeenSide) -> float:
    """A side counts for less without a checked quote, and for nothing without a claim."""
    claims = _claims(side)
    if not claims:
        return 0
    return 1 if _quoted(claims[0]) else _UNQUOTED_MERIT


async def _compare(steps: Steps, view: View) -> list[float]:
    """For each side, the probability that the model calls its case the stronger."""
    each = _POINTS_SHOWN // max(3, len(view.sides))
    cases = "\n\n".join(
        "\n- ".join((f"Side {side.letter}: {shorten(side.option, _OPTION_CHARS)}", *_case(side)[:each]))
        for side in view.sides
    )
    letters = [side.letter for side in view.sides]
    return await steps.choose(
        prompt("rule", view.question, cases=cases), "The stronger case is Side", letters
    )


async def _merit(steps: Steps, view: View, side: SeenSide) -> float:
    """The odds that a side's best claims are strong. The reviews have asked already, so this is free."""
    odds = sorted([await _log_odds(steps, view, claim) for claim in _claims(side)], reverse=True)
    return math.exp(fmean(odds[:_CLAIMS_WEIGHED])) if odds else 0


def _claims(side: SeenSide) -> list[SeenMove]:
    """The arguments that count: those with a checked quote, or for want of any, the others."""
    standing = [move for move in side.moves if move.kind is MoveKind.ARGUMENT and not _struck(move)]
    return list(filter(_quoted, standing)) or standing


def _quoted(move: SeenMove) -> bool:
    return any(ground.checked for ground in move.grounds) and not _struck(move)


def _struck(move: SeenMove) -> bool:
    return move.discredited or any(ground.discredited for ground in move.grounds)


def _case(side: SeenSide) -> list[str]:
    """A side's arguments and whatever else it quoted. Bare attacks would read as points for their target."""
    return list(dict.fromkeys(map(_substance, (*_claims(side), *filter(_quoted, side.moves)))))


def _substance(move: SeenMove) -> str:
    return substance(move.text, move.grounds)


def _gist(move: SeenMove) -> str:
    """A move without its "We should … because". The team's own sentence is left exactly as it is."""
    if any(ground.checked and ground.quote == move.text for ground in move.grounds):
        return shorten(move.text, _MOVE_CHARS)
    return f"{capital(shorten(standalone(move.text), _MOVE_CHARS))}."


async def _log_odds(steps: Steps, view: View, move: SeenMove) -> float:
    asked = prompt("score", view.question, move=_substance(move))
    return await steps.odds(asked, "This argument is", "strong", "weak")


async def _strength(steps: Steps, view: View, move: SeenMove) -> float:
    """From -1 to 1."""
    return math.tanh(await _log_odds(steps, view, move) / 2)


async def _best_claims(steps: Steps, view: View, sides: Sequence[SeenSide]) -> list[SeenMove]:
    claims = [claim for side in sides for claim in _claims(side)]
    strength = {claim.id: await _strength(steps, view, claim) for claim in claims}
    return sorted(claims, key=lambda claim: -strength[claim.id])


async def _point(steps: Steps, view: View, side: SeenSide) -> PointDraft:
    """Put to a side the best rival claim or attack that it has not yet had to answer."""
    asked = " ".join(move.in_answer_to for move in side.moves)
    rivals = [other for other in view.sides if other is not side]
    for claim in await _best_claims(steps, view, rivals):
        if _gist(claim) not in asked:
            return PointDraft(side=side.letter, text=f"{_gist(claim)} Why does that not settle it?")
    own = {move.id for move in side.moves}
    for attack in (m for other in rivals for m in other.moves if m.kind is MoveKind.ATTACK):
        if attack.target in own and attack.text != NOTHING_AGAINST and _gist(attack) not in asked:
            return PointDraft(side=side.letter, text=f"{_gist(attack)} What is your answer?")
    return PointDraft(side=side.letter, text=f"What else speaks for Side {side.letter}?")


async def _best_of_each(steps: Steps, view: View) -> tuple[Reason, ...]:
    """What keeps a question open: the best claim of each side.

    The weakest side comes first. If another order finds a winner, that is the reason shown against it.
    """
    merits = {side.letter: await _merit(steps, view, side) * _footing(side) for side in view.sides}
    reasons = []
    for side in sorted(view.sides, key=lambda side: merits[side.letter]):
        if claims := await _best_claims(steps, view, [side]):
            text = f"For Side {side.letter}: {_gist(claims[0])}"
            reasons.append(Reason(text=text, claims=(claims[0].id,)))
    return tuple(reasons)


async def _missing_facts(steps: Steps, view: View) -> tuple[str, ...]:
    """What each side's best claim leaves open, if it has no quote. The model writes nothing about a quote."""
    found: list[str] = []
    options = describe(view.question, [side.option for side in view.sides])
    for side, option in zip(view.sides, options, strict=True):
        claims = await _best_claims(steps, view, [side])
        if claims and not _quoted(claims[0]):
            doubt = await left_open(steps, view.question, option, _substance(claims[0]))
            if doubt and not repeats(doubt, found) and not any(repeats(f, [doubt]) for f in found):
                found.append(doubt)
    return tuple(f"Whether {doubt}." for doubt in found[:MAX_MISSING_FACTS])
