"""A private channel's record stays there, through each real adapter."""

import discord

from tests.contract.discord_stage import DiscordStage
from tests.contract.scenes import all_text, saying

QUESTION = "Move the job queue to Postgres?"
SECRET = "Leeds"
LOOKUPS = (
    "search job queue",
    f"search {SECRET} office",
    "record list",
    "record export --format csv",
    "record stats",
    "record show DR-001 --details",
    "record show DR-002 --details",
    "record review DR-002",
    "record export DR-002",
    "record link DR-001 DR-002",
    "record supersede DR-001 DR-002",
    "report D-2",
)


def private_channel(stage, name):
    """The keywords that send a command to a new channel, which holds only `name` and Moot."""
    if not isinstance(stage, DiscordStage):
        stage.slack.add_channel("CBOARD", [name, "moot"], is_private=True)
        return {"channel": "CBOARD"}
    see, hide = (discord.PermissionOverwrite(view_channel=may) for may in (True, False))
    rules = {stage.server.default_role: hide, stage.members[name]: see, stage.server.me: see}
    return {"where": stage.server.create_text_channel("board", overwrites=rules)}


async def debate(stage, **place):
    line = f'start "{QUESTION}" --option Postgres --option Redis --depth quick --pause 0'
    assert "Opened D-" in (await stage.command("ana", line, **place)).text


async def seen_by_outsiders(stage):
    """In the public channel that is everybody: the private one's member and the admin too."""
    seen = [await stage.command(name, line) for name in ("ana", "ben", "adm") for line in LOOKUPS[:-2]]
    seen += [await stage.command("ana", line) for line in LOOKUPS[-2:]]
    seen += [await stage.say("ben", line, in_dm=True) for line in LOOKUPS]
    return [reply.text for reply in seen]


async def test_a_private_channels_record_changes_nothing_that_is_shown_or_prompted_elsewhere(stage):
    board = private_channel(stage, "ana")
    await debate(stage)
    await stage.command("ana", "decide D-1 accept")
    before = await seen_by_outsiders(stage)

    await debate(stage, **board)
    await stage.command("ana", f'decide D-2 Redis --reason "The {SECRET} office closes."', **board)
    await stage.command("ana", "record link DR-001 DR-002", **board)
    await stage.command("ana", "record review DR-002 failed", **board)
    refused = await stage.command("ana", "record supersede DR-001 DR-002", **board)
    assert "would learn that it exists" in refused.text
    for line in ("search job queue", "record list", "record show DR-001 --details"):
        assert "DR-002" in (await stage.command("ana", line, **board)).text
        assert "DR-002" in (await stage.say("ana", line, in_dm=True)).text
    assert "2 decisions" in (await stage.command("ana", "record stats", **board)).text
    assert await seen_by_outsiders(stage) == before

    stage.model.calls.clear()
    await stage.command("ana", f'start "{QUESTION}" --depth quick')
    assert "DR-001" in saying(stage.channel(), "You decided this before").text
    assert "no record" in (await stage.command("ana", "evidence D-3 DR-002")).text
    assert "own channel" in (await stage.say("ana", "evidence D-3 DR-002", in_dm=True)).text
    await stage.command("ana", "next D-3")
    assert saying(stage.thread(), "Ruling:")
    prompts = all_text(stage.model.calls)
    assert "DR-001" in prompts
    for text in (prompts, all_text(stage.channel() + stage.thread())):
        assert SECRET not in text
        assert "DR-002" not in text

    await debate(stage, **board)
    assert SECRET in all_text(stage.model.calls)
