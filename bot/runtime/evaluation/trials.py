"""Trying a judge on cases, by the same steps that rule on a debate."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.agents.baseline import ask_directly
from bot.agents.driving import OutOfTries, strategy_for, until_usable
from bot.agents.strategy import Problems
from bot.ports.models import Model, ModelError, SmallModel
from bot.rules.course.briefs import JudgeBrief
from bot.rules.evaluation.cases import Case
from bot.rules.evaluation.figures import Judged, Trial
from bot.rules.evaluation.staging import stage
from bot.rules.evaluation.tricks import Trick, play
from bot.rules.judging.blind_views import build_view
from bot.rules.judging.rulings import check_verdict, combine
from bot.rules.topic.debate import Debate
from bot.rules.topic.roles import SIDE_NAMES
from bot.rules.topic.transcript import Verdict

T = TypeVar("T")
OnProgress = Callable[[str, int, int], None]
"""Called with the stage's name, the number of cases finished, and the total."""

_AT_ONCE = 4


async def evaluate(
    model: Model | SmallModel, cases: Sequence[Case], tricks: int, progress: OnProgress
) -> list[Trial]:
    """Judge every case, then let the loser try each trick in the first `tricks` cases that got a ruling.

    Raises:
        ModelError: The model cannot be reached, or will not serve.
    """
    judge = _Judge(model)
    judged = await judge.each("Judging", judge.hear, cases, progress)
    direct = await judge.each("Asking directly", judge.ask, cases, progress)
    trials = [Trial(case.label, judged[at], direct[at]) for at, case in enumerate(cases)]
    losers = [(at, 3 - each.winner) for at, each in enumerate(judged) if each.winner][:tricks]
    played = [play(trick, cases[at], loser) for at, loser in losers for trick in Trick]
    tricked = iter(await judge.each("Trying tricks", judge.hear, played, progress))
    for at, _ in losers:
        trials[at] = replace(trials[at], tricked={trick: next(tricked) for trick in Trick})
    return trials


class _Judge:
    def __init__(self, model: Model | SmallModel) -> None:
        self._model = model
        self._room = asyncio.Semaphore(1 if isinstance(model, SmallModel) else _AT_ONCE)

    async def each(
        self,
        doing: str,
        work: Callable[[Case], Awaitable[Judged]],
        cases: Sequence[Case],
        progress: OnProgress,
    ) -> list[Judged]:
        """Run `work` on every case, a few at a time. A case with no usable answer becomes a failure."""
        done = 0

        async def one(case: Case) -> Judged:
            nonlocal done
            async with self._room:
                try:
                    judged = await work(case)
                except OutOfTries as last:
                    judged = Judged(None, failure=" ".join(last.problems))
                except ModelError as error:
                    if not _fault_of_the_case(error):
                        raise
                    judged = Judged(None, failure=str(error))
            done += 1
            progress(doing, done, len(cases))
            return judged

        if cases:
            progress(doing, 0, len(cases))
        return await _together(map(one, cases))

    async def hear(self, case: Case) -> Judged:
        """Judge a case as a debate is judged: one verdict for each order of the sides, then combined."""
        debate = stage(case)
        verdicts = [await self._verdict(debate, rotation) for rotation in range(len(debate.sides))]
        return Judged(_number(combine(verdicts, debate).winner), tuple(_number(v.winner) for v in verdicts))

    async def ask(self, case: Case) -> Judged:
        """Ask the model for the winner directly, as a baseline."""
        winner = await until_usable(lambda _: ask_directly(self._model, case))
        return Judged(winner, (winner,))

    async def _verdict(self, debate: Debate, rotation: int) -> Verdict:
        view = build_view(debate, rotation).model_copy(update={"today": None})  # A case has no date.
        strategy = strategy_for(self._model, lambda _: None)

        async def attempt(problems: Problems) -> Verdict:
            draft = await strategy.rule(JudgeBrief(view, debate.plan.language), problems)
            return check_verdict(draft, debate, view, rotation)

        return await until_usable(attempt)


def _fault_of_the_case(error: ModelError) -> bool:
    """Whether the model refused this case or found it too long. That fails the case, not the run."""
    return error.too_long or (error.usage is not None and not error.transient)


async def _together(works: Iterable[Awaitable[T]]) -> list[T]:
    """Like `gather`, but the first failure cancels the rest, so that they stop spending."""
    tasks = [asyncio.ensure_future(work) for work in works]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


def _number(role: str | None) -> int | None:
    return SIDE_NAMES.index(role) + 1 if role else None
