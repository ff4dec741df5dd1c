"""The SDK's Socket Mode client, made to notice when reconnecting cannot help."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from slack_sdk.socket_mode.aiohttp import SocketModeClient
from tenacity import retry, retry_if_exception_type

from adapters.slack.api import Api, SlackError, translated
from adapters.slack.doctor import SOCKET_MODE_OFF, app_token_fault, as_error
from bot.ports.chat import ChatError

log = logging.getLogger(__name__)

_ADDRESS_SECONDS = 30


class Socket(SocketModeClient):
    """`on_hello` is called for every new connection, and `on_lost` if there can be no other."""

    def __init__(
        self, api: Api, app_token: str, on_hello: Callable[[], None], on_lost: Callable[[ChatError], None]
    ) -> None:
        super().__init__(app_token, log, api.client, ping_interval=10)
        self._on_hello = on_hello
        self._on_lost = on_lost

    async def issue_new_wss_url(self) -> str:
        try:
            with translated():
                return await super().issue_new_wss_url()
        except SlackError as error:
            if error.permanent:
                self._on_lost(as_error(app_token_fault(error), permanent=True))
            else:
                log.warning("No connection to Slack can be made yet: %s", error)
            raise

    @retry(retry=retry_if_exception_type(TimeoutError))
    async def connect(self) -> None:
        """The SDK would try one address for ever, though an address soon expires."""
        try:
            async with asyncio.timeout(_ADDRESS_SECONDS):
                await super().connect()  # type: ignore[no-untyped-call]
        except TimeoutError:
            self.wss_uri = None
            raise

    async def run_message_listeners(self, message: dict[str, Any], raw_message: str) -> None:
        if message.get("type") == "hello":
            self._on_hello()
        elif message.get("reason") == "link_disabled":
            self._on_lost(ChatError(SOCKET_MODE_OFF, permanent=True))
        else:
            await super().run_message_listeners(message, raw_message)
