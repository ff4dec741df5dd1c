"""A loopback Messages API that answers through the script, and refuses what the real one is documented to.

`python -m tests.standins.claude` prints its URL and serves until it is stopped. Its key is "test-key".
"""

import asyncio
import base64
import hashlib
import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from aiohttp import web

from tests.standins.model_server import ModelServer, schema_nodes

NO_EFFORT, RETIRED, UNSTRUCTURED = "claude-haiku-4-5", "claude-opus-4-1", "claude-unstructured"
MODELS = {
    "claude-sonnet-5-6", "claude-sonnet-5-5", "claude-opus-5-6", "claude-opus-5-5", "claude-haiku-5-5",
    "claude-fable-5-2", "claude-unpriced", NO_EFFORT,
}  # fmt: skip
STOP_REASONS = {
    "max_tokens", "stop_sequence", "tool_use", "pause_turn", "refusal", "model_context_window_exceeded",
    "schema_enforcement_failed", "no_stop_reason",
}  # fmt: skip
ERRORS = {
    "wrong_key": (401, "authentication_error", "invalid API key"),
    "no_credit": (402, "billing_error", "Payment is required."),
    "low_balance": (400, "invalid_request_error", "Your credit balance is too low."),
    "spend_limit": (429, "rate_limit_error", "The monthly threshold was crossed."),
    "forbidden": (403, "permission_error", "This key may not use that resource."),
    "unknown_model": (404, "not_found_error", "model: not found"),
    "retention": (400, "invalid_request_error", "This model needs data retention to be enabled."),
    "prompt_too_long": (400, "invalid_request_error", "prompt is too long: 1200000 tokens > 1000000 maximum"),
    "no_web": (400, "invalid_request_error", "Web search is not enabled for this organization."),
    "too_large": (413, "request_too_large", "The request is too large."),
    "rate_limit": (429, "rate_limit_error", "Too many requests."),
    "long_rate_limit": (429, "rate_limit_error", "Too many requests."),
    "down": (500, "api_error", "Internal server error."),
    "overloaded": (529, "overloaded_error", "Overloaded"),
}

_PARAMETERS = {"model", "max_tokens", "system", "messages", "output_config", "tools"}
_TOOLS = {"web_search_20260318": "web_search", "web_fetch_20260318": "web_fetch"}
_KEYWORDS = {
    "type", "title", "description", "default", "properties", "required", "additionalProperties", "items",
    "enum", "const", "anyOf", "allOf", "$ref", "$defs", "pattern", "format", "minItems",
}  # fmt: skip
_LOOKBACK, _BREAKPOINTS, _CACHE_SECONDS = 20, 4, 300
_TOO_LARGE = (
    "The compiled grammar is too large, which would cause performance issues. "
    "Simplify your tool schemas or reduce the number of strict tools."
)


class Size(NamedTuple):
    """A schema's size, without descriptions. Objects and properties count each time that they are used."""

    objects: int
    properties: int
    bytes: int


LARGEST_GRAMMAR = Size(8, 52, 3_194)
"""The limit is not published. This passed for a third party, and one with nine objects did not."""


@dataclass(frozen=True)
class Page:
    """A page on the stand-in's web. `content` is text or a PDF's bytes; `error` is how its fetch fails."""

    url: str
    content: str | bytes = ""
    title: str | None = None
    age: str | None = None
    error: str | None = None


class ClaudeServer(ModelServer):
    """`fail` and `always` also take any name in `ERRORS` or `STOP_REASONS`.

    Attributes:
        pages: What research finds: `Page`s, or a function from the prompt's text to them. Each request
            searches once and fetches what is left of them; with "pause_turn" it stops after one.
        search_error: The code with which every search fails.
        seconds: How long an answer takes.
        least_cached: The tokens that a prefix needs to be cached.
        largest_grammar: The `Size` past which a schema is refused.
        workspace: If set, the key belongs to no one workspace, and requests must name this one.
    """

    def __init__(self, *, pages=(), seconds=0, **options):
        super().__init__(**options)
        self.pages = pages
        self.search_error = None
        self.seconds = seconds
        self.least_cached = 512
        self.largest_grammar = LARGEST_GRAMMAR
        self.workspace = None
        self._cache = {}

    @property
    def env(self):
        return {"ANTHROPIC_API_KEY": self.key, "ANTHROPIC_BASE_URL": self.url}

    def _routes(self):
        return [web.post("/v1/messages", self._messages), web.get("/v1/models/{id}", self._model)]

    def _workspace_fault(self, request):
        named = request.headers.get("anthropic-workspace-id")
        if named == self.workspace:
            return None
        if named is None:
            return 400, "invalid_request_error", "anthropic-workspace-id is required with this API key."
        if not named.startswith("wrkspc_"):
            return 400, "invalid_request_error", "anthropic-workspace-id header must be a valid workspace ID."
        return 404, "not_found_error", f"Workspace `{named}` not found."

    async def _model(self, request):
        name = request.match_info["id"]
        if not self._admits(request):
            return _named_error("wrong_key")
        if fault := self._workspace_fault(request):
            return _error(*fault)
        if name not in {*MODELS, RETIRED, UNSTRUCTURED}:
            return _named_error("unknown_model")
        model = {
            "type": "model",
            "id": name,
            "display_name": name,
            "created_at": "2026-01-01T00:00:00Z",
            "lifecycle": "retired" if name == RETIRED else "active",
            "capabilities": {"structured_outputs": {"supported": name != UNSTRUCTURED}},
        }
        return await self._deliver(request, model, self.always)

    async def _messages(self, request):
        arrived, body = time.monotonic(), await request.json()
        self.requests.append(body)
        if not self._admits(request):
            return _named_error("wrong_key")
        if fault := self._workspace_fault(request):
            return _error(*fault)
        if body["model"] not in MODELS:
            return _named_error("unknown_model")
        if fault := next(_faults(body), None):
            return _error(400, "invalid_request_error", fault)
        enforced = body.get("output_config", {}).get("format", {}).get("schema")
        if enforced and any(a > b for a, b in zip(size_of(enforced), self.largest_grammar, strict=True)):
            return _error(400, "invalid_request_error", _TOO_LARGE)
        trouble = self._trouble()
        if trouble in ERRORS:
            return _named_error(trouble)
        prompt = "\n\n".join(block["text"] for block in _blocks(body))
        stop = trouble if trouble in STOP_REASONS else "end_turn"
        if "tools" in body:
            text, used = "In my own words, the pages agree.", self._research(body, prompt, stop)
        elif enforced:
            text, used = self._write(prompt, enforced), []
        else:
            asked = json.loads(re.search(r"in this schema: (.*)", prompt)[1])
            text, used = f"Here it is.\n\n```json\n{self._write(prompt, asked)}\n```", []
        searches = sum(isinstance(block.get("content"), list) for block in used)
        if callable(trouble):
            text = trouble(text)
        elif stop != "end_turn":
            text = text[: len(text) // 2]
        input_usage, prefixes = self._look_up(body)
        message = {
            "id": f"msg_{len(self.requests)}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [
                {"type": "thinking", "thinking": "", "signature": _signature(body)},
                *used,
                {"type": "text", "text": text},
            ],
            "stop_reason": None if stop == "no_stop_reason" else stop,
            "stop_details": {"type": "refusal", "category": "cyber"} if stop == "refusal" else None,
            "usage": {
                **input_usage,
                "output_tokens": len(text) // 4,
                "server_tool_use": {"web_search_requests": searches} if used else None,
            },
        }
        await asyncio.sleep(arrived + self.seconds - time.monotonic())
        # An entry is readable only once the reply begins, so calls that overlap all pay to write it.
        self._cache |= dict.fromkeys(prefixes, time.monotonic() + _CACHE_SECONDS)
        return await self._deliver(request, message, trouble)

    def _research(self, body, prompt, stop):
        budget = {tool["name"]: tool["max_uses"] for tool in body["tools"]}
        pages = list(self.pages(prompt) if callable(self.pages) else self.pages)
        done = sum(block["type"] == "web_fetch_tool_result" for block in _replayed(body))
        blocks = []
        if "web_search" in budget and not done:
            hits = [
                {"type": "web_search_result", "url": page.url, "title": "A hit", "page_age": page.age}
                for page in pages
            ]
            failed = {"type": "web_search_tool_result_error", "error_code": self.search_error}
            blocks += _tool_call("web_search", 0, {"query": "it"}, failed if self.search_error else hits)
        left = [] if self.search_error else pages[done:]
        for number, page in enumerate(left[:1] if stop == "pause_turn" else left):
            error = page.error if number < budget["web_fetch"] else "max_uses_exceeded"
            blocks += _tool_call("web_fetch", done + number, {"url": page.url}, _fetch_result(page, error))
        return blocks

    def _look_up(self, body):
        """A request's input tokens, at four characters each, and the prefixes that it leaves in the cache."""
        digest = hashlib.sha256(
            json.dumps([body["model"], body.get("tools"), body.get("output_config")]).encode()
        )
        prefixes, marked, tokens, read, kept = [], [], 0, 0, 0
        for block in _blocks(body):
            digest.update(json.dumps(block["text"]).encode())
            tokens += len(block["text"]) // 4
            prefixes.append((digest.hexdigest(), tokens))
            if "cache_control" in block and tokens >= self.least_cached:
                now = time.monotonic()
                read = max(
                    [read, *(size for key, size in prefixes[-_LOOKBACK:] if self._cache.get(key, now) > now)]
                )
                marked.append(digest.hexdigest())
                kept = tokens
        usage = {
            "input_tokens": tokens - kept,
            "cache_read_input_tokens": read or None,
            "cache_creation_input_tokens": kept - read or None,
        }
        return usage, marked


def _tool_call(name, number, given, result):
    key = f"srvtoolu_{name}_{number}"
    return [
        {"type": "server_tool_use", "id": key, "name": name, "input": given},
        {"type": f"{name}_tool_result", "tool_use_id": key, "content": result},
    ]


def _fetch_result(page, error):
    if error:
        return {"type": "web_fetch_tool_result_error", "error_code": error}
    source = {"type": "text", "media_type": "text/plain", "data": page.content}
    if isinstance(page.content, bytes):
        data = base64.b64encode(page.content).decode()
        source = {"type": "base64", "media_type": "application/pdf", "data": data}
    document = {"type": "document", "title": page.title, "source": source}
    return {"type": "web_fetch_result", "url": page.url, "content": document}


def _signature(body):
    """Thinking is bound to the tools and the rules that it was made with."""
    return hashlib.sha256(json.dumps([body.get("tools"), body.get("system")]).encode()).hexdigest()


def _replayed(body):
    return [b for message in body["messages"] if message["role"] == "assistant" for b in message["content"]]


def _blocks(body):
    contents = [body.get("system", []), *(m["content"] for m in body["messages"] if m["role"] == "user")]
    return [b for content in contents for b in ([{"text": content}] if isinstance(content, str) else content)]


def _faults(body):
    yield from (f"{name}: Extra inputs are not permitted" for name in body.keys() - _PARAMETERS)
    if not 0 < body.get("max_tokens", 0) <= 128_000:
        yield "max_tokens: out of range"
    if body["messages"][-1]["role"] != "user" and "tools" not in body:
        yield "This model does not support prefill."
    if any(not block["text"].strip() for block in _blocks(body)):
        yield "text content blocks must be non-empty"
    if sum("cache_control" in block for block in _blocks(body)) > _BREAKPOINTS:
        yield "A maximum of 4 blocks with cache_control may be provided."
    config = body.get("output_config", {})
    if "effort" in config and body["model"] == NO_EFFORT:
        yield "This model does not support the effort parameter."
    if config.get("effort", "low") not in ("low", "medium", "high", "xhigh", "max"):
        yield "output_config.effort: unknown level"
    if "tools" in body:
        yield from _research_faults(body)
    elif "format" in config and config["format"].get("type") != "json_schema":
        yield "output_config.format: unknown type"
    elif "format" in config:
        yield from _schema_faults(config["format"]["schema"])


def _research_faults(body):
    for tool in body["tools"]:
        if _TOOLS.get(tool["type"]) != tool["name"]:
            yield f"tools: {tool['type']} is unknown"
        if tool["max_uses"] < 1:
            yield "tools: max_uses must be at least 1"
    if any(b["type"] == "thinking" and b["signature"] != _signature(body) for b in _replayed(body)):
        yield "A thinking block cannot be replayed after the tools or the system prompt changed."


def _schema_faults(schema):
    nodes = list(schema_nodes(schema))
    for node in nodes:
        yield from (f"schema: {keyword} is not supported" for keyword in node.keys() - _KEYWORDS)
        if node.get("type") == "object" and node.get("additionalProperties") is not False:
            yield "schema: additionalProperties must be false"
        if "anyOf" in node and "type" in node:
            yield "schema: anyOf is not supported beside type"
        if node.get("minItems", 0) > 1:
            yield "schema: minItems must be 0 or 1"
    if sum(len(node.get("properties", {}).keys() - node.get("required", ())) for node in nodes) > 24:
        yield "schema: too many optional parameters"
    if sum("anyOf" in node or isinstance(node.get("type"), list) for node in nodes) > 16:
        yield "schema: too many parameters with union types"
    yield from _reference_faults(schema, schema.get("$defs", {}), ())


def size_of(schema):
    def objects(node):
        for inner in schema_nodes({key: value for key, value in node.items() if key != "$defs"}):
            if "$ref" in inner:
                yield from objects(schema["$defs"][inner["$ref"].removeprefix("#/$defs/")])
            elif "properties" in inner:
                yield inner

    bare = json.loads(json.dumps(schema))
    for node in schema_nodes(bare):
        node.pop("description", None)
    used = list(objects(schema))
    properties = sum(len(node["properties"]) for node in used)
    return Size(len(used), properties, len(json.dumps(bare, separators=(",", ":"))))


def _reference_faults(node, definitions, path):
    for inner in schema_nodes({key: value for key, value in node.items() if key != "$defs"}):
        if name := inner.get("$ref", "").removeprefix("#/$defs/"):
            if name in path or name not in definitions:
                yield f"schema: the reference {name} is recursive or unknown"
            else:
                yield from _reference_faults(definitions[name], definitions, (*path, name))


def _error(status, kind, message, headers=None, **more):
    # A millisecond's wait keeps the SDK's own retries quick.
    return web.json_response(
        {"type": "error", "error": {"type": kind, "message": message, **more}},
        status=status,
        headers=headers or {"retry-after-ms": "1"},
    )


def _named_error(name):
    if name == "spend_limit":
        return _error(*ERRORS[name], details={"error_code": "enforced_spend_limit_reached"})
    return _error(*ERRORS[name], {"retry-after": "3600"} if name == "long_rate_limit" else None)


if __name__ == "__main__":
    with ClaudeServer() as server, suppress(KeyboardInterrupt):
        print(server.url, flush=True)  # noqa: T201
        threading.Event().wait()
