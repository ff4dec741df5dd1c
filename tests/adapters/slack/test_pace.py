import asyncio
from contextlib import closing
from datetime import timedelta

import pytest
from sqlmodel import select

from adapters.slack.api import SlackError
from adapters.slack.directory import Directory
from adapters.slack.pace import Pace
from adapters.slack.replies import Origin, Replies
from bot.cards.blocks import Card, text
from bot.runtime.reply import Reply
from storage.database import Database
from storage.tables.work import PaceRow
from tests.standins.slack.server import RATE_LIMITED
from tests.standins.slack.workspace import user_id


@pytest.fixture
def slept():
    return []


@pytest.fixture
def paces(slack, database_url, slept):
    """Those of two processes in one workspace, and of one in another. Waiting moves the clock."""

    async def sleep(seconds):
        slept.append(seconds)
        slack.clock.time += timedelta(seconds=seconds)

    with closing(Database(database_url)) as one, closing(Database(database_url)) as two:
        yield [Pace(each, slack.clock, team, sleep) for each, team in ((one, "T1"), (two, "T1"), (two, "T2"))]


async def test_a_channel_gets_a_short_burst_and_then_one_post_a_second_from_all_processes(paces, slept):
    sent = []
    for number, channel in enumerate(["C1"] * 8 + ["C2"]):
        await paces[number % 2].wait("chat.postMessage", channel)
        sent.append(sum(slept))
    assert sent == [0, 0, 0, 0, 0, 1, 2, 3, 3]


async def test_edits_share_one_limit_in_a_workspace_and_reads_never_wait(paces, slept):
    for number in range(70):
        await paces[number % 2].wait("chat.update", f"C{number}")
        await paces[0].wait("users.info", None)
    await paces[2].wait("chat.update", "C1")
    assert sum(slept) == pytest.approx(60)


async def test_after_a_refusal_every_process_waits_as_long_as_slack_asked(slack, api, paces, slept):
    api.pace, slack.faults["chat.postMessage"] = paces[0], [RATE_LIMITED]
    with pytest.raises(SlackError, match="slow down"):
        await api.post("chat.postMessage", channel="C1")
    await paces[1].wait("chat.postMessage", "C2")
    assert not slept
    await paces[1].wait("chat.postMessage", "C1")
    assert sum(slept) >= 7


async def test_a_refusal_also_holds_a_call_that_is_waiting_for_its_turn(slack, database_url, paces, slept):
    async def sleep(seconds):
        if not slept:
            await paces[0].hold("chat.postMessage", "C1", 30)
        slept.append(seconds)
        slack.clock.time += timedelta(seconds=seconds)

    with closing(Database(database_url)) as database:
        for _ in range(6):
            await Pace(database, slack.clock, "T1", sleep).wait("chat.postMessage", "C1")
    assert sum(slept) >= 30


async def test_nothing_waits_out_a_step_of_the_clock(slack, paces, slept):
    await paces[0].wait("chat.update", "C1")
    await paces[0].hold("chat.update", "C1", 30)
    slack.clock.time -= timedelta(hours=1)
    await paces[0].wait("chat.update", "C1")
    assert not slept


async def test_calls_that_were_given_up_while_they_waited_delay_no_other(slack, database_url, paces, slept):
    async def killed(_):
        raise asyncio.CancelledError

    with closing(Database(database_url)) as database:
        calls = (Pace(database, slack.clock, "T1", killed).wait("chat.postMessage", "C1") for _ in range(30))
        await asyncio.gather(*calls, return_exceptions=True)
    await paces[0].wait("chat.postMessage", "C1")
    assert slept == [1]


async def test_a_private_reply_by_dm_leaves_no_trace_of_who_asked(slack, api, sqlite_url):
    slack.add_user("ben")
    with closing(Database(sqlite_url)) as database:
        api.pace = Pace(database, slack.clock, "T1")
        replies = Replies(api, Directory(api, slack.clock, await api.call("auth.test")), None)
        await replies.show(Origin(user_id("ben")), Reply(Card("Voted", (text("Your secret vote is in."),))))
        assert not await database.read(lambda session: session.exec(select(PaceRow)).all())
    assert [message["text"] for message in slack.messages] == ["Voted"]
