"""Slack on loopback: the Web API, response URLs, files, Socket Mode and HTTP, with faults to order."""

import asyncio
import hmac
import json
import time
from collections import Counter, defaultdict
from urllib.parse import urlencode

from aiohttp import ClientSession, web

from tests.standins.slack.limits import Refused
from tests.standins.slack.tiers import Tiers
from tests.standins.slack.workspace import BOT, EVENT_SCOPES, MANIFEST, TEAM, Workspace

RATE_LIMITED, DOWN, REPLY_DROPPED = "rate limited", "down", "reply dropped"
SIGNING_SECRET = "stand-in-signing-secret"


def signed(kind, payload, *, secret=SIGNING_SECRET, age=0):
    """The body and headers with which Slack sends a payload over HTTP."""
    if kind == "events_api":
        body, form = json.dumps(payload), "application/json"
    else:
        fields = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
        body, form = urlencode(fields), "application/x-www-form-urlencoded"
    at = str(int(time.time()) - age)
    digest = hmac.new(secret.encode(), f"v0:{at}:{body}".encode(), "sha256").hexdigest()
    headers = {"Content-Type": form, "X-Slack-Request-Timestamp": at, "X-Slack-Signature": f"v0={digest}"}
    return body, headers


def _slow_down(seconds):
    body = {"ok": False, "error": "ratelimited"}
    return web.json_response(body, status=429, headers={"Retry-After": str(seconds)})


class SlackServer(Workspace):
    """Attributes:
    faults: For a method, or "respond", what its next calls meet: one of the three above, or an error code.
    calls: The methods that were called, in order.
    refusals: The method and the code of every call that the workspace itself refused.
    moot_url: Where Moot listens, if it takes requests over HTTP.
    neighbours: Other workspaces, whose tokens and codes work at this one's address too.
    retry_after: The seconds that a rate limit among the `faults` asks for.
    tiers: Slack's own rate limits, on `clock`; None until `limit` is called.
    limited: How many calls they have refused, by method.
    """

    def __init__(self, clock, team=TEAM):
        super().__init__(clock, team)
        self.neighbours = []
        self.faults, self.calls, self.refusals = defaultdict(list), [], []
        self.socket, self.connections, self._acks = None, 0, {}
        self.retry_after, self.moot_url = 7, None
        self.tiers, self.limited = None, Counter()

    def limit(self):
        """Enforce Slack's rate limits, with pages of the size that it gives."""
        self.tiers, self.page = Tiers(self.clock), 200

    @property
    def api_url(self):
        return f"{self.url}/api/"

    async def __aenter__(self):
        app = web.Application()
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_post("/respond/{key}", self._respond)
        app.router.add_get("/files/{key}", self._download)
        app.router.add_post("/files/{key}", self._upload)
        app.router.add_get("/link", self._link)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def deliver(self, kind, payload, attempt=0):
        """Send an envelope, and return what its acknowledgement carries. With no connection it is lost."""
        if self.moot_url and payload:
            status, answer = await self.request(*signed(kind, payload))
            assert status == 200
            return json.loads(answer) if answer.startswith("{") else None
        if not self.socket or self.socket.closed:
            return None
        key = f"envelope-{next(self.numbers)}"
        ack = asyncio.get_running_loop().create_future()
        self._acks[key] = ack
        envelope = {"envelope_id": key, "type": kind, "payload": payload, "retry_attempt": attempt}
        await self.socket.send_json(envelope | {"accepts_response_payload": kind != "events_api"})
        return await asyncio.wait_for(asyncio.shield(ack), 10)

    async def request(self, body, headers):
        url = f"{self.moot_url}/slack/events"
        async with ClientSession() as session, session.post(url, data=body, headers=headers) as answer:
            return answer.status, await answer.text()

    def callback(self, event):
        """An event's payload, or None if the manifest or the scopes keep it from Moot."""
        name = event["type"]
        if name == "message":
            name += {"im": ".im", "group": ".groups", "channel": ".channels"}[event["channel_type"]]
        subscribed = name in MANIFEST["settings"]["event_subscriptions"]["bot_events"]
        if not subscribed or not self.scopes.issuperset(EVENT_SCOPES[name]):
            return None
        return {
            "type": "event_callback",
            "team_id": self.team,
            "event_id": f"Ev{next(self.numbers)}",
            "event_time": int(float(event.get("event_ts", self.clock.now().timestamp()))),
            "event": {"event_ts": self.ts(), **event},
            "authorizations": [{"team_id": self.team, "user_id": BOT, "is_bot": True}],
        }

    async def _link(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.socket, self.connections = socket, self.connections + 1
        await socket.send_json({"type": "hello", "num_connections": 1})
        async for frame in socket:
            ack = frame.json()
            self._acks.pop(ack["envelope_id"]).set_result(ack.get("payload"))
        return socket

    async def _api(self, request):
        method, is_json = request.match_info["method"], request.content_type == "application/json"
        arguments = {**request.query, **(await request.json() if is_json else await request.post())}
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        for other in self.neighbours:
            if token == other.bot_token or arguments.get("code") in other.codes:
                return await other._api(request)
        if self.tiers and (wait := self.tiers.wait(method, arguments.get("channel"))):
            self.calls.append(method)
            self.limited[method] += 1
            return _slow_down(wait)
        return self._answer(request, method, lambda: self.call(method, token, arguments), 200)

    async def _respond(self, request):
        body = await request.json()
        return self._answer(request, "respond", lambda: self.respond(request.match_info["key"], body), 404)

    def _fault(self, method):
        return self.faults[method].pop(0) if self.faults[method] else None

    def _answer(self, request, method, work, refused_status):
        self.calls.append(method)
        fault = self._fault(method)
        if fault == RATE_LIMITED:
            return _slow_down(self.retry_after)
        if fault == DOWN:
            return web.Response(status=503, text="<h1>Unavailable</h1>", content_type="text/html")
        if fault not in (None, REPLY_DROPPED):
            return web.json_response({"ok": False, "error": fault}, status=refused_status)
        try:
            result = work() or {}
        except Refused as refusal:
            self.refusals.append((method, refusal.code))
            body = {"ok": False, "error": refusal.code, **refusal.extra}
            return web.json_response(body, status=refused_status)
        if fault == REPLY_DROPPED and request.transport:
            request.transport.abort()
        return web.json_response({"ok": True, **result}, headers={"x-oauth-scopes": ",".join(self.scopes)})

    async def _download(self, request):
        self.calls.append("download")
        if (
            request.headers.get("Authorization") != f"Bearer {self.bot_token}"
            or "files:read" not in self.scopes
        ):
            raise web.HTTPFound("/signin")
        return web.Response(body=self.files[request.match_info["key"]][1])

    async def _upload(self, request):
        key = request.match_info["key"]
        self.files[key] = self.files[key][0], await request.read()
        return web.Response(text="OK")
