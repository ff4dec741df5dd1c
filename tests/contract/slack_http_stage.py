"""The Slack stage, with Slack calling Moot over HTTP."""

from adapters.slack.over_http import HttpAdapter
from tests.contract.slack_stage import SlackStage
from tests.standins.slack.server import SIGNING_SECRET
from tests.standins.slack.workspace import BOT_TOKEN


class SlackHttpStage(SlackStage):
    async def attach(self):
        self.adapter = self.new_adapter()
        await self.adapter.start()
        self.slack.moot_url = f"http://127.0.0.1:{self.adapter.port}"

    async def detach(self):
        await self.adapter.close()
        self.slack.moot_url = None

    def new_adapter(self):
        return HttpAdapter(self.context, bot_token=BOT_TOKEN, **self.http())

    def http(self):
        where = {"address": ("127.0.0.1", 0), "api_url": self.slack.api_url}
        return {"signing_secret": SIGNING_SECRET, "paced": False, **where}
