"""Slack over HTTP: Slack calls Moot, and signs each request."""

import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any

from aiohttp import web
from slack_bolt import BoltResponse
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.request.async_request import AsyncBoltRequest

from adapters import web_server
from adapters.slack import doctor
from adapters.slack.manifest import EVENTS_PATH
from adapters.slack.receiver import Receiver, Team
from bot.runtime.context import Context
from storage import nonces
from storage.vocabulary import Platform

log = logging.getLogger(__name__)

# Bolt takes a signature from five minutes before its time until five minutes after.
_SIGNATURES_KEPT = timedelta(minutes=15)


class HttpReceiver(Receiver):
    """Takes Slack's signed requests. `port` is where it listens, once it has started."""

    def __init__(
        self, context: Context, *, signing_secret: str, address: tuple[str, int], api_url: str, paced: bool
    ) -> None:
        super().__init__(context, api_url=api_url, paced=paced)
        self._signing_secret = signing_secret
        self._address = address
        self.port: int | None = None

    async def is_connected(self) -> bool:
        return self.port is not None and not self._ended.is_set()

    async def _listen(self, *routes: web.RouteDef, **options: Any) -> None:
        bolt = self._bolt(signing_secret=self._signing_secret, before_authorize=self._once, **options)
        app = web.Application()
        app.add_routes([web.post(EVENTS_PATH, handler(bolt.async_dispatch)), *routes])
        serving = web_server.serving(app, *self._address, setting="MOOT_HTTP_ADDRESS")
        self.port = await self._opened.enter_async_context(serving)
        log.info("Slack's requests are taken on %s:%s.", self._address[0], self.port)

    async def _once(
        self, request: AsyncBoltRequest, next_: Callable[[], Awaitable[BoltResponse]]
    ) -> BoltResponse:
        """Bolt has checked the signature and its age. The database tells whether any process has seen it."""
        key, now = f"slack-request/{request.headers['x-slack-signature'][0]}", self._context.clock.now()
        if await self._context.database.write(
            lambda session: nonces.add(session, key, now, _SIGNATURES_KEPT), urgent=True
        ):
            return await next_()
        return BoltResponse(status=200)  # It may be Slack's own retry, which an error would prolong.


class HttpAdapter(HttpReceiver):
    """The one workspace of the operator's own token."""

    def __init__(self, context: Context, *, bot_token: str, **http: Any) -> None:
        super().__init__(context, **http)
        self._bot_token = bot_token

    async def _connect(self) -> None:
        if faults := doctor.misshapen(self._bot_token):
            raise doctor.as_error(faults[0], permanent=True)
        self._only: Team = await self._sign_in(self._bot_token)
        await self._listen()
        self._spawn(self._entry.connected(Platform.SLACK))

    async def _find(self, team_id: str | None) -> Team | None:
        return self._only if team_id == self._only.directory.workspace.key else None


def handler(
    answer: Callable[[AsyncBoltRequest], Awaitable[BoltResponse]],
) -> Callable[[web.Request], Awaitable[web.Response]]:
    async def handle(request: web.Request) -> web.Response:
        try:
            parsed = await to_bolt_request(request)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            # Bolt reads a body before it checks the signature, so anybody could fill the log with errors.
            raise web.HTTPBadRequest from None
        return await to_aiohttp_response(await answer(parsed))

    return handle
