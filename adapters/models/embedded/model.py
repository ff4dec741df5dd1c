"""The two small steps, `choose` and `complete`, on llama.cpp's server."""

import asyncio
import json
import math
import re
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import aiohttp

from adapters.models.embedded.process import CONTEXT_TOKENS, ServerProcess
from bot.ports.models import Answered, ModelError, Prompt, Usage
from bot.rules.values import shorten

_REMEMBERED_CALLS = 2048
_CANDIDATES = 40
_CALL_SECONDS = 600
_SLOT = "\ue000"
_STOPS = ("\n", ". ", "! ", "? ", "。")


class EmbeddedModel:
    """Runs one call at a time. Decoding is greedy, so a repeated call is answered from memory, for free."""

    def __init__(self, name: str, server: ServerProcess) -> None:
        self._name = name
        self._server = server
        self._turn = asyncio.Lock()
        self._remembered: OrderedDict[tuple[Prompt, str, str], Any] = OrderedDict()
        self._template: list[list[int]] = []
        self._closed = False

    @property
    def name(self) -> str:
        return self._name

    async def choose(
        self, prompt: Prompt, choices: Sequence[str], *, start: str = ""
    ) -> Answered[list[float]]:
        """The choices' probabilities, which sum to 1. They must differ in their first token."""
        reply = await self._generate(prompt, start, n_predict=1, n_probs=_CANDIDATES)
        candidates = [
            (candidate["token"].strip().casefold(), math.exp(candidate["logprob"]))
            for position in reply.value["candidates"]
            for candidate in position["top_logprobs"]
        ]
        # A choice that is not among the candidates is at most as likely as the last of them.
        weights = [min((weight for _, weight in candidates), default=0) or 1e-30] * len(choices)
        for token, weight in candidates:
            begun = [n for n, choice in enumerate(choices) if token and choice.casefold().startswith(token)]
            if len(begun) == 1:
                weights[begun[0]] += weight
        return Answered([weight / sum(weights) for weight in weights], reply.usage)

    async def complete(self, prompt: Prompt, start: str, *, max_tokens: int) -> Answered[str]:
        """The rest of the sentence. It lacks a full stop if it ran into `max_tokens`."""
        reply = await self._generate(prompt, start, n_predict=max_tokens, stop=_STOPS)
        return Answered(reply.value["text"].strip(), reply.usage)

    async def close(self) -> None:
        self._closed = True
        self._server.stop()

    async def _generate(self, prompt: Prompt, start: str, **settings: Any) -> Answered[dict[str, Any]]:
        key = (prompt, start, json.dumps(settings))
        async with self._turn:
            if key in self._remembered:
                self._remembered.move_to_end(key)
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
                tokens = await self._tokens(session, prompt, start)
                if len(tokens) + settings["n_predict"] >= CONTEXT_TOKENS:
                    raise ModelError(
                        f"A prompt of {len(tokens):,} tokens is too long for the embedded model, which takes "
                        f"{CONTEXT_TOKENS:,}. Shorten the question or the options, or use a larger model.",
                        too_long=True,
                    )
                reply = await _post(session, "/completion", prompt=tokens, temperature=0, **settings)
            value = {
                "text": reply["content"] + reply.get("stopping_word", ""),
                "candidates": reply.get("completion_probabilities", [])[:1],
            }
            self._remembered[key] = value
            if len(self._remembered) > _REMEMBERED_CALLS:
                self._remembered.popitem(last=False)
        read = reply["timings"]["prompt_n"]
        usage = Usage(self.name, read, reply["tokens_predicted"], len(tokens) - read, dollars=0)
        return Answered(value, usage)

    async def _tokens(self, session: aiohttp.ClientSession, prompt: Prompt, start: str) -> list[int]:
        """The prompt in the model's chat template. Only the template may hold control tokens."""
        self._template = self._template or await _template(session)
        tokens = []
        texts = (prompt.rules, "\n\n".join((*prompt.context, prompt.task)), start)
        for frame, text in zip(self._template, texts, strict=True):
            plain = await _post(session, "/tokenize", content=text, parse_special=False)
            tokens += [*frame, *plain["tokens"]]
        return tokens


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
