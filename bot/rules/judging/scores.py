"""Making a judge's scores sum to exactly zero."""

import math
from collections.abc import Mapping
from fractions import Fraction

from bot.rules.topic.transcript import SCORE_UNIT

MAX_RESCORE = SCORE_UNIT // 2


def zero_sum(
    new: Mapping[str, float], changes: Mapping[str, float], current: Mapping[str, int]
) -> dict[str, int]:
    """Centre new scores and changes to `current` ones together, and scale them into their bounds.

    A new score stays within ±1. A change stays within ±0.5, and leaves its score within ±1.
    The result is in hundredths.
    """
    bounds = dict.fromkeys(new, (-SCORE_UNIT, SCORE_UNIT))
    for key in changes:
        bounds[key] = (
            min(0, max(-MAX_RESCORE, -SCORE_UNIT - current[key])),
            max(0, min(MAX_RESCORE, SCORE_UNIT - current[key])),
        )
    asked = {**new, **changes}
    raw = {key: Fraction(round(max(-1.0, min(1.0, asked[key])) * SCORE_UNIT)) for key in bounds}
    while raw:
        mean = sum(raw.values()) / Fraction(len(raw))
        centred = {key: value - mean for key, value in raw.items()}
        room = {key: bounds[key][value > 0] / value for key, value in centred.items() if value}
        # Leave out a score that is already at its bound, or it would scale all the others to zero.
        if stuck := [key for key, share in room.items() if share == 0]:
            raw = {key: value for key, value in raw.items() if key not in stuck}
            continue
        scale = min([Fraction(1), *room.values()])
        return _round({key: value * scale for key, value in centred.items()})
    return {}


def _round(exact: Mapping[str, Fraction]) -> dict[str, int]:
    """Round by largest remainder, which keeps the sum."""
    whole = {key: math.floor(value) for key, value in exact.items()}
    for key in sorted(exact, key=lambda key: whole[key] - exact[key])[: -sum(whole.values())]:
        whole[key] += 1
    return whole
