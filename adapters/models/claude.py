"""Claude, through the anthropic SDK."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from json import JSONDecodeError
from typing import Any

import anthropic
from anthropic.types import (
    ContentBlock,
    Message,
    MessageParam,
    ModelInfo,
    OutputConfigParam,
    TextBlockParam,
    ToolUnionParam,
)
from pydantic import BaseModel

from adapters.models import web_research
from adapters.models.failures import Failures
from adapters.models.prices import priced, total
from adapters.models.schemas import malformed, read_draft, strict_schema, with_schema
from bot.ports.models import EVIDENCE_CHARS, Answered, ModelError, Prompt, Schema, Usage
from bot.ports.sources import Sources
from bot.rules.arguing.evidence import Document

DEADLINE_SECONDS = 240
CHECK_SECONDS = 20
MAX_CONTINUATIONS = 3

# Thinking counts too. This is little enough to need no stream, whose failures the SDK would not retry.
_MAX_TOKENS = 16_000
_LONGEST_RETRY_SECONDS = 30
_TOO_LARGE = re.compile(r"grammar is too large|schema is too complex", re.IGNORECASE)


class _SchemaRefused(Exception):
    """The API will not compile this schema. Its limit is not published."""


class ClaudeModel:
    """`deadline` bounds a request, with the SDK's `retries`. `sources` reads the PDFs that research finds."""

    def __init__(
        self,
        model_id: str,
        *,
        api_key: str,
        workspace: str = "",
        base_url: str | None = None,
        deadline: float = DEADLINE_SECONDS,
        retries: int = 2,
        sources: Sources | None = None,
        evidence_chars: int = EVIDENCE_CHARS,
    ) -> None:
        self.name = model_id
        self.evidence_chars = evidence_chars
        self._key = api_key.strip()
        self._workspace = workspace
        self._base_url = base_url or os.environ.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"
        self._deadline = deadline
        self._retries = retries
        self._sources = sources
        self._failures = Failures("The Claude API", "ANTHROPIC", model_id, self._key)
        self._client: anthropic.AsyncAnthropic | None = None
        self._takes_effort = True
        self._refused_schemas: set[type[BaseModel]] = set()

    async def structured(self, prompt: Prompt, schema: type[Schema]) -> Answered[Schema]:
        message = await self._ask_for(prompt, schema)
        usage = self._usage(message)
        match message.stop_reason:
            case "end_turn":
                reply = "".join(block.text for block in message.content or () if block.type == "text")
                return read_draft(reply, schema, usage)
            case "refusal":
                raise self._refused(message, usage)
            case "max_tokens":
                raise self._failures.cut_off(usage)
            case "model_context_window_exceeded":
                raise self._failures.too_long(usage)
            case None:
                raise self._failures.incomplete(usage)
            case other:
                raise malformed(f"it stopped with {other}", usage)

    async def research(
        self, prompt: Prompt, *, searches: int, fetches: int
    ) -> Answered[tuple[Document, ...]]:
        """Pages that are paid for are kept, whatever fails after them. Claude's own words are dropped."""
        tools = web_research.tools(searches, fetches)
        replies: list[Message] = []
        blocks: list[ContentBlock] = []
        failure = None
        # Thinking is only replayed with unchanged tools, and `max_uses` counts afresh in each request.
        # So a paused turn goes on only while the budget lasts.
        while (
            len(replies) <= MAX_CONTINUATIONS
            and len(web_research.fetched(blocks)) < fetches
            and sum(map(_searches, replies)) <= searches
        ):
            try:
                replies.append(await self._ask(prompt, {}, tools, [reply.to_param() for reply in replies]))
            except ModelError as error:
                if not replies:
                    raise
                failure = error
                break
            blocks += replies[-1].content or ()
            if replies[-1].stop_reason != "pause_turn":
                break
        usage = total(self.name, [self._usage(reply) for reply in replies])
        found = (await web_research.documents(blocks, self._sources))[:fetches]
        if not found:
            if failure:
                failure.usage = usage
                raise failure
            if replies and replies[-1].stop_reason == "refusal":
                raise self._refused(replies[-1], usage)
            if web_research.is_outage(blocks):
                raise self._failures.web_down(usage)
        return Answered(tuple(found), usage)

    async def check(self) -> None:
        """Verify the key and the model's id, which costs nothing and so says nothing about credit."""
        async with self._calling(min(CHECK_SECONDS, self._deadline)) as client:
            model = await client.models.retrieve(self.name)
        if not isinstance(model, ModelInfo):
            raise self._failures.incomplete()
        if model.lifecycle == "retired":
            raise self._failures.unusable("has been retired")
        structured = model.capabilities.structured_outputs if model.capabilities else None
        if structured and not structured.supported:
            raise self._failures.unusable("cannot give structured output")

    async def close(self) -> None:
        if self._client:
            await self._client.close()
            self._client = None

    async def _ask_for(self, prompt: Prompt, schema: type[BaseModel]) -> Message:
        """Have the API enforce the schema. If it will not, put the schema in the rules from then on."""
        if schema not in self._refused_schemas:
            try:
                return await self._ask(prompt, {"format": {"type": "json_schema", "schema": _form(schema)}})
            except _SchemaRefused:
                self._refused_schemas.add(schema)
        return await self._ask(replace(prompt, rules=with_schema(prompt.rules, schema)), {})

    async def _ask(
        self,
        prompt: Prompt,
        config: OutputConfigParam,
        tools: Sequence[ToolUnionParam] = (),
        so_far: Sequence[MessageParam] = (),
    ) -> Message:
        # The evidence has a breakpoint of its own, so it stays cached when a snapshot replaces the rest.
        ends = (0, len(prompt.context) - 1)
        content = [_block(part, cached=index in ends) for index, part in enumerate(prompt.context)]
        asked: MessageParam = {"role": "user", "content": [*content, _block(prompt.task, cached=False)]}
        sent: OutputConfigParam = {**config, "effort": "medium"} if self._takes_effort else config
        async with self._calling(self._deadline) as client:
            try:
                # `messages.parse` raises on a refused or cut-off reply, losing its stop reason and usage.
                message = await client.messages.create(
                    model=self.name,
                    max_tokens=_MAX_TOKENS,
                    system=[_block(prompt.rules, cached=True)],
                    messages=[asked, *so_far],
                    output_config=sent or anthropic.omit,
                    tools=tools or anthropic.omit,
                )
            except anthropic.BadRequestError as error:
                if "format" in sent and _TOO_LARGE.search(str(error.api_message)):
                    raise _SchemaRefused from error
                # Learning this from the API needs no list of models, and works behind a gateway's aliases.
                if "effort" not in sent or "effort" not in str(error.api_message):
                    raise
                self._takes_effort = False
                return await self._ask(prompt, config, tools, so_far)
        # The SDK does not validate replies, and hands over a proxy's web page as a string.
        if not isinstance(message, Message) or not message.usage:
            raise self._failures.incomplete()
        return message

    def _refused(self, message: Message, usage: Usage) -> ModelError:
        return self._failures.refused(message.stop_details.category if message.stop_details else None, usage)

    def prepare(self) -> anthropic.AsyncAnthropic:
        """Make the client. Loading its certificates is slow, so this is best done off the event loop."""
        if self._client is None:
            self._failures.check_settings(self._base_url, self._workspace)
            if not self._key:
                raise self._failures.no_key()
            self._client = anthropic.AsyncAnthropic(
                api_key=self._key,
                base_url=self._base_url,
                default_headers={"anthropic-workspace-id": self._workspace} if self._workspace else None,
                max_retries=self._retries,
                http_client=anthropic.DefaultAsyncHttpxClient(event_hooks={"response": [_skip_long_wait]}),
            )
        return self._client

    @asynccontextmanager
    async def _calling(self, seconds: float) -> AsyncIterator[anthropic.AsyncAnthropic]:
        client = self.prepare()
        try:
            async with asyncio.timeout(seconds):
                yield client
        except anthropic.APIStatusError as error:
            detail, code = str(error.api_message or ""), f"{error.type} {error.error_code}"
            raise self._failures.of_status(error.status_code, detail, code) from error
        except anthropic.APIConnectionError as error:
            raise self._failures.unreachable() from error
        except (anthropic.APIError, JSONDecodeError, UnicodeDecodeError) as error:
            raise self._failures.incomplete() from error
        except TimeoutError as error:
            raise self._failures.too_slow(seconds) from error

    def _usage(self, message: Message) -> Usage:
        used = message.usage
        return priced(
            Usage(
                self.name,
                input_tokens=used.input_tokens or 0,
                output_tokens=used.output_tokens or 0,
                cache_read_tokens=used.cache_read_input_tokens or 0,
                cache_write_tokens=used.cache_creation_input_tokens or 0,
            ),
            searches=_searches(message),
        )


@cache
def _form(draft: type[BaseModel]) -> dict[str, Any]:
    return anthropic.transform_schema(strict_schema(draft))


def _searches(message: Message) -> int:
    used = message.usage.server_tool_use
    return used.web_search_requests or 0 if used else 0


def _block(text: str, *, cached: bool) -> TextBlockParam:
    block: TextBlockParam = {"type": "text", "text": text}
    if cached:
        block["cache_control"] = {"type": "ephemeral"}
    return block


async def _skip_long_wait(response: Any) -> None:
    """The SDK obeys any Retry-After, so a long one would hit the deadline and hide the rate limit."""
    wait = response.headers.get("retry-after", "")
    if wait.isdecimal() and int(wait) > _LONGEST_RETRY_SECONDS:
        response.headers["x-should-retry"] = "false"
