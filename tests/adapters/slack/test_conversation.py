"""A link to a Slack message as evidence, and who may bring which thread to whom."""

import pytest
from sqlmodel import select

from adapters.slack import conversation, directory
from storage.tables.workspaces import DocumentRow
from tests.contract.scenes import all_text
from tests.contract.slack_stage import GENERAL, UNINVITED
from tests.standins.slack import reading
from tests.standins.slack.workspace import BOT

START = 'start "Postgres or Redis?" --pause manual'
SAID = "ben: Redis lost 312 jobs.\n\ncy: It was 313."
NOT_FOUND = "is not a thread that everybody in this debate can read"


def thread_in(stage, channel, people=("ana", "ben", "cy", "moot"), **flags):
    """The link of a reply in a new thread."""
    if channel not in stage.slack.channels:
        stage.slack.add_channel(channel, people, **flags)
    root = stage.slack.write("UBEN", channel, text="Redis lost 312 jobs.")["ts"]
    stage.slack.write(BOT, channel, root, text="Noted.")
    reply = stage.slack.write("UCY", channel, root, text="It was 313.")["ts"]
    return f"https://acme.slack.com/archives/{channel}/p{reply.replace('.', '')}"


async def stored(stage):
    return await stage.context.database.read(lambda session: session.exec(select(DocumentRow.text)).all())


async def test_a_link_to_a_reply_adds_its_whole_thread(stage):
    link = thread_in(stage, "COPS")
    await stage.command("ana", START)
    await stage.write("ana", f"<@{BOT}> evidence <{link}?thread_ts=1.2&amp;cid=COPS>", GENERAL)
    assert await stored(stage) == [SAID]
    assert "Conversation of 20" in all_text(stage.channel())


async def test_a_private_channels_debate_takes_its_own_threads_and_says_where_one_is_cut(stage, monkeypatch):
    monkeypatch.setattr(conversation, "_MOST_MESSAGES", 2)
    link = thread_in(stage, "CLEGAL", is_private=True)
    await stage.command("ana", f"{START} --evidence {link}", channel="CLEGAL")
    assert await stored(stage) == ["ben: Redis lost 312 jobs."]
    assert "after its first 2 messages" in reading.words(stage.slack.messages[-1]["blocks"])


async def test_what_is_forbidden_reads_like_what_does_not_exist(stage):
    links = [
        thread_in(stage, "CLEGAL", is_private=True),
        thread_in(stage, "CPARTNER", is_ext_shared=True),
        thread_in(stage, UNINVITED),
        "https://acme.slack.com/archives/DUANA/p1700000000000001",
        "https://other.slack.com/archives/CNOWHERE/p1700000000000001",
        f"https://acme.slack.com/archives/{GENERAL}/p1700000000000001",
    ]
    await stage.command("ana", START)
    (answer,) = {(await stage.command("ana", f"evidence {link}")).text.replace(link, "") for link in links}
    assert NOT_FOUND in answer
    assert await stored(stage) == []


@pytest.mark.parametrize("asked_singly", [0, 50])
async def test_a_guest_in_the_debates_channel_must_be_in_the_threads_too(stage, monkeypatch, asked_singly):
    monkeypatch.setattr(directory, "_MOST_ASKED_SINGLY", asked_singly)
    stage.slack.add_user("gus", is_restricted=True)
    stage.slack.members[GENERAL].add("UGUS")
    closed, joined = thread_in(stage, "COPS"), thread_in(stage, "CHELP", ("ben", "gus", "moot"))
    await stage.command("ana", START)
    assert NOT_FOUND in (await stage.command("ana", f"evidence {closed}")).text
    assert NOT_FOUND in (await stage.command("gus", f"evidence {closed}")).text
    assert await stored(stage) == []
    await stage.command("ana", f"evidence {joined}")
    assert await stored(stage) == [SAID]


async def test_a_shared_channel_gets_no_other_channels_thread_even_by_way_of_another(stage):
    link = thread_in(stage, GENERAL)
    stage.slack.add_channel("CPARTNER", ["ana", "moot"], is_ext_shared=True)
    await stage.command("ana", START, channel="CPARTNER")
    assert NOT_FOUND in (await stage.command("ana", f"evidence D-1 {link}", channel="CPARTNER")).text
    await stage.say("ana", f"evidence D-1 {link}", in_dm=True)
    assert await stored(stage) == []


async def test_a_sealed_debate_takes_only_public_threads_that_all_its_members_can_read(stage):
    stage.slack.add_user("gus", is_restricted=True)
    stage.slack.members[GENERAL].add("UGUS")
    private, public = thread_in(stage, "CLEGAL", is_private=True), thread_in(stage, "COPS")
    await stage.command("ana", f"{START} --sealed --evidence {private}", channel="CLEGAL")
    await stage.command("ana", f'start "Tabs or spaces?" --sealed --pro <@UGUS> --evidence {public}')
    await stage.say("ana", f"evidence D-2 {public}", in_dm=True)
    assert all_text(stage.dms("ana")).count(NOT_FOUND) >= 3
    assert await stored(stage) == []
    await stage.say("ana", f"evidence D-1 {public}", in_dm=True)
    assert await stored(stage) == [SAID]


async def test_other_chat_links_are_refused_with_the_way_out(stage):
    await stage.command("ana", START)
    for link, words in (
        (f"https://acme.slack.com/archives/{GENERAL}", "Copy the link of one message"),
        ("https://discord.com/channels/1/2/3", "Paste its text"),
    ):
        assert words in (await stage.command("ana", f"evidence {link}")).text
