import pytest

from tests.installation import Clock
from tests.standins.slack.server import SlackServer


@pytest.fixture
async def slack():
    """Slack with no Moot connected: ana and Moot, in one channel."""
    async with SlackServer(Clock()) as server:
        server.add_user("ana")
        server.add_channel("C1", ["ana", "moot"])
        yield server
