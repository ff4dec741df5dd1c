"""The two things that a small model is asked to do, metered, with their prompts."""

import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from bot.agents.strategy import Meter
from bot.ports.models import Prompt, SmallModel
from bot.rules.values import shorten

_QUESTION_CHARS = 300
_SENTENCE_TOKENS = 40
_LEAST_PROBABILITY = 1e-6


@cache
def _template(name: str) -> tuple[str, str]:
    """A prompt file holds the rules, a line of three dashes, and the task."""
    text = files(__package__).joinpath("prompts", f"{name}.txt").read_text(encoding="utf-8")
    rules, task = text.split("\n---\n")
    return rules, task.strip()


def prompt(name: str, question: str = "", **fields: str) -> Prompt:
    rules, task = _template(name)
    return Prompt(rules, (), task.format(question=shorten(question, _QUESTION_CHARS), **fields))


class Steps:
    def __init__(self, model: SmallModel, meter: Meter) -> None:
        self._model = model
        self._meter = meter

    async def choose(self, asked: Prompt, start: str, choices: Sequence[str]) -> list[float]:
        """Each choice's probability, never zero."""
        answered = await self._model.choose(asked, choices, start=start)
        self._meter(answered.usage)
        return [max(probability, _LEAST_PROBABILITY) for probability in answered.value]

    async def odds(self, asked: Prompt, start: str, yes: str, no: str) -> float:
        """The log odds of one word against another: 0 is even."""
        first, second = await self.choose(asked, start, (yes, no))
        return math.log(first / second)

    async def finish(self, asked: Prompt, start: str) -> str:
        answered = await self._model.complete(asked, start, max_tokens=_SENTENCE_TOKENS)
        self._meter(answered.usage)
        return answered.value.strip()
