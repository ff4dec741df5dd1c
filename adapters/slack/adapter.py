"""Moot's connection to one Slack workspace: Bolt over Socket Mode."""

import asyncio
import logging
import re
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from time import time
from typing import Any

from slack_bolt.adapter.socket_mode.async_internals import run_async_bolt_app, send_async_response
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from adapters.patience import patiently
from adapters.slack import doctor, modals
from adapters.slack.api import Api, Json, SlackError, new_session
from adapters.slack.blocks import COMMAND
from adapters.slack.chat import SlackChat
from adapters.slack.directory import Directory
from adapters.slack.incoming import DEBATE_THIS, RECORD_IT, Incoming
from adapters.slack.pace import Pace
from adapters.slack.replies import Replies
from adapters.slack.socket_mode import Socket
from bot.ports.chat import ChatError
from bot.runtime.chat import ChatEntry
from bot.runtime.context import Context
from storage.vocabulary import Platform

log = logging.getLogger(__name__)

_ANY = re.compile("")
_CONNECT_SECONDS = 30
_GOODBYE_SECONDS = 5

Work = Coroutine[Any, Any, None]


class SlackAdapter:
    def __init__(
        self, context: Context, *, bot_token: str, app_token: str, api_url: str, paced: bool = False
    ) -> None:
        self._context = context
        self._paced = paced
        self._socket: Socket | None = None
        self._bot_token, self._app_token, self._api_url = bot_token, app_token, api_url
        self._entry = ChatEntry(context, modals.PAGE)
        self._opened = AsyncExitStack()
        self._working: set[asyncio.Task[None]] = set()
        self._greeted, self._ended = asyncio.Event(), asyncio.Event()
        self._loss: ChatError | None = None

    async def start(self) -> None:
        """Connect and begin to catch up, or raise a `ChatError` that names the cause and the way out."""
        if faults := doctor.misshapen(self._bot_token, self._app_token):
            raise doctor.as_error(faults[0], permanent=True)
        try:
            await self._connect()
        except BaseException:
            await self.close()
            raise

    async def wait(self) -> None:
        """Return once closed, or raise once no new connection can be made."""
        await self._ended.wait()
        if self._loss:
            raise self._loss

    async def is_connected(self) -> bool:
        return self._socket is not None and await self._socket.is_connected()

    async def idle(self) -> None:
        """Wait until everything that has been acknowledged has been handled."""
        while self._working:
            await asyncio.wait(self._working)

    async def close(self) -> None:
        await self._opened.aclose()
        self._ended.set()

    async def _connect(self) -> None:
        session = await self._opened.enter_async_context(new_session())
        api = Api(self._bot_token, self._api_url, session)
        self._opened.push_async_callback(self._finish_work)
        try:
            auth = await patiently(lambda: api.call("auth.test"))
        except SlackError as error:
            raise doctor.as_error(doctor.bot_token_fault(error), permanent=error.permanent) from None
        if self._paced:
            api.pace = Pace(self._context.database, self._context.clock, auth["team_id"])
        directory = Directory(api, self._context.clock, auth)
        chat = self._context.chats[Platform.SLACK] = SlackChat(api, directory)
        replies = Replies(api, chat, directory, self._entry)
        app = self._bolt(api, auth, Incoming(api, directory, self._entry, replies))

        def on_hello() -> None:
            if self._greeted.is_set():
                log.info("Connected to Slack again.")
            directory.forget()  # Events may have been missed.
            self._spawn(self._entry.connected(Platform.SLACK))
            self._greeted.set()

        async def on_request(client: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
            began = time()
            await send_async_response(client, request, await run_async_bolt_app(app, request), began)

        socket = self._socket = Socket(api, self._app_token, on_hello, self._lose)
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

    def _bolt(self, api: Api, auth: Json, incoming: Incoming) -> AsyncApp:
        async def authorize() -> AuthorizeResult:
            """Bolt would otherwise ask Slack again, within the first command's three seconds."""
            return AuthorizeResult(enterprise_id=None, team_id=auth["team_id"], bot_token=self._bot_token)

        def acked(handle: Callable[[Json], Work]) -> Callable[..., Work]:
            async def listener(ack: AsyncAck, body: Json) -> None:
                await ack()
                self._spawn(handle(body))

            return listener

        async def on_submission(ack: AsyncAck, body: Json) -> None:
            self._spawn(incoming.submission(body, ack))

        async def on_event(event: Json) -> None:
            """Takes every event, since Slack repeats one that nothing acknowledges."""
            if handle := events.get(event["type"]):
                self._spawn(handle(event))
            elif event["type"] == "app_uninstalled":
                self._lose(
                    ChatError("Moot was removed from the workspace. Install it again.", permanent=True)
                )

        events, quiet = incoming.events(), log.getChild("bolt")
        quiet.setLevel(logging.ERROR)  # It warns about having both a token and `authorize`.
        app = AsyncApp(
            name="moot",
            logger=quiet,
            client=api.client,
            authorize=authorize,
            request_verification_enabled=False,
            ignoring_self_events_enabled=False,  # Moot must hear that it has joined or left a channel.
        )
        app.command(COMMAND)(acked(incoming.command))
        app.action(_ANY)(acked(incoming.button))
        for shortcut in (DEBATE_THIS, RECORD_IT):
            app.message_shortcut(shortcut)(acked(incoming.shortcut))
        app.view_submission(_ANY)(on_submission)
        app.event(_ANY)(on_event)
        return app

    def _spawn(self, work: Work) -> None:
        task = asyncio.create_task(work)
        self._working.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._working.discard(task)
        if not task.cancelled() and (error := task.exception()):
            trace = None if isinstance(error, ChatError) else error
            log.error("Something from Slack was not handled: %s", error, exc_info=trace)

    async def _finish_work(self) -> None:
        """Slack does not repeat what has been acknowledged, so that gets a moment to finish."""
        self._entry.stop_catching_up()
        if self._working:
            _, late = await asyncio.wait(self._working, timeout=_GOODBYE_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    def _lose(self, error: ChatError) -> None:
        self._loss = error
        self._ended.set()
