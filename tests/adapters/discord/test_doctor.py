import discord
import pytest
from simcord.backend.models import Overwrite

from adapters.discord.doctor import check
from adapters.discord.permissions import NEEDED
from tests.standins.discord_server import DiscordServer


@pytest.fixture
async def server():
    async with DiscordServer() as made:
        yield made


def add_server(server, *, without=(), shut=None):
    """It has one channel, in which the permission `shut` is denied."""
    guild = server.backend.create_guild("Acme")
    for role in guild.roles.values():
        role.permissions = discord.Permissions(**{name: name not in without for name in NEEDED}).value
    denied = [Overwrite(guild.id, 0, deny=discord.Permissions(**{shut: True}).value)] if shut else []
    server.backend.create_channel(guild.id, "general", overwrites=denied)
    return guild


async def faults(token):
    return [(finding.fact, finding.remedy) for finding in await check(token) if finding.remedy]


async def test_a_wrong_token_is_named_and_not_repeated(server):
    [(fact, remedy)] = await faults("not-the-secret")
    assert "DISCORD_TOKEN" in fact
    assert "Reset Token" in remedy
    assert "not-the-secret" not in fact + remedy


async def test_a_bot_in_no_server_gets_its_invite_link(server):
    [(fact, remedy)] = await faults(server.token)
    assert "not in any server" in fact
    assert f"client_id={server.backend.application_id}" in remedy


async def test_each_missing_permission_is_named(server):
    add_server(server, without=("add_reactions", "create_public_threads"))
    assert [fact for fact, _ in await faults(server.token)] == [
        "In Acme, Moot lacks Create Public Threads.",
        "In Acme, Moot lacks Add Reactions.",
    ]


async def test_a_channel_that_denies_a_permission_is_a_fault_only_if_no_other_will_do(server):
    guild = add_server(server, shut="send_messages_in_threads")
    [(fact, remedy)] = await faults(server.token)
    assert fact == "In Acme, Moot lacks Send Messages in Threads in #general."
    assert "Edit Channel" in remedy
    server.backend.create_channel(guild.id, "debates")
    assert await faults(server.token) == []
    assert "In Acme, Moot can hold debates in 1 channel." in [
        found.fact for found in await check(server.token)
    ]


async def test_an_unreachable_discord_is_not_blamed_on_the_token(server):
    await server.site.close()
    [(_, remedy)] = await faults(server.token)
    assert "cannot be reached" in remedy
