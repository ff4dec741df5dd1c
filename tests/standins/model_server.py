"""What the model stand-ins share: a loopback server on a thread of its own, and its list of troubles."""

import asyncio
import json
import threading
from collections import deque

from aiohttp import web

from adapters.models.choice import TRIAL
from bot.rules.topic.compact_drafts import compacted
from tests.standins.debater import SCHEMAS, Script


class ModelServer:
    """Use it in a `with` block, from any kind of test. Other keywords go to `Script`.

    Attributes:
        requests: The body of every call for a draft, in order.
        always: A trouble that every call meets until this is None again.
    """

    def __init__(self, *, key="test-key", **knobs):
        self.key = key
        self.script = Script(**knobs)
        self.requests = []
        self.always = None
        self._coming = deque()

    def fail(self, trouble, times=1):
        """Make the next calls meet a trouble.

        It is one of the server's errors or stop reasons, or a broken reply: "reset", "early_eof",
        "half_body", "web_page" or "hang". A function instead rewrites the text of the answer.
        """
        self._coming.extend([trouble] * times)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=32 * 1024 * 1024)
        app.add_routes(self._routes())
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def _write(self, prompt, schema):
        """The script's answer, with exactly the fields that the schema has."""
        wanted = SCHEMAS[schema["title"]]
        written = compacted(wanted() if prompt.endswith(TRIAL.task) else self.script.draft(prompt, wanted))
        assert written.keys() == schema["properties"].keys()
        return json.dumps(written, ensure_ascii=False)

    def _trouble(self):
        return self._coming.popleft() if self._coming else self.always

    def _admits(self, request):
        return self.key is None or request.headers.get("Authorization") == f"Bearer {self.key}"

    async def _deliver(self, request, reply, trouble):
        response = web.json_response(reply)
        half = response.body[: len(response.body) // 2]
        if trouble == "hang":
            await asyncio.Event().wait()
        elif trouble == "reset":
            request.transport.abort()
        elif trouble == "web_page":
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        elif trouble == "early_eof":
            return web.Response(body=half, content_type="application/json")
        elif trouble == "half_body":
            response = web.StreamResponse(headers={"Content-Length": str(len(response.body))})
            await response.prepare(request)
            await response.write(half)
            request.transport.close()
        return response


def schema_nodes(node):
    """Every schema inside a JSON schema, itself first."""
    yield node
    inner = [*node.get("properties", {}).values(), *node.get("$defs", {}).values()]
    inner += [*node.get("anyOf", ()), *node.get("allOf", ()), *([node["items"]] if "items" in node else ())]
    for child in inner:
        yield from schema_nodes(child)
