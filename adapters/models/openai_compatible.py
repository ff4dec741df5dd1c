"""Any server with OpenAI's Chat Completions API: Ollama, vLLM, llama.cpp, or OpenAI itself."""

import asyncio
import json
from http import HTTPStatus
from typing import Any

import aiohttp
from pydantic import BaseModel, Field, ValidationError

from adapters.models.failures import Failures
from adapters.models.schemas import read_draft, strict_schema, with_schema
from bot.ports.models import EVIDENCE_CHARS, Answered, ModelError, Prompt, Schema, Usage

DEADLINE_SECONDS = 600  # A server on a CPU is slow, and may answer the sides one after another.


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _PromptTokens(BaseModel):
    cached_tokens: int | None = None


class _Tokens(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    prompt_tokens_details: _PromptTokens | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None


class OpenAIModel:
    """`base_url` is what comes before /chat/completions, and usually ends in /v1."""

    def __init__(
        self,
        model_id: str,
        *,
        base_url: str,
        api_key: str | None = None,
        deadline: float = DEADLINE_SECONDS,
        evidence_chars: int = EVIDENCE_CHARS,
    ) -> None:
        self.name = model_id
        self.evidence_chars = evidence_chars
        self._base_url = base_url.strip().rstrip("/")
        self._key = (api_key or "").strip()
        self._deadline = deadline
        self._failures = Failures("The model server", "OPENAI", model_id, self._key)
        self._session: aiohttp.ClientSession | None = None

    async def structured(self, prompt: Prompt, schema: type[Schema]) -> Answered[Schema]:
        shape = strict_schema(schema)
        # Local servers turn the schema into a grammar, and never show the model its descriptions.
        rules = with_schema(prompt.rules, schema)
        # No limit on the answer is sent: servers disagree on its name, and vLLM refuses one that cannot fit.
        request = {
            "model": self.name,
            "messages": [
                {"role": "system", "content": rules},
                {"role": "user", "content": "\n\n".join((*prompt.context, prompt.task))},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": schema.__name__, "strict": True, "schema": shape},
            },
        }
        completion = await self._complete(request)
        choice, usage = completion.choices[0], self._usage(completion.usage or _Tokens())
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise self._failures.refused(None, usage)
        if choice.finish_reason == "length":
            raise self._failures.cut_off(usage)
        return read_draft(choice.message.content or "", schema, usage)

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def _complete(self, request: object) -> _Completion:
        if self._session is None:
            self._failures.check_settings(self._base_url)
            self._session = aiohttp.ClientSession(
                headers={"Authorization": f"Bearer {self._key}"} if self._key else None,
                timeout=aiohttp.ClientTimeout(sock_connect=10),
                # Honour HTTPS_PROXY. A server on plain HTTP is a local one, which a proxy could not reach.
                trust_env=self._base_url.lower().startswith("https:"),
            )
        url = f"{self._base_url}/chat/completions"
        try:
            async with (
                asyncio.timeout(self._deadline),
                self._session.post(url, json=request, allow_redirects=False) as response,
            ):
                body = await response.read()
        except aiohttp.ClientPayloadError as error:
            raise self._failures.incomplete() from error
        except (aiohttp.ClientError, ValueError) as error:  # The latter: credentials in the URL, and a key.
            raise self._failures.unreachable() from error
        except TimeoutError as error:
            raise self._failures.too_slow(self._deadline) from error
        if response.status != HTTPStatus.OK:
            raise self._rejection(response.status, body)
        try:
            return _Completion.model_validate_json(body)
        except ValidationError as error:
            raise self._failures.incomplete() from error

    def _rejection(self, status: int, body: bytes) -> ModelError:
        """The error is an object under "error", a string there, or (older vLLM) the whole body."""
        try:
            error: Any = json.loads(body)
        except ValueError:
            error = {}
        if isinstance(error, list) and error:  # Gemini wraps it in a list.
            error = error[0]
        if isinstance(error, dict):
            error = error.get("error", error)
        if not isinstance(error, dict):
            error = {"message": error}
        code = f"{error.get('type')} {error.get('code')}"
        return self._failures.of_status(status, str(error.get("message") or ""), code)

    def _usage(self, tokens: _Tokens) -> Usage:
        cached = (tokens.prompt_tokens_details or _PromptTokens()).cached_tokens or 0
        return Usage(self.name, max(0, tokens.prompt_tokens - cached), tokens.completion_tokens, cached)
