"""In chat, a question about the past goes to the decision log first."""

import pytest

from bot.commands.button_ids import encode
from bot.commands.catalog.sharing import ShareRecord
from bot.rules.records.past_questions import is_about_the_past
from bot.runtime.chat import Via
from tests.bot.operations.records.log import decide
from tests.bot.runtime.test_offers import press, say
from tests.standins.chat import buttons, words

DATADOG = "record add Use Datadog --reason It pages whoever is on call"
WHY = "why did we pick Datadog?"


@pytest.mark.parametrize(
    ("line", "past"),
    [
        (WHY, True),
        ("Why aren’t we on Kubernetes", True),
        ("did we decide on a CDN?", True),
        ("Hey, what did we agree about Fridays?", True),
        ("Which queue did we go with?", True),
        ("Who picked Datadog?", True),
        ("Have we ever considered Rust?", True),
        ("remind me why we left Heroku", True),
        ("What was the reason for the freeze?", True),
        ("Should we keep Datadog?", False),
        ("Why not move to Rust?", False),
        ("Why should we keep Datadog?", False),
        ("Which vendor is to be chosen?", False),
        ("Whyte or Brown for lead?", False),
        ("Postgres or Redis?", False),
    ],
)
def test_which_questions_are_about_the_past(line, past):
    assert is_about_the_past(line) is past


@pytest.mark.parametrize("via", [Via.SLASH, Via.MENTION])
async def test_it_is_answered_privately_and_can_be_shared_and_debated(world, via):
    await world.do("ben", DATADOG)
    reply = await say(world, WHY, via)
    assert "It pages whoever is on call" in words(reply.card)
    assert world.chat.messages == []

    await press(world, reply, "Share")
    await press(world, reply, "Share")
    [shared] = world.channel()
    assert "It pages whoever is on call" in words(shared.card)
    assert WHY not in words(shared.card)

    await press(world, reply, "Debate it anyway")
    assert (await world.debate()).question == WHY


async def test_with_no_answer_it_can_still_be_debated_and_start_always_debates(world):
    assert list(buttons((await say(world, WHY)).card)) == ["Debate it anyway"]
    assert list(buttons((await say(world, WHY, Via.DM, where=None)).card)) == ["Debate it anyway, sealed"]
    assert not buttons((await say(world, f"record ask {WHY}")).card)
    assert world.chat.messages == []
    await say(world, f"start {WHY}")
    await say(world, "why is the build slow? --mode discussion")
    assert len(world.channel()) == 2


async def test_only_what_the_whole_channel_may_read_is_shared(world):
    world.chat.private = {"vault"}
    await world.do("ana", "record add Buy Initech", channel="vault")
    await decide(world, "Pick Datadog?", "--sealed")
    posted = len(world.chat.messages)

    sealed = await say(world, WHY)
    assert "DR-002" in words(sealed.card)
    assert "Share" not in buttons(sealed.card)
    for key, channel in (("DR-002", "general"), ("DR-001", "general"), ("DR-001", None)):
        actor = world.chat.actor_in("ana", channel)
        assert (await world.entry.press(actor, encode(ShareRecord(record=key)), event="")).refusal
    assert len(world.chat.messages) == posted
