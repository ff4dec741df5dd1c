"""Who can read what, and where Moot can post."""

import discord
import pytest
from simcord.backend import serializers
from simcord.backend.models import Overwrite
from simcord.builders import ChannelHandle

from adapters.discord.people import workspace_of
from storage.vocabulary import Platform
from tests.contract.scenes import all_text, saying, start

SECRET = 'start "Close the Leeds office?" --pause manual'
SEE, HIDE = discord.PermissionOverwrite(view_channel=True), discord.PermissionOverwrite(view_channel=False)


def private_thread(stage, *names, with_moot=True):
    thread = stage.backend.create_thread(stage.general.id, "quiet", stage.users[names[0]].id, type=12)
    for person in [stage.users[name].id for name in names[1:]] + [stage.backend.bot_user.id] * with_moot:
        stage.backend.add_thread_member(thread.id, person)
    return ChannelHandle(stage.env, stage.server, thread)


async def test_a_private_channels_debate_is_seen_only_by_those_who_can_view_it(stage):
    rules = {stage.server.default_role: HIDE, stage.members["ana"]: SEE, stage.server.me: SEE}
    await stage.command("ana", SECRET, where=stage.server.create_text_channel("board", overwrites=rules))
    assert "Leeds" in (await stage.command("ana", "status D-1", where="dm")).text
    assert "no D-1" in (await stage.command("ana", "status D-1")).text
    assert "no D-1" in (await stage.command("ben", "status D-1", where="dm")).text


async def test_a_public_channels_debate_is_hidden_from_somebody_shut_out_of_it(stage):
    party = stage.server.create_text_channel("party", overwrites={stage.members["ben"]: HIDE})
    await stage.command("ana", SECRET, where=party)
    assert "Leeds" in (await stage.command("cy", "status D-1")).text
    assert "no D-1" in (await stage.command("ben", "status D-1")).text


async def test_a_private_threads_debate_cannot_be_read_through_its_parent(stage):
    thread = private_thread(stage, "ana", "ben")
    await stage.command("ana", SECRET, where=thread)
    assert saying(stage.posts(thread), "Leeds")
    assert not stage.channel()
    assert "Leeds" in (await stage.command("ben", "status", where=thread)).text
    assert "Leeds" in (await stage.command("ben", "status D-1", where="dm")).text
    for line in ("status D-1", "list", "search office"):
        for name, where in (("cy", None), ("cy", "dm"), ("ben", None)):
            assert "Leeds" not in (await stage.command(name, line, where=where)).text


async def test_a_private_thread_without_moot_says_how_to_add_it(stage):
    thread = private_thread(stage, "ana", with_moot=False)
    assert "Mention it here" in (await stage.command("ana", SECRET, where=thread)).text


@pytest.mark.parametrize(
    ("permission", "name"),
    [
        ("view_channel", "View Channels"),
        ("create_public_threads", "Create Public Threads"),
        ("send_messages_in_threads", "Send Messages in Threads"),
        ("read_message_history", "Read Message History"),
    ],
)
async def test_the_missing_permission_is_named(stage, permission, name):
    denied = {stage.server.me: discord.PermissionOverwrite(**{permission: False})}
    channel = stage.server.create_text_channel("strict", overwrites=denied)
    assert f"Moot lacks {name} here" in (await stage.command("ana", SECRET, where=channel)).text


async def test_admins_are_the_owner_and_the_managers_that_moot_has_met(stage):
    managers = stage.server.create_role("managers", permissions=discord.Permissions(manage_guild=True))
    stage.users["dee"] = stage.env.create_user("dee")
    stage.members["dee"] = stage.server.add_member(stage.users["dee"], roles=[managers])
    chat, home = stage.context.chats[Platform.DISCORD], workspace_of(stage.server.id)
    for name in ("ben", "dee"):
        await stage.command(name, "help")
    assert [admin.name for admin in await chat.admins(home)] == ["adm", "dee"]
    stage.server.remove_member(stage.users["dee"])
    assert [admin.name for admin in await chat.admins(home)] == ["adm"]


async def test_a_bot_a_stranger_or_an_impossible_id_is_no_actor(stage):
    chat, home = stage.context.chats[Platform.DISCORD], workspace_of(stage.server.id)
    for person in (stage.backend.bot_user.id, stage.env.create_user("stranger").id, "ana", "9" * 30):
        assert await chat.actor(home, str(person)) is None


async def test_a_dm_that_could_be_about_two_servers_does_nothing_and_says_so(stage):
    other = stage.env.create_guild("Globex")
    ben, lobby = other.add_member(stage.users["ben"]), other.create_text_channel("lobby")
    await stage.settle()
    assert "Acme or Globex" in (await stage.say("ben", "list", in_dm=True)).text

    await start(stage, f"--pro {stage.mention('ben')} --pause 0")
    assert "Postgres or Redis?" in (await stage.say("ben", "status", in_dm=True)).text

    await stage.answered(await ben.slash(lobby, "debate start", question="Tabs or spaces?"))
    assert "nothing was done" in (await stage.say("ben", "argue My case.", in_dm=True)).text
    assert "My case." not in all_text(stage.posts(stage.general.threads[0]))

    await ben.slash(lobby, "debate end", topic="D-1", abandon=True, reason="Moot point.")
    assert "This is about Acme." in (await stage.say("ben", "status", in_dm=True)).text


async def shut_moot_out(stage, channel):
    """Deny Moot the channel. Discord then sends it with no name, and as if nobody could view it."""
    stored = stage.backend.get_channel(channel.id)
    denied = discord.Permissions(view_channel=True).value
    stored.overwrites.append(Overwrite(stage.backend.bot_user.id, 1, deny=denied))
    nobody = {"id": str(stage.server.id), "type": 0, "allow": "0", "deny": str(denied)}
    hidden = {"name": "___hidden___", "topic": None, "flags": 1 << 17, "permission_overwrites": [nobody]}
    await stage.discord.emit("CHANNEL_UPDATE", serializers.channel_payload(stage.backend, stored) | hidden)


async def test_a_channel_hidden_from_moot_keeps_its_debates_for_those_who_ask_in_it(stage):
    await stage.command("ana", SECRET)
    await shut_moot_out(stage, stage.general)
    assert "Leeds" in (await stage.command("ben", "status D-1")).text
    assert "Moot lacks View Channels here" in (await stage.command("ana", SECRET)).text
    assert "no D-1" in (await stage.command("ben", "status D-1", invited=False)).text
    in_dm = (await stage.command("ana", "status D-1", where="dm")).text
    assert "no D-1" in in_dm
    assert "Moot cannot view some channels" in in_dm


async def test_a_sealed_debate_runs_from_a_channel_hidden_from_moot(stage):
    await shut_moot_out(stage, stage.general)
    await stage.command("ana", f"{SECRET} --sealed --pro {stage.mention('ben')}")
    assert "Leeds" in all_text(stage.dms("ben"))
