"""simcord's REST routes and a bare gateway on loopback, for what simcord skips: logging in and connecting."""

import json
from contextlib import ExitStack
from unittest.mock import patch

from aiohttp import web
from aiohttp.test_utils import TestServer
from discord.gateway import DiscordWebSocket
from discord.http import Route
from simcord.backend import Backend, serializers
from simcord.backend.errors import BackendError
from simcord.http import router

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11


class DiscordServer:
    """Attributes:
    refusals: How many of the next connections to the gateway get a 503.
    resumable: Whether a session outlives its connection.
    shards: How many shards Discord asks for.
    greetings: The READY and RESUMED events that have been sent.
    """

    token = "the.right.token"

    def __init__(self, backend=None):
        self.backend, self.socket = backend or Backend(), None
        self.refusals, self.resumable, self.greetings = 0, True, []
        self.shards, self.identified = 1, []

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/api/v10/gateway/bot", self._advice)
        app.add_routes([web.route("*", "/api/v10{path:.*}", self._rest), web.get("/", self._gateway)])
        self.site = TestServer(app, host="127.0.0.1")
        await self.site.start_server()
        self._gateway_url = self.site.make_url("/").with_scheme("ws")
        self._patches = ExitStack()
        self._patches.enter_context(patch.object(Route, "BASE", str(self.site.make_url("/api/v10"))))
        self._patches.enter_context(patch.object(DiscordWebSocket, "DEFAULT_GATEWAY", self._gateway_url))
        return self

    async def __aexit__(self, *_):
        with self._patches:
            await self.site.close()

    def cut(self):
        """Break the gateway's connection with no closing frame, as a network does."""
        self._transport.abort()

    async def _advice(self, _):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        answer = {"url": str(self._gateway_url), "shards": self.shards, "session_start_limit": limit}
        return web.Response(body=json.dumps(answer).encode(), content_type="application/json")

    async def _rest(self, request):
        try:
            if request.headers.get("Authorization") != f"Bot {self.token}":
                raise BackendError(401, 0, "401: Unauthorized")
            body = await request.json() if request.can_read_body else None
            path, query = request.match_info["path"], dict(request.query)
            status, answer = 200, router.dispatch(self.backend, request.method, path, json=body, params=query)
        except BackendError as error:
            status, answer = error.status, error.to_json()
        # discord.py parses a body only if its type has no charset.
        return web.Response(status=status, body=json.dumps(answer).encode(), content_type="application/json")

    async def _gateway(self, request):
        if self.refusals:
            self.refusals -= 1
            raise web.HTTPServiceUnavailable
        self._transport = request.transport
        self.socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 45_000}})
        ready = {
            "user": serializers.user_payload(self.backend.bot_user),
            "session_id": "session",
            "resume_gateway_url": str(self._gateway_url),
        }
        async for frame in socket:
            if frame.json()["op"] == HEARTBEAT:
                await socket.send_json({"op": HEARTBEAT_ACK})
            elif frame.json()["op"] == IDENTIFY:
                shard, count = frame.json()["d"]["shard"]
                self.identified.append((shard, count))
                own = [guild for key, guild in self.backend.guilds.items() if (key >> 22) % count == shard]
                listed = [{"id": str(guild.id), "unavailable": True} for guild in own]
                await self._greet(socket, "READY", ready | {"shard": [shard, count], "guilds": listed})
                for guild in own:
                    server = serializers.guild_create_payload(self.backend, guild)
                    await socket.send_json({"op": DISPATCH, "t": "GUILD_CREATE", "d": server})
            elif frame.json()["op"] == RESUME and self.resumable:
                await self._greet(socket, "RESUMED", {})
            elif frame.json()["op"] == RESUME:
                await socket.send_json({"op": INVALID_SESSION, "d": False})
        return socket

    async def _greet(self, socket, name, payload):
        self.greetings.append(name)
        await socket.send_json({"op": DISPATCH, "t": name, "s": len(self.greetings), "d": payload})
