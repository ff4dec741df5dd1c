import pytest

from tests.contract.discord_stage import DiscordStage


@pytest.fixture
async def stage(sqlite_url):
    async with DiscordStage(sqlite_url) as made:
        yield made
