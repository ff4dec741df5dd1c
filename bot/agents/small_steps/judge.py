"""Reviews and verdicts, from the probabilities of single words. Their prose is the sides' own."""

import math
from collections.abc import Sequence

from bot.agents.small_steps.debater import LEAVES_OPEN
from bot.agents.small_steps.facts import plain
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.small_steps.wording import capital, inline, reason_of
from bot.rules.briefs import JudgeBrief
from bot.rules.drafts import Outcome, PointDraft, Reason, ReviewDraft, ScoreDraft, VerdictDraft
from bot.rules.rulings import MAX_MISSING_FACTS, MAX_REASONS
from bot.rules.transcript import MoveKind
from bot.rules.values import shorten
from bot.rules.views import SeenMove, SeenSide, View

LEAST_ODDS = 1.5
"""A winner must be this many times as likely as the runner-up; anything nearer is too close to call."""
MOST_CONFIDENCE = 0.6
"""A small model's certainty says little about the question, so it never makes a ruling's confidence high."""

_MOVE_CHARS = 260
_OPTION_CHARS = 100
_POINTS_SHOWN = 12
_BLANK = "N/A"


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
    each = _POINTS_SHOWN // max(3, len(letters))
    cases = [(side.letter, shorten(side.option, _OPTION_CHARS), _case(side)[:each]) for side in view.sides]
    bias = await _letters(steps, _BLANK, [(letter, _BLANK, [_BLANK]) for letter in letters])
    weights = [p / b for p, b in zip(await _letters(steps, view.question, cases), bias, strict=True)]
    first, second, *_ = sorted(range(len(letters)), key=lambda number: -weights[number])
    share = weights[first] / (weights[first] + weights[second])
    claims = await _best_claims(steps, view, [view.sides[first]])
    missing = _missing_facts(view)
    if weights[first] < LEAST_ODDS * weights[second] or not claims:
        quoted = any(ground.checked for side in view.sides for move in side.moves for ground in move.grounds)
        outcome = Outcome.TOO_CLOSE if quoted else Outcome.EVIDENCE_MISSING
        return VerdictDraft(outcome=outcome, missing_facts=missing, confidence=0)
    against = await _best_claims(steps, view, [view.sides[second]])
    return VerdictDraft(
        outcome=Outcome.WINNER,
        winner=letters[first],
        reasons=tuple(Reason(text=_gist(claim), claims=(claim.id,)) for claim in claims[:MAX_REASONS]),
        dissent=_gist(against[0]) if against else "",
        conditions=tuple(assumed for claim in claims for assumed in claim.assumptions)[:MAX_REASONS],
        reversal=next((claim.falsifier for claim in claims if claim.falsifier), ""),
        missing_facts=missing,
        confidence=min(MOST_CONFIDENCE, 2 * share - 1),
    )


async def _letters(steps: Steps, question: str, cases: Sequence[tuple[str, str, list[str]]]) -> list[float]:
    shown = "\n\n".join(
        "\n- ".join((f"Side {letter}: {option}", *points)) for letter, option, points in cases
    )
    letters = [letter for letter, _, _ in cases]
    return await steps.choose(prompt("rule", question, cases=shown), "The stronger case is Side", letters)


def _case(side: SeenSide) -> list[str]:
    """A side's arguments and quoted answers. Attacks would read as points for the side that they name."""
    moves = (m for m in side.moves if m.kind is MoveKind.ARGUMENT or any(g.checked for g in m.grounds))
    return list(dict.fromkeys(map(_substance, moves)))


def _substance(move: SeenMove) -> str:
    """What a move rests on: its checked quote if it has one, and else its own words."""
    quotes = (ground.quote for ground in move.grounds if ground.checked)
    return shorten(plain(next(quotes, "")) or _gist(move), _MOVE_CHARS)


def _gist(move: SeenMove) -> str:
    return f"{capital(shorten(reason_of(move.text), _MOVE_CHARS))}."


async def _strength(steps: Steps, view: View, move: SeenMove) -> float:
    """From -1 to 1."""
    asked = prompt("score", view.question, move=_substance(move))
    return math.tanh(await steps.odds(asked, "This argument is", "strong", "weak") / 2)


async def _best_claims(steps: Steps, view: View, sides: Sequence[SeenSide]) -> list[SeenMove]:
    claims = [move for side in sides for move in side.moves if move.kind is MoveKind.ARGUMENT]
    strength = {claim.id: await _strength(steps, view, claim) for claim in claims}
    return sorted(claims, key=lambda claim: -strength[claim.id])


async def _point(steps: Steps, view: View, side: SeenSide) -> PointDraft:
    """Put to a side the best rival claim that it has not yet had to answer."""
    asked = " ".join(move.in_answer_to for move in side.moves)
    rivals = [other for other in view.sides if other is not side]
    for claim in await _best_claims(steps, view, rivals):
        if f"{claim.id} says" not in asked:
            text = f"{claim.id} says that {inline(_gist(claim))}. Why does that not settle it?"
            return PointDraft(side=side.letter, text=text)
    own = {move.id for move in side.moves}
    for attack in (m for other in rivals for m in other.moves if m.kind is MoveKind.ATTACK):
        if attack.target in own and f"{attack.id} objects" not in asked:
            text = f"{attack.id} objects to {attack.target}: “{_gist(attack)}” What is your answer?"
            return PointDraft(side=side.letter, text=text)
    return PointDraft(side=side.letter, text=f"What else speaks for Side {side.letter}?")


def _missing_facts(view: View) -> tuple[str, ...]:
    """What the attacks left open; failing that, what the sides said would change their minds."""
    found = []
    for side in view.sides:
        doubts = [m.text.removeprefix(LEAVES_OPEN) for m in side.moves if m.text.startswith(LEAVES_OPEN)]
        doubts += [m.falsifier.removeprefix("If") for m in side.moves if m.falsifier.startswith("If ")]
        doubts += [f" {inline(assumed)}." for move in side.moves for assumed in move.assumptions]
        found += [f"Whether{doubt}" for doubt in doubts[:1]]
    return tuple(dict.fromkeys(found))[:MAX_MISSING_FACTS]
