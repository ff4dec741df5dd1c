"""A cache of model answers, so that a repeated evaluation does not pay for them again.

An answer is filed under its whole prompt, so a changed case or a changed prompt is asked afresh.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from bot.ports.models import Answered, Model, ModelError, Prompt, Schema, SmallModel, Usage


class Answers(Protocol):
    """One model's earlier answers, as JSON values."""

    def get(self, key: str, /) -> Any: ...

    def __setitem__(self, key: str, answer: Any, /) -> None: ...


@dataclass
class AnswerCache:
    """Caches a model's answers. `usages` has the real calls; `reused` counts answers from earlier runs."""

    answers: Answers
    usages: list[Usage] = field(default_factory=list)
    reused: int = 0
    _asked: Counter[str] = field(default_factory=Counter)

    @property
    def tokens(self) -> int:
        return sum(
            u.input_tokens + u.output_tokens + u.cache_read_tokens + u.cache_write_tokens for u in self.usages
        )

    @property
    def dollars(self) -> float | None:
        """The cost of the real calls, or None if any has no known price."""
        prices = [usage.dollars for usage in self.usages if usage.dollars is not None]
        return sum(prices) if len(prices) == len(self.usages) else None

    def around(self, model: Model | SmallModel) -> Model | SmallModel:
        """Wrap a model so that its calls go through this cache."""
        return _SmallModel(model, self) if isinstance(model, SmallModel) else _Model(model, self)

    async def recall(
        self,
        prompt: Prompt,
        how: object,
        ask: Callable[[], Awaitable[Answered[Any]]],
        *,
        varies: bool = False,
    ) -> Any:
        """Return the cached answer to `prompt` and `how`, or else call `ask` and cache its answer.

        With `varies`, each repeat of a prompt within one run has its own entry, so a retry gets a new answer.
        """
        key = hashlib.sha256(json.dumps([asdict(prompt), how]).encode()).hexdigest()
        before = self._asked[key]
        self._asked[key] += 1
        key += f".{before}" if varies and before else ""
        if (known := self.answers.get(key)) is not None:
            self.reused += varies or not before
            return known
        try:
            answered = await ask()
        except ModelError as error:
            self.usages += [error.usage] if error.usage else []
            raise
        self.usages.append(answered.usage)
        self.answers[key] = answered.value
        return answered.value


class _Model:
    def __init__(self, model: Model, cache: AnswerCache) -> None:
        self._model, self._cache = model, cache
        self.name, self.evidence_chars, self.close = model.name, model.evidence_chars, model.close

    async def structured(self, prompt: Prompt, schema: type[Schema]) -> Answered[Schema]:
        async def ask() -> Answered[Any]:
            answered = await self._model.structured(prompt, schema)
            return Answered(answered.value.model_dump(mode="json"), answered.usage)

        answer = await self._cache.recall(prompt, schema.model_json_schema(), ask, varies=True)
        return Answered(schema.model_validate(answer), Usage(self.name))


class _SmallModel:
    def __init__(self, model: SmallModel, cache: AnswerCache) -> None:
        self._model, self._cache = model, cache
        self.name, self.close = model.name, model.close

    async def choose(
        self, prompt: Prompt, choices: Sequence[str], *, start: str = ""
    ) -> Answered[list[float]]:
        answer = await self._cache.recall(
            prompt, [start, list(choices)], lambda: self._model.choose(prompt, choices, start=start)
        )
        return Answered(answer, Usage(self.name))

    async def complete(self, prompt: Prompt, start: str, *, max_tokens: int) -> Answered[str]:
        answer = await self._cache.recall(
            prompt, [start, max_tokens], lambda: self._model.complete(prompt, start, max_tokens=max_tokens)
        )
        return Answered(answer, Usage(self.name))
