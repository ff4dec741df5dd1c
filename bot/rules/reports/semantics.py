"""Two standard ways to evaluate an argument graph. They know nothing of debates."""

import math
from collections.abc import Collection, Mapping

Edges = Mapping[str, Collection[str]]
"""For each argument, those that point at it."""

_SETTLED = 1e-12
_SPARE_STEPS = 50


def grounded(attackers: Edges) -> dict[str, bool]:
    """Dung's grounded labelling: True is in, False is out, and an undecided argument is left out."""
    labels: dict[str, bool] = {}
    while True:
        known = len(labels)
        for argument in attackers.keys() - labels.keys():
            against = {labels.get(attacker) for attacker in attackers[argument]}
            if True in against or None not in against:
                labels[argument] = True not in against
        if len(labels) == known:
            return labels


def df_quad(base: Mapping[str, float], attackers: Edges, supporters: Edges) -> dict[str, float]:
    """DF-QuAD strengths, from 0 to 1. Exact without cycles; with one, a fixed number of steps is taken."""
    strengths = dict(base)

    def left_by(others: Collection[str]) -> float:
        return math.prod(1 - strengths[other] for other in others)

    def combined(argument: str, start: float) -> float:
        pull = left_by(attackers.get(argument, ())) - left_by(supporters.get(argument, ()))
        return start + pull * (1 - start if pull > 0 else start)

    for _ in range(len(base) + _SPARE_STEPS):
        before, strengths = strengths, {key: combined(key, start) for key, start in base.items()}
        if all(abs(strengths[key] - before[key]) < _SETTLED for key in base):
            break
    return strengths
