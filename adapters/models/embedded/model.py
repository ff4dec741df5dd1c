"""The two small steps, `choose` and `complete`, on llama.cpp's server."""

import asyncio
import math
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, TypeVar

import aiohttp
from cachetools import LRUCache

from adapters.models.embedded.process import CONTEXT_TOKENS, ServerProcess
from bot.ports.models import Answered, ModelError, Prompt, Usage
from bot.rules.values import shorten

T = TypeVar("T")

_REMEMBERED_CALLS = 2048
_CANDIDATES = 40
_CALL_SECONDS = 600
_SLOT = "\ue000"
_STOPS = ("\n", ". ", "! ", "? ", "。")


@dataclass
class _Call:
    """The requests of one step, and the tokens that they took."""

    session: aiohttp.ClientSession
    read: int = 0
    written: int = 0
    cached: int = 0

    async def tokenize(self, text: str) -> list[int]:
        """Text stays text: only the chat template may hold control tokens."""
        reply = await _post(self.session, "/tokenize", content=text, parse_special=False)
        return list(reply["tokens"])

    async def generate(self, tokens: list[int], most: int, **settings: Any) -> Any:
        if len(tokens) + most >= CONTEXT_TOKENS:
            raise ModelError(
                f"A prompt of {len(tokens):,} tokens is too long for the embedded model, which takes "
                f"{CONTEXT_TOKENS:,}. Shorten the question or the options, or use a larger model.",
                too_long=True,
            )
        reply = await _post(
            self.session, "/completion", prompt=tokens, n_predict=most, temperature=0, **settings
        )
        self.read += reply["timings"]["prompt_n"]
        self.cached += len(tokens) - reply["timings"]["prompt_n"]
        self.written += reply["tokens_predicted"]
        return reply


class EmbeddedModel:
    """Runs one call at a time. Decoding is greedy, so a repeated call is answered from memory, for free."""

    def __init__(self, name: str, server: ServerProcess) -> None:
        self._name = name
        self._server = server
        self._turn = asyncio.Lock()
        self._remembered: LRUCache[Hashable, Any] = LRUCache(_REMEMBERED_CALLS)
        self._template: list[list[int]] = []
        self._closed = False

    @property
    def name(self) -> str:
        return self._name

    async def choose(
        self, prompt: Prompt, choices: Sequence[str], *, start: str = ""
    ) -> Answered[list[float]]:
        """The choices' probabilities, which sum to 1. Each place where they part takes one pass."""

        async def ask(call: _Call) -> list[float]:
            before = await self._tokens(call, prompt)
            replies = [await call.tokenize(f"{start} {choice}".lstrip()) for choice in choices]
            return await _shares(call, before, replies)

        return await self._once((prompt, start, tuple(choices)), ask)

    async def complete(self, prompt: Prompt, start: str, *, max_tokens: int) -> Answered[str]:
        """The rest of the sentence. It lacks a full stop if it ran into `max_tokens`."""

        async def ask(call: _Call) -> str:
            tokens = await self._tokens(call, prompt) + await call.tokenize(start)
            reply = await call.generate(tokens, max_tokens, stop=_STOPS)
            return f"{reply['content']}{reply.get('stopping_word', '')}".strip()

        return await self._once((prompt, start, max_tokens), ask)

    async def close(self) -> None:
        self._closed = True
        self._server.stop()

    async def _once(self, key: Hashable, ask: Callable[[_Call], Awaitable[T]]) -> Answered[T]:
        async with self._turn:
            if key in self._remembered:
                return Answered(self._remembered[key], Usage(self.name, dollars=0))
            if self._closed:
                raise ModelError("The embedded model has been shut down.", transient=True)
            if not self._server.running:
                self._server.stop()
                await asyncio.to_thread(self._server.start)
            async with aiohttp.ClientSession(
                self._server.address,
                headers={"Authorization": f"Bearer {self._server.key}"},
                timeout=aiohttp.ClientTimeout(total=_CALL_SECONDS),
            ) as session:
                call = _Call(session)
                value = self._remembered[key] = await ask(call)
        return Answered(value, Usage(self.name, call.read, call.written, call.cached, dollars=0))

    async def _tokens(self, call: _Call, prompt: Prompt) -> list[int]:
        """The prompt in the model's chat template, up to where the reply begins."""
        self._template = self._template or await _template(call.session)
        before_rules, before_task, before_reply = self._template
        rules = await call.tokenize(prompt.rules)
        task = await call.tokenize("\n\n".join((*prompt.context, prompt.task)))
        return [*before_rules, *rules, *before_task, *task, *before_reply]


async def _shares(call: _Call, before: list[int], replies: Sequence[list[int]]) -> list[float]:
    """How likely each reply is among these, judged only at the tokens where they part."""
    if all(reply == replies[0] for reply in replies):
        return [1 / len(replies)] * len(replies)
    fork = next(at for at, tokens in enumerate(zip_longest(*replies)) if len(set(tokens)) > 1)
    answer = await call.generate(before + replies[0][:fork], 1, n_probs=_CANDIDATES)
    likely = {
        candidate["id"]: math.exp(candidate["logprob"])
        for position in answer.get("completion_probabilities", [])[:1]
        for candidate in position["top_logprobs"]
    }
    # A token that is not among the candidates is at most as likely as the last of them.
    least = min(likely.values(), default=0) or 1e-30
    branches: dict[int | None, list[int]] = defaultdict(list)
    for number, reply in enumerate(replies):
        branches[reply[fork] if fork < len(reply) else None].append(number)
    weights = [0.0] * len(replies)
    for token, numbers in branches.items():
        within = await _shares(call, before, [replies[number] for number in numbers])
        for number, share in zip(numbers, within, strict=True):
            weights[number] = share * max(likely.get(token, 0), least)
    return [weight / sum(weights) for weight in weights]


async def _template(session: aiohttp.ClientSession) -> list[list[int]]:
    """The tokens that come before the rules, before the task, and before the reply."""
    messages = [{"role": role, "content": _SLOT} for role in ("system", "user")]
    applied = await _post(
        session, "/apply-template", messages=messages, chat_template_kwargs={"enable_thinking": False}
    )
    # Some templates open a thought whatever they are told. Closing it at once turns thinking off.
    frames = re.sub(r"<think>\s*$", "<think>\n\n</think>\n\n", applied["prompt"]).split(_SLOT)
    if len(frames) != len(messages) + 1:
        raise ModelError("This model's chat template drops the system message. Choose another model.")
    return [
        (await _post(session, "/tokenize", content=frame, add_special=not number))["tokens"]
        for number, frame in enumerate(frames)
    ]


async def _post(session: aiohttp.ClientSession, path: str, **body: Any) -> Any:
    try:
        async with session.post(path, json=body) as response:
            reply = await response.json()
    except (aiohttp.ClientError, TimeoutError) as error:
        raise ModelError(
            "The embedded model stopped answering, perhaps for lack of memory. Try again.", transient=True
        ) from error
    if "error" in reply:
        raise ModelError(f"The embedded model failed: {shorten(reply['error']['message'], 200)}")
    return reply
