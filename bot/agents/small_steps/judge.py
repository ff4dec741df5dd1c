"""Reviews and verdicts, from the probabilities of single words. Their prose is the sides' own."""

import math
from collections.abc import Sequence
from statistics import fmean

from bot.agents.small_steps.doubts import left_open, substance
from bot.agents.small_steps.options import describe
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.small_steps.strength import log_odds
from bot.agents.small_steps.wording import (
    capital,
    invents_figures,
    reason_of,
    repeats,
    standalone,
    whole_sentence,
)
from bot.rules.course.briefs import JudgeBrief
from bot.rules.judging.blind_views import SeenMove, SeenSide, View
from bot.rules.judging.rulings import MAX_MISSING_FACTS, MAX_REASONS
from bot.rules.topic.drafts import Outcome, PointDraft, Reason, ReviewDraft, ScoreDraft, VerdictDraft
from bot.rules.topic.moves import MoveKind
from bot.rules.values import shorten

LEAST_ODDS = 1.5
"""A winner must be this many times as likely as the runner-up; anything nearer is too close to call."""
MOST_CONFIDENCE = 0.6
"""A small model's certainty says little about the question, so it never makes a ruling's confidence high."""

_MOVE_CHARS = 260
_OPTION_CHARS = 100
_POINTS_SHOWN = 12
_UNQUOTED_MERIT = 1 / 3
_NO_MERIT = 1e-9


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
        best, worst = (f"{key}, for Side {made[key][0].letter}" for key in (ranked[0], ranked[-1]))
        summary = f"The strongest move was {best}. The weakest was {worst}."
    return ReviewDraft(
        summary=summary,
        scores=tuple(ScoreDraft(id=key, score=score) for key, score in scores.items()),
        points=tuple([await _point(steps, view, side) for side in view.sides if brief.wants_points]),
    )


async def rule(steps: Steps, view: View) -> VerdictDraft:
    """Decide this view alone. Whether the orders agree is for the rules to find out."""
    letters = [side.letter for side in view.sides]
    # Side by side, the model is swayed by the order; one claim at a time, it cannot compare. Both count.
    compared = await _compare(steps, view)
    weights = [p * await _merit(steps, view, side) for p, side in zip(compared, view.sides, strict=True)]
    first, second, *_ = sorted(range(len(letters)), key=lambda number: -weights[number])
    share = weights[first] / (weights[first] + weights[second])
    claims = await _best_claims(steps, view, [view.sides[first]])
    missing = await _missing_facts(steps, view)
    if weights[first] < LEAST_ODDS * weights[second] or not claims:
        quoted = any(_quoted(move) for side in view.sides for move in side.moves)
        outcome = Outcome.TOO_CLOSE if quoted else Outcome.EVIDENCE_MISSING
        return VerdictDraft(outcome=outcome, missing_facts=missing, confidence=0)
    against = await _best_claims(steps, view, [view.sides[second]])
    return VerdictDraft(
        outcome=Outcome.WINNER,
        winner=letters[first],
        reasons=tuple(Reason(text=_reason(claim), claims=(claim.id,)) for claim in claims[:MAX_REASONS]),
        dissent=_gist(against[0]) if against else "",
        conditions=tuple(assumed for claim in claims for assumed in claim.assumptions)[:MAX_REASONS],
        reversal=await _reversal(steps, view, claims[0]),
        missing_facts=missing,
        confidence=min(MOST_CONFIDENCE, 2 * share - 1),
    )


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
    """The odds that a side's typical claim is strong. The reviews have asked already, so this is free."""
    claims = _claims(side)
    if not claims:
        return _NO_MERIT
    odds = math.exp(fmean([await log_odds(steps, view.question, _substance(c)) for c in claims]))
    return odds if _quoted(claims[0]) else odds * _UNQUOTED_MERIT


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


def _reason(claim: SeenMove) -> str:
    return f"{capital(shorten(reason_of(claim.text), _MOVE_CHARS))}."


def _gist(move: SeenMove) -> str:
    return f"{capital(shorten(standalone(move.text), _MOVE_CHARS))}."


async def _strength(steps: Steps, view: View, move: SeenMove) -> float:
    """From -1 to 1."""
    return math.tanh(await log_odds(steps, view.question, _substance(move)) / 2)


async def _best_claims(steps: Steps, view: View, sides: Sequence[SeenSide]) -> list[SeenMove]:
    claims = [claim for side in sides for claim in _claims(side)]
    strength = {claim.id: await _strength(steps, view, claim) for claim in claims}
    return sorted(claims, key=lambda claim: -strength[claim.id])


async def _point(steps: Steps, view: View, side: SeenSide) -> PointDraft:
    """Put to a side the best rival claim that it has not yet had to answer."""
    asked = " ".join(move.in_answer_to for move in side.moves)
    rivals = [other for other in view.sides if other is not side]
    for claim in await _best_claims(steps, view, rivals):
        if f"{claim.id} says" not in asked:
            text = f"{claim.id} says: “{_gist(claim)}” Why does that not settle it?"
            return PointDraft(side=side.letter, text=text)
    own = {move.id for move in side.moves}
    for attack in (m for other in rivals for m in other.moves if m.kind is MoveKind.ATTACK):
        if attack.target in own and f"{attack.id} objects" not in asked:
            text = f"{attack.id} objects to {attack.target}: “{_gist(attack)}” What is your answer?"
            return PointDraft(side=side.letter, text=text)
    return PointDraft(side=side.letter, text=f"What else speaks for Side {side.letter}?")


async def _missing_facts(steps: Steps, view: View) -> tuple[str, ...]:
    """What each side's best claim leaves open."""
    found: list[str] = []
    options = describe(view.question, [side.option for side in view.sides])
    for side, option in zip(view.sides, options, strict=True):
        for claim in (await _best_claims(steps, view, [side]))[:1]:
            doubt = await left_open(steps, view.question, option, _substance(claim))
            if doubt and not repeats(doubt, found) and not any(repeats(f, [doubt]) for f in found):
                found.append(doubt)
    return tuple(f"Whether {doubt}." for doubt in found[:MAX_MISSING_FACTS])


async def _reversal(steps: Steps, view: View, claim: SeenMove) -> str:
    if claim.falsifier:
        return claim.falsifier
    basis = _substance(claim)
    start = f"Fact: {basis}\n{shorten(claim.text, 2 * _MOVE_CHARS)} I would change my mind if"
    text = whole_sentence(await steps.finish(prompt("argue", view.question), start))
    return f"If {text}." if text and not invents_figures(text, f"{view.question} {basis}") else ""
