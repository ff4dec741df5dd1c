"""In chat, a question about the past goes to the decision log first."""

import pytest

from bot.commands.button_ids import encode
from bot.commands.catalog.sharing import ShareRecord
from bot.ports.chat import ChatError
from bot.rules.records.past_questions import is_about_the_past
from bot.rules.values import ERASED
from bot.runtime.chat_lines import Via
from tests.bot.operations.erasure.test_forget import MARK, posted, stored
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


async def share(world, key):
    await world.entry.press(world.chat.actor_in("ana", "general"), encode(ShareRecord(record=key)), event="")


async def test_forgetting_a_record_blanks_the_posts_that_show_it(any_world):
    world = any_world
    for line in (DATADOG, "record add Go over to Sentry", "record supersede DR-1 DR-2"):
        await world.do("ben", line)
    await share(world, "DR-001")
    await world.settle()
    [shared] = world.channel()
    assert "Sentry" in shared.text

    await world.do("adm", "admin forget DR-002 --confirm")
    assert ("Sentry" in shared.text, "Datadog" in shared.text) == (False, True)
    await world.do("adm", "admin forget DR-001 --confirm")
    assert [post.text for post in world.channel()] == [ERASED]


async def test_forgetting_a_person_erases_their_reason_everywhere_and_keeps_the_decision(any_world):
    world = any_world
    await world.do("ben", f"record add Use Datadog --reason The {MARK} team is paged by it")
    await share(world, "DR-001")
    assert (await world.open("", question="Use Datadog?")).precedents
    assert posted(world)

    erasure = await world.do("adm", "admin forget <@ben> --confirm")
    assert "their reason for 1 logged decision" in erasure.what
    assert any("decision of DR-001" in line for line in erasure.beyond)
    assert (posted(world), await stored(world)) == ([], set())
    assert (await world.do("ana", "record show DR-1")).record.decision.text == "Use Datadog"


async def test_a_share_whose_answer_was_lost_is_posted_once(world, monkeypatch):
    await world.do("ben", DATADOG)
    send = world.chat.send

    async def lose_the_answer(*arguments):
        await send(*arguments)
        raise ChatError("timed out")

    monkeypatch.setattr(world.chat, "send", lose_the_answer)
    await share(world, "DR-001")
    await world.settle()
    await world.do("adm", "admin forget DR-001 --confirm")
    await world.advance(minutes=1)
    assert [post.text for post in world.channel()] == [ERASED]
