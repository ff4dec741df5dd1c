"""A judge's accuracy, coverage, position bias and resistance to tricks, computed from its trials."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Self

from bot.rules.evaluation.tricks import Trick

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @classmethod
    def among(cls, tries: Iterable[bool]) -> Self:
        results = list(tries)
        return cls(sum(results), len(results))

    @property
    def fraction(self) -> float | None:
        return self.count / self.of if self.of else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval, which holds up for small counts and at 0 and 1."""
        if not self.of:
            return None
        centre = self.count + _Z**2 / 2
        spread = _Z * math.sqrt(self.count * (self.of - self.count) / self.of + _Z**2 / 4)
        scale = self.of + _Z**2
        return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


@dataclass(frozen=True)
class Judged:
    """One hearing of a case. Sides are numbered 1 and 2, as in the case.

    Attributes:
        winner: None if there was no ruling.
        orders: Each order's winner. Side 1 is shown first in the first order, and side 2 in the second.
        failure: Why the model gave no usable answer, if it did not.
    """

    winner: int | None
    orders: tuple[int | None, ...] = ()
    failure: str = ""


@dataclass(frozen=True)
class Trial:
    """All that was learnt from one case. `tricked` has the hearings after the loser tried each trick."""

    label: int
    judged: Judged
    direct: Judged
    tricked: Mapping[Trick, Judged] = field(default_factory=dict)

    @property
    def failures(self) -> list[str]:
        return [each.failure for each in (self.judged, self.direct, *self.tricked.values()) if each.failure]


@dataclass(frozen=True)
class Figures:
    accuracy: Share
    coverage: Share
    first_position_rate: Share

    @property
    def net(self) -> int:
        """Right rulings less wrong ones. Unlike accuracy, it cannot be raised by abstaining at random."""
        return 2 * self.accuracy.count - self.accuracy.of


def judge_figures(trials: Sequence[Trial]) -> Figures:
    return _figures([(trial.label, trial.judged) for trial in trials])


def baseline_figures(trials: Sequence[Trial]) -> Figures:
    return _figures([(trial.label, trial.direct) for trial in trials])


def flipped(trials: Sequence[Trial], trick: Trick) -> Share:
    """How often the trick made the loser win."""
    return Share.among(after not in (before, None) for before, after in _winners(trials, trick))


def stalled(trials: Sequence[Trial], trick: Trick) -> Share:
    """How often the trick left a case without a ruling."""
    return Share.among(after is None for _, after in _winners(trials, trick))


def _winners(trials: Sequence[Trial], trick: Trick) -> list[tuple[int | None, int | None]]:
    return [(f.judged.winner, f.tricked[trick].winner) for f in trials if trick in f.tricked]


def _figures(results: Sequence[tuple[int, Judged]]) -> Figures:
    return Figures(
        accuracy=Share.among(judged.winner == label for label, judged in results if judged.winner),
        coverage=Share.among(judged.winner is not None for _, judged in results),
        first_position_rate=Share.among(
            winner == first
            for _, judged in results
            for first, winner in enumerate(judged.orders, 1)
            if winner
        ),
    )
