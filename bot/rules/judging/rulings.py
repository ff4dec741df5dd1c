"""From one verdict for each order of the sides to a ruling or a stalemate."""

from collections.abc import Sequence
from itertools import chain

from bot.rules.arguing.turns import Rejected
from bot.rules.judging.blind_views import View, name_sides, order, role_of
from bot.rules.text.passages import terms
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import Outcome, Reason, VerdictDraft
from bot.rules.topic.transcript import SCORE_UNIT, Ruling, Verdict

MAX_REASONS = 3
MAX_MISSING_FACTS = 3
HIGH_CONFIDENCE, MEDIUM_CONFIDENCE = 0.75, 0.5

_FULL_MARGIN = 2 * SCORE_UNIT


def check_verdict(draft: VerdictDraft, debate: Debate, view: View, rotation: int) -> Verdict:
    if not 0 <= draft.confidence <= 1:  # Do not clamp: 55, meant as per cent, would become 1.
        raise Rejected([("bad_value", "The confidence must be from 0 to 1.")])
    roles = order(debate, rotation)

    def named(text: str) -> str:
        return name_sides(text, debate, roles)

    citable = {*debate.scorable, *(remark.id for remark in view.remarks)}
    reasons = [
        Reason(text=named(r.text), claims=tuple(c.upper() for c in r.claims if c.upper() in citable))
        for r in draft.reasons
        if r.text
    ]
    winner = None
    if draft.outcome is Outcome.WINNER:
        winner = role_of(draft.winner, roles)
        reasons = [reason for reason in reasons if reason.claims]
        problems = []
        if winner is None:
            problems.append(("unknown_side", "The winner must be one side's letter."))
        if not reasons:
            problems.append(("missing_reason", "Give at least one reason that cites a claim by its id."))
        if problems:
            raise Rejected(problems)
    return Verdict(
        order=roles,
        view=view.sha256,
        outcome=draft.outcome,
        winner=winner,
        confidence=draft.confidence,
        reasons=tuple(reasons[:MAX_REASONS]),
        dissent=named(draft.dissent),
        conditions=tuple(named(condition) for condition in draft.conditions if condition),
        reversal=named(draft.reversal),
        missing_facts=tuple(named(fact) for fact in draft.missing_facts if fact)[:MAX_MISSING_FACTS],
        cheapest_step=named(draft.cheapest_step),
        goes_against=overturned(debate, winner, draft.goes_against),
    )


def combine(verdicts: Sequence[Verdict], debate: Debate) -> Ruling:
    """Combine one verdict for each order into a ruling: a winner if all agree, or else a stalemate."""
    winners = {verdict.winner for verdict in verdicts}
    winner = winners.pop() if len(winners) == 1 else None
    lacking = any(verdict.outcome is Outcome.EVIDENCE_MISSING for verdict in verdicts)
    stalemate = Ruling(
        sitting=debate.course.sitting,
        outcome=Outcome.EVIDENCE_MISSING if lacking else Outcome.TOO_CLOSE,
        winner=None,
        missing_facts=next((v.missing_facts for v in _most_doubtful_first(verdicts) if v.missing_facts), ()),
        orders=tuple(verdicts),
        preview=any(verdict.preview for verdict in verdicts),
        without_evidence=not debate.usable_evidence,
    )
    if winner is None:
        return stalemate.model_copy(
            update={"reasons": open_reasons(verdicts), "cheapest_step": _cheapest_step(verdicts)}
        )
    wariest = min(verdicts, key=lambda verdict: verdict.confidence)
    return stalemate.model_copy(
        update={
            "outcome": Outcome.WINNER,
            "winner": winner,
            "confidence": confidence(
                wariest.confidence, _margin(debate, winner), _checked_share(debate, winner)
            ),
            **{part: getattr(wariest, part) for part in ("reasons", "dissent", "conditions", "reversal")},
            "goes_against": tuple(dict.fromkeys(chain.from_iterable(v.goes_against for v in verdicts))),
        }
    )


def open_reasons(verdicts: Sequence[Verdict]) -> tuple[Reason, ...]:
    """A stalemate's reasons: the first one for each result that the orders came to.

    Orders with the same result repeat each other, so only the most doubtful of them is used.
    If all came to the same result, more of that one's reasons are kept.
    """
    speakers: dict[str | None, Verdict] = {}
    for verdict in _most_doubtful_first(verdicts):
        if verdict.reasons:
            speakers.setdefault(verdict.winner, verdict)
    each = 1 if len({verdict.winner for verdict in verdicts}) > 1 else MAX_REASONS
    return tuple(dict.fromkeys(reason for verdict in speakers.values() for reason in verdict.reasons[:each]))


def reasons_of(ruling: Ruling | None) -> tuple[Reason, ...]:
    """A ruling's reasons. A stalemate that was stored without any still has those of its orders."""
    return (ruling.reasons or open_reasons(ruling.orders)) if ruling else ()


def _cheapest_step(verdicts: Sequence[Verdict]) -> str:
    return next((v.cheapest_step for v in _most_doubtful_first(verdicts) if v.cheapest_step), "")


def _most_doubtful_first(verdicts: Sequence[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda verdict: (verdict.winner is not None, verdict.confidence))


def overturned(debate: Debate, winner: str | None, named: Sequence[str] = ()) -> tuple[str, ...]:
    """The precedents that a win goes against: those the judge `named`, and those that chose a loser."""
    losers = [set(terms(side.option)) for side in debate.sides if side.name != winner]
    named = [key.upper() for key in named]
    return tuple(
        p.record
        for p in debate.precedents
        if winner and (p.record in named or set(terms(p.decision)) in losers)
    )


def confidence(stated: float, margin: float, checked: float) -> float:
    """The judge's lowest stated confidence, discounted for a narrow margin and for unchecked grounds.

    All three run from 0 to 1. The result is never above `stated`, and is not a probability.
    """
    return round(stated * (0.5 + 0.2 * margin + 0.3 * checked), 2)


def confidence_word(value: float) -> str:
    if value >= HIGH_CONFIDENCE:
        return "High"
    return "Medium" if value >= MEDIUM_CONFIDENCE else "Low"


def _margin(debate: Debate, winner: str) -> float:
    best_rival = max(total for role, total in debate.totals.items() if role != winner)
    return max(0.0, min(1.0, (debate.totals[winner] - best_rival) / _FULL_MARGIN))


def _checked_share(debate: Debate, winner: str) -> float:
    """The share of the winner's grounds that were checked. An assumption or a remark counts as unchecked."""
    moves = [played.move for played in debate.played if played.role == winner]
    grounds = [ground for move in moves for ground in move.grounds if not ground.from_remark]
    checked = sum(ground.checked and ground.evidence not in debate.discredited for ground in grounds)
    offered = sum(max(len(m.grounds) + len(m.assumptions), int(m.id in debate.claims)) for m in moves)
    return checked / offered if offered else 0.0
