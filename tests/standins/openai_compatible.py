"""A loopback Chat Completions API that answers through the script, with OpenAI's strict-schema rules."""

from aiohttp import web

from tests.standins.model_server import ModelServer, schema_nodes

MODEL = "scripted"
ERRORS = {
    "wrong_key": (401, {"error": {"message": "Incorrect API key provided.", "code": "invalid_api_key"}}),
    "no_credit": (429, {"error": {"message": "The quota is used up.", "code": "insufficient_quota"}}),
    "rate_limit": (429, {"error": {"message": "Slow down.", "code": "rate_limit_exceeded"}}),
    "unknown_model": (404, {"error": "model not found, try pulling it first"}),
    "too_long_openai": (400, {"error": {"message": "Too long.", "code": "context_length_exceeded"}}),
    "too_long_vllm": (400, {"object": "error", "message": "The maximum context length is 4096 tokens."}),
    "too_long_llamacpp": (400, {"error": {"message": "Too long.", "type": "exceed_context_size_error"}}),
    "too_long_gemini": (400, [{"error": {"message": "The input token count (9) exceeds the maximum."}}]),
    "loading": (503, {"error": {"message": "Loading model", "type": "unavailable_error"}}),
    "echoes_key": (400, {"error": {"message": "Cannot route Bearer test-key.\x1b[2J"}}),
    "odd_error": (422, ["unexpected"]),
}


class OpenAIServer(ModelServer):
    """`fail` also takes any name in `ERRORS`, and "length", "content_filter", "refusal" or "no_usage"."""

    def __init__(self, **options):
        super().__init__(**options)
        self.models = [{"id": f"{MODEL}:latest", "owned_by": "library"}]

    @property
    def base_url(self):
        return f"{self.url}/v1"

    def _routes(self):
        return [web.post("/v1/chat/completions", self._complete), web.get("/v1/models", self._list)]

    async def _list(self, request):
        return web.json_response({"data": self.models}) if self._admits(request) else _error("wrong_key")

    async def _complete(self, request):
        body = await request.json()
        self.requests.append(body)
        trouble = self._trouble() if body["model"] == MODEL else "unknown_model"
        if not self._admits(request):
            return _error("wrong_key")
        if trouble in ERRORS:
            return _error(trouble)
        wanted = body["response_format"]["json_schema"]
        if not all(map(_is_strict, schema_nodes(wanted["schema"]))):
            return web.json_response({"error": {"message": "Invalid schema."}}, status=400)
        prompt = "\n\n".join(message["content"] for message in body["messages"])
        text = self._write(prompt, wanted["schema"])
        message = {"role": "assistant", "content": trouble(text) if callable(trouble) else text}
        if trouble == "refusal":
            message |= {"content": None, "refusal": "I cannot help with that."}
        finish = trouble if trouble in ("length", "content_filter") else "stop"
        usage = {
            "prompt_tokens": len(prompt) // 4,
            "completion_tokens": len(text) // 4,
            "prompt_tokens_details": {"cached_tokens": 64},
        }
        reply = {"choices": [{"index": 0, "message": message, "finish_reason": finish}]}
        return await self._deliver(
            request, reply | ({} if trouble == "no_usage" else {"usage": usage}), trouble
        )


def _is_strict(node):
    if "default" in node or ("$ref" in node and len(node) > 1):
        return False
    closed = node.get("additionalProperties") is False
    return "properties" not in node or (closed and set(node["required"]) == set(node["properties"]))


def _error(name):
    status, body = ERRORS[name]
    return web.json_response(body, status=status)
