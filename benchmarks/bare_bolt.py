"""The least that a Bolt app can do, to compare Moot with: it acknowledges /debate and nothing more."""

import asyncio
import os

from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_sdk.web.async_client import AsyncWebClient


async def acknowledge(ack: AsyncAck) -> None:
    await ack()


async def serve() -> None:
    token = os.environ.pop("SLACK_BOT_TOKEN")  # Bolt warns if it finds one there beside a client.
    app = AsyncApp(client=AsyncWebClient(token, os.environ["SLACK_API_URL"]))
    app.command("/debate")(acknowledge)
    await AsyncSocketModeHandler(app, os.environ["SLACK_APP_TOKEN"]).start_async()


if __name__ == "__main__":
    asyncio.run(serve())
