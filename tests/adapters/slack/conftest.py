import pytest

from adapters.slack.api import Api, new_session
from adapters.slack.chat import SlackChat
from adapters.slack.directory import Directory
from tests.contract.slack_stage import SlackStage
from tests.standins.slack.workspace import BOT_TOKEN


@pytest.fixture
async def stage(sqlite_url):
    async with SlackStage(sqlite_url) as made:
        yield made


@pytest.fixture
async def api(slack):
    async with new_session() as session:
        yield Api(BOT_TOKEN, slack.api_url, session)


@pytest.fixture
def directory(slack, api):
    return Directory(api, slack.clock, slack.auth_test({}))


@pytest.fixture
def chat(api, directory):
    return SlackChat(api, directory)
