import pytest

from adapters.slack.directory import FRESH_FOR
from bot.rules.identity import Workspace
from storage.vocabulary import Platform
from tests.contract.scenes import FILES


async def test_only_a_channel_known_to_be_open_to_the_workspace_alone_is_public(slack, directory):
    slack.add_channel("CPRIVATE", ["ana", "moot"], is_private=True)
    slack.add_channel("CSHARED", ["ana", "moot"], is_ext_shared=True)
    slack.add_channel("CPENDING", ["moot"], is_pending_ext_shared=True)
    slack.add_channel("COPEN", ["moot"])
    slack.add_channel("CUNKNOWN", [])
    actor = await directory.actor("UANA")
    assert actor.public == {"C1", "COPEN"}
    assert actor.member_of == {"C1", "CPRIVATE", "CSHARED"}
    assert (actor.identity.name, actor.confined) == ("ana", False)
    assert (await directory.actor("UANA", "CSHARED")).confined


@pytest.mark.parametrize("flags", [{"is_restricted": True}, {"is_ultra_restricted": True}, {"team_id": "T2"}])
async def test_guests_and_outsiders_are_confined_and_never_admins(slack, directory, flags):
    slack.add_user("gus", is_admin=True, **flags)
    actor = await directory.actor("UGUS", "C1")
    assert (actor.confined, actor.admin, actor.readable) == (True, False, {"C1"})


async def test_somebody_whom_slack_does_not_describe_is_confined(directory):
    assert (await directory.actor("UNOBODY", "C1")).confined


async def test_a_member_through_an_enterprise_grid_is_a_full_member(slack, directory):
    slack.add_user("eva", team_id="T2", enterprise_user={"teams": ["T2", "T1"]})
    assert not (await directory.actor("UEVA", "C1")).confined


async def test_the_obstacle_names_the_way_out_and_goes_as_soon_as_moot_is_invited(slack, directory):
    slack.add_channel("CHIDDEN", ["ana"], is_private=True)
    slack.add_channel("COLD", ["ana", "moot"], is_archived=True)
    assert "/invite @Moot" in (await directory.actor("UANA", "CHIDDEN")).obstacle
    assert "archived" in (await directory.actor("UANA", "COLD")).obstacle
    slack.members["CHIDDEN"].add("UMOOT")
    assert not (await directory.actor("UANA", "CHIDDEN")).obstacle


async def test_bots_the_departed_and_other_workspaces_have_no_actor(slack, chat, directory):
    slack.add_user("bot", is_bot=True)
    slack.add_user("old", deleted=True)
    for person in ("UBOT", "UOLD", "UNOBODY"):
        assert await chat.actor(directory.workspace, person) is None
    assert await chat.actor(Workspace(Platform.SLACK, "T2"), "UANA") is None


async def test_admins_are_found_on_every_page(slack, chat, directory):
    for number in range(7):
        slack.add_user(f"p{number}", is_admin=number in (0, 5), is_owner=number == 6, deleted=number == 5)
    assert [admin.name for admin in await chat.admins(directory.workspace)] == ["p0", "p6"]


async def test_a_change_without_an_event_is_seen_within_half_a_minute(slack, directory):
    await directory.actor("UANA")
    asked = len(slack.calls)
    slack.channels["C1"]["is_private"] = True
    await directory.actor("UANA")
    assert len(slack.calls) == asked
    slack.clock.time += FRESH_FOR
    assert not (await directory.actor("UANA")).public
    assert FRESH_FOR.total_seconds() <= 30


async def private_debate(stage):
    stage.slack.add_channel("CSECRET", ["ana", "ben", "moot"], is_private=True)
    await stage.event("member_joined_channel", user="UMOOT", channel="CSECRET")
    await stage.command("ana", 'start "Postgres or Redis?"', channel="CSECRET", files=FILES)


async def remove_ben(stage):
    stage.slack.members["CSECRET"].remove("UBEN")
    await stage.event("member_left_channel", user="UBEN", channel="CSECRET")


async def test_leaving_a_private_channel_ends_access_at_once(stage):
    await private_debate(stage)
    assert "Postgres" in (await stage.say("ben", "status D-1", in_dm=True)).text
    assert "Postgres" not in (await stage.command("ben", "status D-1")).text
    await remove_ben(stage)
    assert "Postgres" not in (await stage.say("ben", "status D-1", in_dm=True)).text


async def test_a_form_left_open_does_not_outlast_membership(stage):
    await private_debate(stage)
    form = await stage.press("ben", stage.channel("CSECRET")[0], "Add evidence")
    await remove_ben(stage)
    await stage.submit("ben", form, {}, files={"late.md": b"Added from outside."})
    assert "late.md" not in stage.channel("CSECRET")[0].text


async def test_becoming_a_guest_or_sharing_a_channel_ends_workspace_wide_reading_at_once(stage):
    await stage.command("ana", 'start "Postgres or Redis?"')
    for name in ("gus", "hal"):
        stage.slack.add_user(name)
        assert "Postgres" in (await stage.say(name, "status D-1", in_dm=True)).text
    stage.slack.users["UGUS"]["is_restricted"] = True
    await stage.event("user_change", user=stage.slack.users["UGUS"])
    assert "Postgres" not in (await stage.say("gus", "status D-1", in_dm=True)).text
    stage.slack.channels["CGENERAL"]["is_ext_shared"] = True
    await stage.event("channel_shared", channel="CGENERAL")
    assert "Postgres" not in (await stage.say("hal", "status D-1", in_dm=True)).text
