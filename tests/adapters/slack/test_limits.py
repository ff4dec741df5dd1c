"""Nothing is miscounted or lost under Slack's rate limits, a refused token or an outage."""

import asyncio
from datetime import timedelta

import pytest

from adapters.slack.api import SlackError
from bot.ports.chat import Place
from bot.rules.deciding.sign_off import MOST_ASKED_WHY
from bot.rules.topic.remarks import remarks
from bot.rules.topic.transcript import Notice
from storage.tables.topics import EscalationRow
from storage.vocabulary import Platform
from tests.contract.scenes import all_text, saying, start
from tests.contract.slack_stage import GENERAL, SlackStage
from tests.standins.slack.server import DOWN, RATE_LIMITED
from tests.standins.slack.workspace import BOT, user_id

QUICK = "--depth quick --pause 0"


@pytest.fixture
def limit(monkeypatch):
    """A function that turns a stand-in's limits on. When Moot waits for it, its clock moves instead."""

    def turn_on(slack):
        async def sleep(seconds):
            slack.clock.time += timedelta(seconds=seconds)

        slack.limit()
        monkeypatch.setattr("adapters.patience.sleep", sleep)

    return turn_on


async def open_vote(stage, limit):
    """The ballot's message. The limits begin with the vote."""
    await start(stage, QUICK)
    limit(stage.slack)
    return stage.slack.message(GENERAL, saying(stage.thread(), "Ruling:").handle["ts"])


async def react(slack, ballot, name, emoji, *, heard=True, **flags):
    slack.add_user(name, **flags)
    slack.mark(ballot, user_id(name), emoji)
    item = {"type": "message", "channel": ballot["channel"], "ts": ballot["ts"]}
    event = {"type": "reaction_added", "user": user_id(name), "reaction": emoji, "item_user": BOT}
    if heard:
        await slack.deliver("events_api", slack.callback(event | {"item": item}))


async def tally(stage):
    await stage.settle()
    counted = await stage.context.read(1, lambda scope: scope.debate.tally)
    return counted.counts["accept"], counted.counts["reject"]


async def test_the_stand_in_allows_a_minutes_calls_and_then_says_how_long_to_wait(slack, api, limit):
    limit(slack)
    for _ in range(20):
        await api.call("users.list")
    with pytest.raises(SlackError) as refusal:
        await api.call("users.list")
    slack.clock.time += timedelta(seconds=refusal.value.retry_after)
    await api.call("users.list")
    assert (refusal.value.retry_after, slack.limited) == (3, {"users.list": 1})


@pytest.mark.slow
async def test_300_reactions_count_exactly_and_no_bots_with_no_call_for_each(stage, limit):
    ballot, slack = await open_vote(stage, limit), stage.slack
    people = (react(slack, ballot, f"p{n}", "+1" if n < 120 else "-1", heard=n % 10 == 0) for n in range(300))
    await asyncio.gather(*people, react(slack, ballot, "robot", "+1", is_bot=True))
    assert await tally(stage) == (12, 18)
    await stage.command("ana", "decide D-1 accept --reason Cheaper.")
    record = (await stage.command("ana", "record show DR-001")).text
    assert "accept 120 · 👎 reject 180" in record
    assert "verified" not in record
    assert slack.calls.count("users.info") < 30 + MOST_ASKED_WHY  # Asking somebody why takes a look-up.


async def test_a_reaction_is_stored_though_slack_will_not_say_who_made_it(stage, limit):
    ballot = await open_vote(stage, limit)
    for method in ("users.info", "users.list"):
        stage.slack.faults[method] = [DOWN] * 99
    await react(stage.slack, ballot, "di", "-1")
    assert await tally(stage) == (0, 1)


async def test_a_list_of_voters_that_slack_cuts_short_removes_nobody_and_verifies_nothing(stage, limit):
    ballot = await open_vote(stage, limit)
    await asyncio.gather(*(react(stage.slack, ballot, f"p{n}", "+1") for n in range(5)))
    stage.slack.most_reactors = 3
    await stage.settle()
    await stage.command("ana", "decide D-1 accept")
    record = (await stage.command("ana", "record show DR-001")).text
    assert "accept 5 · 👎 reject 0 (could not be verified)" in record


async def test_a_list_goes_on_from_the_page_that_was_refused(slack, chat, directory, limit):
    limit(slack)
    for number in range(90):
        slack.add_user(f"p{number}", is_admin=number == 89)
    slack.page, slack.faults["users.list"] = 2, [None, DOWN, *[RATE_LIMITED] * 6]
    assert [admin.name for admin in await chat.admins(directory.workspace)] == ["p89"]
    assert slack.limited["users.list"]
    assert slack.calls.count("users.list") == 46 + 7 + slack.limited["users.list"]


async def test_so_does_the_look_for_a_post_in_a_long_thread(slack, chat, directory, limit):
    limit(slack)
    root, slack.page = slack.write("UANA", "C1", text="Root")["ts"], 1
    for _ in range(60):
        last = slack.write(BOT, "C1", root)
    last["metadata"] = {"event_payload": {"key": "key"}}
    assert (await chat.find(Place(directory.workspace, "C1", root), "key")).message == last["ts"]


@pytest.mark.parametrize("flags", ["", "--sealed"])
@pytest.mark.parametrize("trouble", ["revoked token", "outage"])
async def test_a_debate_is_delivered_whole_after_an_hours_trouble(stage, limit, trouble, flags):
    await stage.command("ana", f'start "Postgres or Redis?" --depth quick {flags}')
    limit(stage.slack)
    stage.slack.faults["chat.postMessage"] = [DOWN if trouble == "outage" else "token_revoked"] * 99
    await stage.command("ana", "next D-1")
    for _ in range(12):
        await stage.advance(minutes=5)
    stage.slack.faults.clear()
    await stage.restart()
    await stage.advance(seconds=5)
    shown = stage.dms("ana") if flags else stage.thread()
    assert all_text(shown).count("· opening") == 2
    assert ["Ruling:" in seen.text for seen in shown if seen.reactions] == [True]
    assert not await stage.context.read(1, lambda scope: scope.rows(EscalationRow))


async def test_a_vote_that_ends_while_the_token_is_refused_waits_for_its_count(stage, limit):
    ballot = await open_vote(stage, limit)
    await react(stage.slack, ballot, "di", "+1", heard=False)
    stage.slack.revoked = True
    for _ in range(8):
        await stage.advance(hours=4)
    stage.slack.revoked = False
    await stage.advance(minutes=5)
    assert "accept 1" in saying(stage.thread(), "Vote closed").text


async def test_another_workspaces_process_leaves_the_posts_and_the_count(stage, limit):
    ballot = await open_vote(stage, limit)
    await react(stage.slack, ballot, "di", "+1", heard=False)
    await stage.worker.stop()
    await stage.context.write(1, lambda scope: scope.append(Notice(text="Only ours.")))
    await stage.stop()
    other = SlackStage(stage.url)
    other.slack.team, other.clock = "T2", stage.clock
    async with other:
        await other.advance(hours=25)
        assert set(other.slack.calls) == {"auth.test", "apps.connections.open"}
    await stage.restart()
    await stage.advance(seconds=5)
    assert all_text(stage.thread()).count("Only ours.") == 1
    assert "accept 1" in saying(stage.thread(), "Vote closed").text


async def test_posts_do_not_wait_for_the_recount_after_a_restart(stage, limit, monkeypatch):
    await open_vote(stage, limit)
    await stage.worker.stop()
    await stage.context.write(1, lambda scope: scope.append(Notice(text="Still here.")))
    await stage.stop()
    monkeypatch.setattr("adapters.slack.chat.SlackChat.reactions", lambda *_: asyncio.Event().wait())
    async with asyncio.timeout(10):
        await stage.start()
        await stage.worker.idle()
    assert "Still here." in all_text(stage.thread())


async def test_while_moots_own_channels_are_refused_no_call_is_spent_on_anybody_elses(slack, directory):
    for number in range(10):
        slack.add_user(f"p{number}")
    slack.faults["users.conversations"] = [RATE_LIMITED]
    asked = (directory.actor(user_id(f"p{number}")) for number in range(10))
    assert all(isinstance(each, SlackError) for each in await asyncio.gather(*asked, return_exceptions=True))
    assert slack.calls.count("users.conversations") == 1


@pytest.mark.parametrize("caught_up", [True, False])
async def test_a_ruling_waits_out_the_limit_on_reading_its_thread_only_if_moot_has_been_away(
    stage, limit, caught_up
):
    await start(stage, "--rounds 1 --pause manual")
    limit(stage.slack)
    if not caught_up:
        stage.slack.faults["conversations.replies"] = [DOWN] * 4
        await stage.adapter._entry.connected(Platform.SLACK)
    root = stage.channel()[0].handle["ts"]
    stage.slack.write(user_id("ben"), GENERAL, root, text="Slack never sent this reply to Moot.")
    stage.slack.faults["conversations.replies"] = [RATE_LIMITED] * 6

    await stage.command("ana", "next")
    assert "Ruling:" in all_text(stage.thread())
    assert "may lack" not in all_text(stage.thread())
    assert len(stage.slack.faults["conversations.replies"]) == (5 if caught_up else 0)

    await stage.command("ana", "decide D-1 accept")
    kept = await stage.context.read(1, lambda scope: remarks(scope.debate))
    assert [remark.entry.judged for remark in kept] == [not caught_up]
