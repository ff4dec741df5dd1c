"""Threads, resending, errors and reading reactions back."""

import discord
import pytest
from simcord.builders import ChannelHandle

from adapters.discord.people import workspace_of
from bot.cards.blocks import Card, File, Mention, text
from bot.ports.chat import ChatError, Place
from bot.rules.identity import Identity
from storage.vocabulary import Platform
from tests.contract.scenes import saying, start

CARD = Card("Hello", (text("Hello"),))


@pytest.fixture
def chat(stage):
    return stage.context.chats[Platform.DISCORD]


@pytest.fixture
def place(stage):
    return Place(workspace_of(stage.server.id), str(stage.general.id))


async def in_new_thread(stage, chat, place):
    thread = await chat.open_thread(place, await chat.send(place, CARD, "root"), "Title")
    inside = Place(place.workspace, place.channel, thread.id)
    return inside, await chat.send(inside, CARD, "first"), stage.backend.channels[int(thread.id)]


async def test_a_key_is_sent_once_and_can_be_found(stage, chat, place):
    posted = await chat.send(place, CARD, "key")
    assert await chat.send(place, CARD, "key") == posted
    await chat.send(place, CARD, "another")
    assert await chat.find(place, "key") == posted
    assert await chat.find(place, "unsent") is None
    assert [seen.text for seen in stage.channel()] == ["Hello", "Hello"]


async def test_a_thread_that_failed_to_open_is_opened_under_the_same_message(stage):
    stage.env.inject_error("POST", "/channels/*/messages/*/threads", times=2)
    await start(stage, "--depth quick --pause 0")
    stage.discord.nonces.clear()
    for _ in range(2):
        await stage.advance(minutes=10)
    assert len(stage.channel()) == 1
    assert saying(stage.thread(), "Ruling:")


async def test_opening_a_thread_twice_gives_one_with_a_name_that_fits(stage, chat, place):
    root = await chat.send(place, CARD, "root")
    assert await chat.open_thread(place, root, "🟢" * 80) == await chat.open_thread(place, root, "again")
    assert [thread.name for thread in stage.general.threads] == ["🟢" * 49 + "…"]


@pytest.mark.parametrize("forum", [False, True])
async def test_a_debate_started_in_a_thread_or_forum_post_stays_in_it(stage, forum):
    parent = stage.server.create_forum_channel("ideas") if forum else stage.general
    made = stage.backend.create_thread(parent.id, "Queues", stage.users["ben"].id)
    thread = ChannelHandle(stage.env, stage.server, made)
    await stage.command("ana", 'start "Postgres or Redis?" --depth quick --pause 0', where=thread)
    assert len(parent.threads) == 1
    assert not stage.posts(parent)
    assert saying(stage.posts(thread), "Ruling:").reactions == ["👍", "👎", "🤷"]


async def test_an_archived_thread_is_reopened_for_an_edit_or_a_reaction(stage, chat, place):
    inside, posted, thread = await in_new_thread(stage, chat, place)
    thread.thread_metadata.archived = True
    await chat.edit(inside, posted, Card("", (text("Changed"),)))
    thread.thread_metadata.archived = True
    await chat.react(inside, posted, ["👍"])
    assert [(seen.text, seen.reactions) for seen in stage.thread()] == [("Changed", ["👍"])]


async def test_a_locked_or_deleted_thread_is_a_permanent_error(stage, chat, place):
    inside, posted, thread = await in_new_thread(stage, chat, place)
    thread.thread_metadata.archived = thread.thread_metadata.locked = True
    for attempt in (chat.send(inside, CARD, "second"), chat.edit(inside, posted, CARD)):
        with pytest.raises(ChatError, match="locked") as locked:
            await attempt
        assert locked.value.permanent
    stage.backend.delete_channel(thread.id)
    with pytest.raises(ChatError, match="deleted") as deleted:
        await chat.send(inside, CARD, "third")
    assert deleted.value.permanent


@pytest.mark.parametrize(
    ("status", "code", "permanent", "waits"),
    [(403, 50007, True, False), (403, 50278, True, False), (400, 40003, False, True), (503, 0, False, False)],
)
async def test_only_a_dm_that_may_yet_arrive_is_worth_retrying(
    stage, chat, place, status, code, permanent, waits
):
    stage.env.inject_error("POST", "/channels/*/messages", status=status, code=code)
    with pytest.raises(ChatError) as error:
        await chat.send(Place(place.workspace, person=str(stage.users["ben"].id)), CARD, "key")
    assert (error.value.permanent, bool(error.value.retry_after)) == (permanent, waits)


async def test_a_post_and_its_edit_ping_only_those_addressed(stage, chat, place):
    ana, ben, cy = (Identity(key=str(stage.users[name].id)) for name in ("ana", "ben", "cy"))
    posted = await chat.send(place, Card("", (text(Mention(ana, ping=True), Mention(ben)),)), "key")
    await chat.edit(place, posted, Card("", (text(Mention(ben), Mention(cy), "@everyone"),)))
    assert stage.pinged() == {"ana"}


async def test_files_are_attached_and_replaced_by_an_edit(stage, chat, place):
    files = (File("the map.png", b"picture", "A map"), File("record.md", b"# Record", ""))
    posted = await chat.send(place, Card("", files), "key")
    message = stage.backend.get_message(stage.general.id, int(posted.message))
    assert [file["filename"] for file in message.attachments] == ["the_map.png", "record.md"]
    await chat.edit(place, posted, Card("", files[1:]))
    assert [file["filename"] for file in message.attachments] == ["record.md"]


async def test_reactions_are_read_past_one_page_with_super_reactions_and_without_bots(stage, chat, place):
    posted = await chat.send(place, CARD, "key")
    await chat.react(place, posted, ["👍"])
    crowd = [stage.env.create_user(f"p{number}").id for number in range(130)]
    message = stage.backend.get_message(stage.general.id, int(posted.message))
    message.reaction_for("👍").user_ids += [*crowd, stage.env.create_user("robot", bot=True).id]
    stage.discord.bursts[message.id, "👍"] = set(crowd[:3])
    found = await chat.reactions(place, posted)
    assert sorted(int(reaction.person) for reaction in found) == crowd
    assert {int(reaction.person) for reaction in found if reaction.mark != "👍"} == set(crowd[:3])


async def test_a_list_of_voters_goes_on_after_a_rate_limit_and_misses_nobody_as_it_grows(
    stage, chat, place, monkeypatch
):
    posted = await chat.send(place, CARD, "key")
    await chat.react(place, posted, ["👍"])
    crowd = [stage.env.create_user(f"p{number}").id for number in range(120)]
    voters = stage.backend.get_message(stage.general.id, int(posted.message)).reaction_for("👍").user_ids
    voters += crowd[:100] + crowd[110:]
    http, cursors = stage.adapter.client.http, []
    fetch = http.get_reaction_users

    async def limited(*arguments, after, **more):
        cursors.append(after)
        if len(cursors) == 2:
            voters.extend(crowd[100:110])
            raise discord.RateLimited(0.001)
        return await fetch(*arguments, after=after, **more)

    monkeypatch.setattr(http, "get_reaction_users", limited)
    assert sorted(int(reaction.person) for reaction in await chat.reactions(place, posted)) == crowd
    assert cursors.count(None) == 1
