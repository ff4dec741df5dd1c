"""discord.py's own connection, over a socket that breaks."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from discord.backoff import ExponentialBackoff

from adapters.discord.adapter import DiscordAdapter
from bot.ports.chat import ChatError
from tests.contract.scenes import saying, start
from tests.standins.discord_server import DiscordServer


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda _: 0.02)


async def no_pause(*_, **__):
    """discord.py waits five seconds before each shard but the first."""


@asynccontextmanager
async def adapter_for(context, server):
    adapter = DiscordAdapter(context, token=server.token)
    adapter.client._connection.guild_ready_timeout = 0.01
    adapter.client.before_identify_hook = no_pause
    try:
        async with asyncio.timeout(60):
            yield adapter
    finally:
        await adapter.close()


async def test_a_broken_connection_is_made_again_and_counts_the_votes_that_it_missed(stage, caplog):
    caplog.set_level("INFO", "adapters")
    await start(stage, "--depth quick --pause 0")
    [ballot] = saying(stage.thread(), "Ruling:").handle
    await stage.detach()
    async with DiscordServer(stage.backend) as server, adapter_for(stage.context, server) as adapter:
        caught_up, catch_up = asyncio.Queue(), adapter._entry.connected

        async def connected(platform):
            await catch_up(platform)
            caught_up.put_nowait(platform)

        adapter._entry.connected = connected
        await adapter.start()
        await caught_up.get()

        server.refusals = 1_000
        server.cut()
        while server.refusals > 998:
            await asyncio.sleep(0.01)
        assert not await adapter.is_connected()
        stored = stage.backend.get_message(ballot.channel_id, ballot.id)
        stored.reaction_for("👍").user_ids.append(stage.users["cy"].id)

        server.refusals = 0
        await caught_up.get()
        await stage.worker.idle()
        assert (await adapter.is_connected(), server.greetings) == (True, ["READY", "READY"])
        assert "accept 1" in saying(stage.thread(), "Ruling:").text
    assert [line.message for line in caplog.records if line.name == "adapters.discord.adapter"] == [
        "The connection to Discord has dropped.",
        "Connected to Discord again.",
    ]


async def test_a_gateway_that_refuses_the_first_connection_is_named_with_the_way_out(world, monkeypatch):
    monkeypatch.setattr("adapters.discord.adapter._READY_SECONDS", 0.1)
    async with DiscordServer() as server, adapter_for(world.context, server) as adapter:
        server.refusals = 1_000
        with pytest.raises(ChatError, match="WebSockets"):
            await adapter.start()


@pytest.mark.parametrize(("resumable", "greeting"), [(True, "RESUMED"), (False, "READY")])
async def test_it_opens_the_shards_that_discord_asks_for_and_mends_a_broken_one(world, resumable, greeting):
    async with DiscordServer() as server, adapter_for(world.context, server) as adapter:
        server.shards, server.resumable = 3, resumable
        await adapter.start()
        assert sorted(server.identified) == [(0, 3), (1, 3), (2, 3)]
        server.cut()
        await adapter.client.wait_for("shard_disconnect")
        await adapter.client.wait_for("shard_resumed" if resumable else "shard_ready")
        await asyncio.sleep(0)
        assert (await adapter.is_connected(), server.greetings[3:]) == (True, [greeting])


async def test_it_is_connected_only_while_every_shard_is(world):
    async with DiscordServer() as server, adapter_for(world.context, server) as adapter:
        server.shards = 2
        await adapter.start()
        for shard in (0, 1):
            await adapter.on_shard_disconnect(shard)
        await adapter.on_shard_resumed(0)
        assert not await adapter.is_connected()
        await adapter.on_shard_resumed(1)
        assert await adapter.is_connected()
