import pytest

from bot.cards.blocks import Card, File, text
from bot.ports.chat import ChatError, Place, Reaction
from tests.contract.scenes import saying, start
from tests.contract.slack_stage import GENERAL
from tests.standins.slack.limits import need
from tests.standins.slack.reading import words
from tests.standins.slack.server import DOWN, RATE_LIMITED, REPLY_DROPPED

CARD = Card("Hello", (text("Hello"),))


@pytest.fixture
def here(directory):
    return Place(directory.workspace, "C1")


@pytest.mark.parametrize("where", ["channel", "thread", "dm"])
async def test_a_post_whose_reply_is_dropped_is_made_once_and_found_again(slack, chat, here, where):
    root = slack.write("UANA", "C1", text="Root")["ts"]
    place = {
        "channel": here,
        "thread": Place(here.workspace, "C1", root),
        "dm": Place(here.workspace, person="UANA"),
    }[where]
    slack.faults["chat.postMessage"] = [None] * 4 + [REPLY_DROPPED]
    for number in range(4):
        await chat.send(place, CARD, f"before-{number}")
    with pytest.raises(ChatError) as failure:
        await chat.send(place, CARD, "key")
    made = slack.messages[-1]
    for number in range(4):
        await chat.send(place, CARD, f"after-{number}")

    assert not failure.value.permanent
    assert slack.calls.count("chat.postMessage") == 9
    assert (await chat.find(place, "key")).message == made["ts"]
    assert await chat.find(place, "other") is None


async def test_another_apps_copy_of_the_metadata_is_not_moots_post(slack, chat, here):
    slack.write("UANA", "C1", metadata={"event_type": "moot_post", "event_payload": {"key": "key"}})
    assert await chat.find(here, "key") is None


async def test_a_debate_has_no_duplicate_post_when_every_reply_is_dropped(stage):
    await start(stage, "--depth quick --pause 0")
    expected = len(stage.thread())
    stage.slack.faults["chat.postMessage"] = [REPLY_DROPPED] * (1 + expected)
    await start(stage, "--depth quick --pause 0")
    for _ in range(2 + expected):
        await stage.advance(seconds=5)
    assert not stage.slack.faults["chat.postMessage"]
    assert len(stage.channel()) == 2
    assert len(stage.thread()) == expected


@pytest.mark.parametrize(
    ("fault", "permanent", "retry_after", "words"),
    [
        (RATE_LIMITED, False, 7, "7 s"),
        (DOWN, False, None, "HTTP 503"),
        ("internal_error", False, None, "Try again"),
        ("not_in_channel", True, None, "/invite @Moot"),
        ("is_archived", True, None, "Unarchive"),
        ("token_revoked", True, None, "moot doctor"),
    ],
)
async def test_a_failure_says_whether_and_when_to_try_again(
    slack, chat, here, fault, permanent, retry_after, words
):
    slack.faults["chat.postMessage"] = [fault]
    with pytest.raises(ChatError, match=words) as failure:
        await chat.send(here, CARD, "key")
    assert (failure.value.permanent, failure.value.retry_after) == (permanent, retry_after)
    assert slack.calls == ["chat.postMessage"]


async def test_a_missing_scope_is_named(slack, chat, here):
    slack.scopes.remove("chat:write")
    with pytest.raises(ChatError, match=r"chat:write.*reinstall"):
        await chat.send(here, CARD, "key")


async def test_all_twelve_reactions_are_read_and_no_bots(slack, chat, here):
    posted = await chat.send(here, CARD, "key")
    await chat.react(here, posted, ["👍"])
    await chat.react(here, posted, ["👍", "👎"])
    for number in range(13):
        slack.add_user(f"p{number}", is_bot=number == 12)
        slack.mark(slack.messages[-1], f"UP{number}", "+1::skin-tone-4")
    slack.mark(slack.messages[-1], "UANA", "tada")
    assert await chat.reactions(here, posted) == [Reaction(f"UP{n}", "👍🏽", "👍🏽") for n in range(12)]


async def test_a_thread_opens_without_its_link_if_slack_will_not_give_one(slack, chat, here):
    root = await chat.send(here, CARD, "key")
    slack.faults["chat.getPermalink"] = [DOWN]
    assert (await chat.open_thread(here, root, "Title")).link is None
    assert "/archives/C1/" in (await chat.open_thread(here, root, "Title")).link


async def test_a_cards_file_is_shared_where_the_card_goes(slack, chat, here):
    await chat.send(here, Card("Record", (File("DR-001.md", b"# Decided", "The record"),)), "key")
    assert slack.shared == [("C1", "DR-001.md", b"# Decided")]


async def test_only_a_failure_that_passes_is_waited_out_when_reactions_are_read(slack, chat, here):
    posted = await chat.send(here, CARD, "key")
    slack.mark(slack.messages[-1], "UANA", "+1")
    slack.faults["reactions.get"] = [DOWN, None, "not_in_channel"]
    assert await chat.reactions(here, posted) == [Reaction("UANA", "👍", "👍")]
    with pytest.raises(ChatError, match="/invite"):
        await chat.reactions(here, posted)


async def test_a_reaction_that_moot_missed_counts_though_slack_fails_as_the_vote_closes(stage):
    await start(stage, "--depth quick --pause 0")
    stage.slack.mark(
        stage.slack.message(GENERAL, saying(stage.thread(), "Ruling:").handle["ts"]), "UBEN", "+1"
    )
    stage.slack.faults["reactions.get"] = [DOWN]
    await stage.command("ana", "next")
    assert "accept 1" in saying(stage.thread(), "Vote closed").text


@pytest.mark.parametrize(
    ("faults", "looks"), [([RATE_LIMITED] * 2, False), ([REPLY_DROPPED], True)], ids=["refused", "in doubt"]
)
async def test_moot_looks_for_a_post_only_if_it_may_have_been_made(stage, faults, looks):
    await start(stage, "")
    stage.slack.faults["chat.postMessage"] = list(faults)
    await stage.command("ben", "post Only once.")
    for _ in range(2):
        await stage.advance(seconds=7)
    assert sum("Only once." in seen.text for seen in stage.thread()) == 1
    assert ("conversations.replies" in stage.slack.calls) == looks


@pytest.mark.parametrize("closing", ["next", "decide D-1 accept"])
async def test_votes_count_on_a_ballot_that_moot_does_not_know_it_has_posted(stage, closing):
    await start(stage, "--depth quick")
    post = stage.slack.chat_postmessage

    def unanswered(arguments):
        posted = post(arguments)
        need("Ruling:" not in words(arguments["blocks"]), "internal_error")
        return posted

    stage.slack.chat_postmessage = unanswered
    await stage.command("ana", "next")
    await stage.react("ben", saying(stage.thread(), "Ruling:"), "👍")
    stage.slack.chat_postmessage = post
    stage.slack.faults["conversations.replies"] = [DOWN]
    await stage.command("ana", closing)
    await stage.command("ana", "decide D-1 accept")
    assert "accept 1" in (await stage.command("ana", "record show DR-001")).text
