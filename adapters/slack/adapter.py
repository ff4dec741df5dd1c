"""Moot's connection to one Slack workspace over Socket Mode."""

import asyncio
import logging
from time import time

from slack_bolt.adapter.socket_mode.async_internals import run_async_bolt_app, send_async_response
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from adapters.patience import patiently
from adapters.slack import doctor
from adapters.slack.api import SlackError
from adapters.slack.receiver import Receiver, Team
from adapters.slack.socket_mode import Socket
from bot.ports.chat import ChatError
from bot.runtime.context import Context
from storage.vocabulary import Platform

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 30


class SlackAdapter(Receiver):
    def __init__(
        self, context: Context, *, bot_token: str, app_token: str, api_url: str, paced: bool = False
    ) -> None:
        super().__init__(context, api_url=api_url, paced=paced)
        self._bot_token, self._app_token = bot_token, app_token
        self._socket: Socket | None = None
        self._greeted = asyncio.Event()

    async def is_connected(self) -> bool:
        return self._socket is not None and await self._socket.is_connected()

    async def _find(self, team_id: str | None) -> Team:
        return self._only

    async def _connect(self) -> None:
        if faults := doctor.misshapen(self._bot_token, self._app_token):
            raise doctor.as_error(faults[0], permanent=True)
        self._only: Team = await self._sign_in(self._bot_token)
        team, app = self._only, self._bolt(request_verification_enabled=False)

        def on_hello() -> None:
            if self._greeted.is_set():
                log.info("Connected to Slack again.")
            team.directory.forget()  # Events may have been missed.
            self._spawn(self._entry.connected(Platform.SLACK))
            self._greeted.set()

        async def on_request(client: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
            began = time()
            await send_async_response(client, request, await run_async_bolt_app(app, request), began)

        socket = self._socket = Socket(team.api, self._app_token, on_hello, self._lose)
        self._opened.push_async_callback(socket.close)
        socket.socket_mode_request_listeners.append(on_request)
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                socket.wss_uri = await patiently(socket.issue_new_wss_url)
                await socket.connect()
                await self._greeted.wait()
        except SlackError as error:
            raise doctor.as_error(doctor.app_token_fault(error), permanent=error.permanent) from None
        except TimeoutError:
            advice = "Check that the network allows WebSockets, and that Socket Mode is on for the app."
            raise self._loss or ChatError(f"Slack did not take the connection. {advice}") from None
