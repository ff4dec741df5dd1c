"""The parts of a turn that are not evidence: historical references, scenarios and analogies."""

from collections.abc import Iterator, Sequence

from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import ClaimType, Likelihood, TurnDraft
from bot.rules.topic.moves import Move
from bot.rules.topic.policy import MAX_TEXT_CHARS, Depth, Speculation
from bot.rules.values import listed

Allowance = tuple[int, int]
"""The least and the most that a turn may have."""

MAX_ANALOGY_SHARE = 0.15

_HISTORY = (1, 3)
_SCENARIOS = {Speculation.CONSERVATIVE: (0, 0), Speculation.MODERATE: (1, 2), Speculation.EXPLORATORY: (2, 4)}


def history_allowed(debate: Debate, role: str, *, owed: bool) -> Allowance:
    """How many historical references this turn may have. The minimum applies only if they are `owed`."""
    least, most = (0, 0) if debate.plan.policy.depth is Depth.QUICK else _HISTORY
    return least * owed, most - sum(len(turn.history) for entry, turn in debate.turns if entry.role == role)


def scenarios_allowed(debate: Debate, role: str, *, owed: bool) -> Allowance:
    least, most = _SCENARIOS[debate.plan.policy.speculation]
    return least * owed, most - sum(len(turn.scenarios) for entry, turn in debate.turns if entry.role == role)


def check_advice(draft: TurnDraft, *, long_shot: bool) -> Iterator[tuple[str, str]]:
    """Yield a code and a message for each problem with a turn's historical references and scenarios."""
    for noun, items in (("historical reference", draft.history), ("scenario", draft.scenarios)):
        for item in items:
            if missing := [part for part, value in item if not any(value)]:
                yield "missing_part", f"A {noun} lacks its {listed(missing)}."
            if len(item.model_dump_json()) > MAX_TEXT_CHARS:
                yield "too_long", f"A {noun} may not pass {MAX_TEXT_CHARS:,} characters."
    if long_shot and all(scenario.probability is not Likelihood.LOW for scenario in draft.scenarios):
        yield "missing_part", "One scenario must be a long shot, of low probability."


def mark_analogies(moves: Sequence[Move]) -> tuple[Move, ...]:
    """Flag a turn's analogies if together they exceed `MAX_ANALOGY_SHARE` of its text."""
    analogies = [move for move in moves if move.type is ClaimType.ANALOGY]
    if _length(analogies) <= MAX_ANALOGY_SHARE * _length(moves):
        return tuple(moves)
    return tuple(move.model_copy(update={"overlong_analogy": move in analogies}) for move in moves)


def _length(moves: Sequence[Move]) -> int:
    return sum(len(part) for m in moves for part in (m.text, m.warrant, *m.similarities, *m.differences))
