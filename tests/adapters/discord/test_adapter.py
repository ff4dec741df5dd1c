"""Typed messages, live reactions, and connecting."""

import asyncio
from urllib.parse import parse_qs, urlsplit

import discord
import pytest
from simcord.backend import serializers

from adapters.discord.adapter import DiscordAdapter
from bot.ports.chat import ChatError
from tests.contract.scenes import all_text, saying, start
from tests.standins.discord_server import DiscordServer


async def test_moot_asks_for_no_privileged_intent_and_seven_permissions(stage):
    intents = stage.adapter.client.intents
    assert not any((intents.members, intents.presences, intents.message_content))
    asked = discord.Permissions(int(parse_qs(urlsplit(stage.adapter.invite_link).query)["permissions"][0]))
    assert sum(held for _, held in asked) == 7
    assert not asked.value & discord.Permissions.elevated().value


async def test_a_file_in_a_dm_becomes_evidence_once_even_if_the_event_repeats(stage):
    await start(stage, "")
    await stage.say("ana", "evidence", in_dm=True, files={"costs.txt": b"Redis costs more."})
    assert "costs.txt" in stage.channel()[0].text
    await stage.say("ana", "post Said once.", in_dm=True)
    event = next(e for e in stage.discord.events if e[1].get("content") == "post Said once.")
    await stage.discord.emit(*event)
    await stage.settle()
    assert all_text(stage.thread()).count("Said once.") == 1


async def test_a_mention_with_closed_dms_gets_a_public_answer_that_gives_nothing_away(stage):
    await start(stage, "--sealed", question="Close the Leeds office?")
    stage.close_dms("ana")
    await stage.say("ana", "status D-1", in_dm=False)
    [answer] = stage.channel()
    assert "could not DM you" in answer.text
    assert "Leeds" not in answer.text
    assert not stage.pinged()


async def test_talk_that_is_not_addressed_to_moot_gets_no_answer(stage):
    await start(stage, "")
    root = stage.general.history()[0]
    await stage.members["ben"].send(stage.general, "status", reply_to=root)
    robot = stage.server.add_member(stage.env.create_user("robot", bot=True))
    await robot.send(stage.general, f"<@{stage.backend.bot_user.id}> post Beep.")
    await stage.settle()
    assert not stage.dms("ben")
    assert "Beep." not in all_text(stage.thread())


async def test_a_super_reaction_votes_and_outlasts_the_plain_one_but_a_bot_does_not_vote(stage):
    await start(stage, "--depth quick --pause 0")
    ruling = saying(stage.thread(), "Ruling:")
    await stage.react("ben", ruling, "👍")
    name, event = next(e for e in reversed(stage.discord.events) if e[0] == "MESSAGE_REACTION_ADD")
    await stage.discord.emit(name, event | {"burst": True, "type": 1})
    await stage.react("ben", ruling, "👍", added=False)
    stage.members["robot"] = stage.server.add_member(stage.env.create_user("robot", bot=True))
    await stage.react("robot", ruling, "👎")
    assert "accept 1 · 👎 reject 0" in saying(stage.thread(), "Ruling:").text


async def test_a_resumed_connection_counts_the_reactions_that_it_missed(stage):
    await start(stage, "--depth quick --pause 0")
    [ballot] = saying(stage.thread(), "Ruling:").handle
    stored = stage.backend.get_message(ballot.channel_id, ballot.id)
    stored.reaction_for("👍").user_ids.append(stage.users["cy"].id)
    await stage.discord.emit("RESUMED", {"__shard_id__": 0})
    await stage.settle()
    assert "accept 1" in saying(stage.thread(), "Ruling:").text


@pytest.mark.parametrize("token", ["wrong", "two\nlines"])
async def test_a_wrong_token_is_named_with_the_way_out(world, token):
    async with DiscordServer():
        adapter = DiscordAdapter(world.context, token=token)
        with pytest.raises(ChatError, match=r"DISCORD_TOKEN.*Reset Token"):
            await adapter.start()
        await adapter.close()


async def test_start_returns_once_ready_and_wait_raises_when_the_token_is_revoked(world):
    async with DiscordServer() as server:
        adapter = DiscordAdapter(world.context, token=server.token)
        adapter.client._connection.guild_ready_timeout = 0.01
        await adapter.start()
        assert adapter.client.is_ready()
        assert {name for name, _ in server.backend.commands[None]} == {"debate", "Debate this", "Record it"}
        await server.socket.close(code=4004)
        with pytest.raises(ChatError, match="4004"):
            await adapter.wait()
        await adapter.close()


async def mention_role(stage, content, *, bot):
    """Ben mentions the role that Discord made for `bot`. `content` is what Discord lets Moot read."""
    role = serializers.role_payload(stage.backend.get_guild(stage.server.id).everyone_role)
    role |= {"id": "77", "name": "Moot", "managed": True, "tags": {"bot_id": str(bot)}}
    await stage.discord.emit("GUILD_ROLE_CREATE", {"guild_id": str(stage.server.id), "role": role})
    await stage.members["ben"].send(stage.general, "Hello")
    event = next(data for name, data in reversed(stage.discord.events) if name == "MESSAGE_CREATE")
    client, data = stage.adapter.client, event | {"content": content, "mention_roles": ["77"]}
    channel = client.get_channel(stage.general.id)
    await stage.adapter.on_message(discord.Message(state=client._connection, channel=channel, data=data))
    return all_text(stage.dms("ben"))


@pytest.mark.parametrize(
    ("content", "answer"), [("<@&77> list", "No debate is open"), ("", "You mentioned Moot's role")]
)
async def test_a_mention_of_moots_role_is_answered_whether_or_not_its_text_arrives(stage, content, answer):
    assert answer in await mention_role(stage, content, bot=stage.backend.bot_user.id)


async def test_a_mention_of_another_bots_role_is_not_for_moot(stage):
    assert not await mention_role(stage, "", bot=1)


async def test_discord_is_reached_through_the_proxy(world, monkeypatch):
    asked = []

    async def refuse(reader, writer):
        asked.append((await reader.readline()).decode())
        writer.close()

    async with DiscordServer() as server, await asyncio.start_server(refuse, "127.0.0.1", 0) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        adapter = DiscordAdapter(world.context, token=server.token)
        with pytest.raises(ChatError, match="cannot be reached"):
            await adapter.start()
        await adapter.close()
    assert "/users/@me" in asked[0]


async def test_moot_asks_for_message_content_once_its_switch_is_on(stage):
    stage.discord.switch_message_content(on=True)
    await stage.restart()
    assert stage.adapter.client.intents.message_content
