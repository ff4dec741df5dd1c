"""The Slack stage, installed by OAuth beside a second workspace with the same ids inside it."""

from copy import copy, deepcopy

from aiohttp import ClientSession
from yarl import URL

from adapters.slack.oauth import OAuthAdapter
from tests.contract.slack_http_stage import SlackHttpStage
from tests.standins.slack.server import SlackServer
from tests.standins.slack.workspace import CLIENT

SECRET_KEY = "c3RhbmQ+aW4rc3RhbmQ/aW4vc3RhbmQtaW4rc3RhbmQ="  # With + and /, as openssl writes.


class SlackOauthStage(SlackHttpStage):
    """Unless a test asks for `next_door`, it ends by checking that the second workspace got nothing."""

    def __init__(self, url, **policy):
        super().__init__(url, **policy)
        self.secret_key, self.allowed, self._visited = SECRET_KEY, ["T1", "T2"], False
        self.other = SlackServer(self.clock, "T2")
        self.other.users = {key: user | {"team_id": "T2"} for key, user in deepcopy(self.slack.users).items()}
        self.other.channels, self.other.members = deepcopy((self.slack.channels, self.slack.members))
        self.slack.neighbours.append(self.other)

    async def __aenter__(self):
        await self.other.__aenter__()
        await super().__aenter__()
        for workspace in (self.other, self.slack):
            assert (await self.install(workspace))[0] == 200
        await self.settle()
        return self

    async def __aexit__(self, *_):
        await super().__aexit__()
        await self.other.__aexit__()
        assert self._visited or set(self.other.calls) <= {"oauth.v2.access", "auth.test"}

    def new_adapter(self):
        return OAuthAdapter(
            self.context, secret_key=self.secret_key, allowed=self.allowed, **CLIENT, **self.http()
        )

    def next_door(self):
        """The same running Moot, as the second workspace's people use it."""
        stage, self._visited = copy(self), True
        stage.slack, self.other.moot_url = self.other, self.slack.moot_url
        return stage

    async def install(self, workspace):
        return await self.finish_install(await self.begin_install(), workspace.approve())

    async def begin_install(self):
        """Return the state that Moot sends to Slack, and sets as a cookie."""
        url = f"{self.slack.moot_url}/slack/install"
        async with ClientSession() as browser, browser.get(url, allow_redirects=False) as answer:
            asked = URL(answer.headers["Location"]).query
            assert set(asked["scope"].split(",")) >= self.slack.scopes
            assert answer.cookies["slack-app-oauth-state"].value == asked["state"]
            return asked["state"]

    async def finish_install(self, state, code, *, cookie=True):
        url = f"{self.slack.moot_url}/slack/oauth_redirect?state={state}&code={code}"
        headers = {"Cookie": f"slack-app-oauth-state={state}"} if cookie else {}
        async with ClientSession() as browser, browser.get(url, headers=headers) as answer:
            return answer.status, await answer.text()
