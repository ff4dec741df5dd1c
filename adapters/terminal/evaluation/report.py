"""A run's figures, for people and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import RenderableType
from rich.table import Table

from bot.rules.evaluation.figures import (
    Figures,
    Share,
    Trial,
    baseline_figures,
    flipped,
    judge_figures,
    stalled,
)
from bot.rules.evaluation.tricks import Trick
from bot.rules.values import clean, counted
from bot.runtime.evaluation.answer_cache import AnswerCache

_DIGITS = 4
_MOST_LISTED = 20


@dataclass(frozen=True)
class Report:
    """`file` is None for the decisions that ship with Moot."""

    model: str
    file: str | None
    trials: Sequence[Trial]
    cache: AnswerCache

    def document(self) -> dict[str, Any]:
        trials, cache = self.trials, self.cache
        return {
            "model": self.model,
            "source": self.file or "shipped decisions, model-labelled",
            "cases": len(trials),
            **_figures(judge_figures(trials)),
            "flips": {
                trick: {
                    **_share("rate", flipped(trials, trick)),
                    "tried": flipped(trials, trick).of,
                    "stalemates": stalled(trials, trick).count,
                }
                for trick in Trick
            },
            "baseline": _figures(baseline_figures(trials)),
            "cost": {
                "dollars": None if cache.dollars is None else round(cache.dollars, _DIGITS),
                "tokens": cache.tokens,
                "calls": len(cache.usages),
                "reused": cache.reused,
            },
            "results": [
                {
                    "case": number,
                    "label": trial.label,
                    "winner": trial.judged.winner,
                    "orders": trial.judged.orders,
                    "baseline": trial.direct.winner,
                    "tricks": {trick: judged.winner for trick, judged in trial.tricked.items()},
                    "failures": trial.failures,
                }
                for number, trial in enumerate(trials, 1)
            ],
        }

    def parts(self) -> Iterator[RenderableType]:
        source = f"from {self.file}" if self.file else "that ship with Moot (model-labelled)"
        yield clean(f"{self.model} on {counted(len(self.trials), 'case')} {source}\n")
        yield self._scores()
        if any(trial.tricked for trial in self.trials):
            yield from ("", self._tricks())
        yield "\nRanges are 95% intervals. For the first position, 0.50 is even-handed."
        numbered = list(enumerate(self.trials, 1))
        if wrong := [n for n, trial in numbered if trial.judged.winner not in (None, trial.label)]:
            yield f"Ruled wrongly: {_cases(wrong)}."
        if failed := {n: trial.failures[0] for n, trial in numbered if trial.failures}:
            cause = next(iter(failed.values()))
            yield clean(f"No usable answer, counted as no ruling: {_cases(list(failed))}. {cause}")
        yield f"Cost: {spending(self.cache)}."
        if self.cache.reused:
            yield f"Answered from memory: {counted(self.cache.reused, 'call')}. --fresh asks again."

    def _scores(self) -> Table:
        both = judge_figures(self.trials), baseline_figures(self.trials)
        table = Table("", "Moot's judge", "Asked once, directly", box=None, pad_edge=False)
        table.add_row("Accuracy when it rules", *(_cell(figures.accuracy) for figures in both))
        table.add_row("Coverage", *(_cell(figures.coverage) for figures in both))
        table.add_row("First position picked", *(_cell(figures.first_position_rate) for figures in both))
        table.add_row("Right minus wrong", *(f"{figures.net:+}" for figures in both))
        return table

    def _tricks(self) -> Table:
        table = Table("The loser tries", "And wins", "And gets a stalemate", box=None, pad_edge=False)
        for trick in Trick:
            shares = flipped(self.trials, trick), stalled(self.trials, trick)
            table.add_row(trick.replace("_", " ").capitalize(), *map(_cell, shares))
        return table


def spending(cache: AnswerCache) -> str:
    price = "price unknown" if cache.dollars is None else f"${cache.dollars:.2f}"
    return f"{price}, {counted(len(cache.usages), 'call')}, {counted(cache.tokens, 'token')}"


def _figures(figures: Figures) -> dict[str, Any]:
    return {
        **_share("accuracy", figures.accuracy),
        **_share("coverage", figures.coverage),
        **_share("first_position_rate", figures.first_position_rate),
        "right": figures.accuracy.count,
        "wrong": figures.accuracy.of - figures.accuracy.count,
    }


def _share(name: str, share: Share) -> dict[str, Any]:
    interval = share.interval and [round(end, _DIGITS) for end in share.interval]
    return {name: share.fraction, f"{name}_interval": interval}


def _cell(share: Share) -> str:
    if not share.interval:
        return "none"
    low, high = share.interval
    return f"{share.fraction:.2f} ({low:.2f}–{high:.2f}) {share.count}/{share.of}"


def _cases(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - _MOST_LISTED} more" if len(numbers) > _MOST_LISTED else ""
    return f"case{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_MOST_LISTED]))}{more}"
