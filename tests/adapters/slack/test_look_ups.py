"""Asking Slack who people are: only what a command needs, once, and with patience at the rate limit."""

import asyncio
from collections import Counter
from datetime import timedelta

import pytest

from adapters.slack.directory import FRESH_FOR
from adapters.slack.pace import Pace
from bot.ports.chat import ChatError
from tests.contract.scenes import start, through_form
from tests.contract.slack_stage import GENERAL
from tests.standins.slack.server import DOWN, RATE_LIMITED
from tests.standins.slack.workspace import BOT, user_id


class Waits:
    """Moot's sleeps, which move the clock. While `gate` is shut, none ends."""

    def __init__(self, clock):
        self.clock, self.seconds, self.begun, self.gate = clock, 0, asyncio.Event(), asyncio.Event()
        self.gate.set()

    async def sleep(self, seconds):
        self.begun.set()
        await self.gate.wait()
        self.seconds += seconds
        self.clock.time += timedelta(seconds=seconds)


@pytest.fixture
def waits(slack, api):
    """There is no database, so a look-up that wrote to it would fail."""
    made = Waits(slack.clock)
    api.pace = Pace(None, slack.clock, "T1", made.sleep)
    return made


async def held(slack, waits, look_up):
    """Start a look-up that Slack refuses, and return its task once it waits."""
    slack.faults["users.conversations"] = [RATE_LIMITED]
    waits.gate.clear()
    task = asyncio.create_task(look_up)
    await asyncio.wait_for(waits.begun.wait(), 10)
    return task


def crowd(slack, size):
    for number in range(size):
        slack.add_user(f"p{number}")
        slack.members["C1"].add(user_id(f"p{number}"))
    return [user_id(f"p{number}") for number in range(size)]


async def test_commands_and_forms_in_a_public_channel_list_nobodys_channels_but_moots(stage):
    await start(stage, "--rounds 2")
    await stage.restart()
    before = len(stage.slack.calls)
    assert "Postgres" in (await stage.command("cy", "status")).text
    assert "Posted" in (await stage.command("ben", "post Mind the cost.")).text
    await through_form(stage, "adm", stage.channel()[0], "Add evidence", {}, files={"a.md": b"More facts."})
    assert "a.md" in stage.channel()[0].text
    assert stage.slack.calls[before:].count("users.conversations") == 1


async def test_a_command_that_reaches_into_another_channel_asks_who_is_in_it(stage):
    await start(stage, "--rounds 2")
    stage.slack.members[GENERAL].remove("UCY")
    assert "Join that channel" in (await stage.command("cy", "post D-1 From cy.", invited=False)).text
    stage.slack.faults["users.conversations"] = [DOWN]
    assert "Nothing was changed" in (await stage.command("ben", "post D-1 Lost.", invited=False)).text
    await stage.command("ben", "post D-1 From ben.", invited=False)
    stored = await stage.dump()
    assert ("From ben." in stored, "From cy." in stored, "Lost." in stored) == (True, False, False)


async def test_the_inbox_in_a_channel_has_the_mail_of_a_private_one(stage):
    stage.slack.add_channel("CSECRET", ["ana", "ben", "moot"], is_private=True)
    await stage.command("ana", 'start "Postgres or Redis?"', channel="CSECRET")
    await stage.command("ana", f"signal D-1 {stage.mention('ben')} Psst.", channel="CSECRET")
    assert "Psst." in (await stage.command("ben", "inbox")).text


async def test_a_crowd_in_one_channel_waits_for_nothing(slack, directory, waits):
    slack.limit()
    slack.add_channel("CELSEWHERE", [])
    await asyncio.gather(*(directory.actor(person, "C1") for person in crowd(slack, 100)))
    await asyncio.gather(*(directory.actor(person, "CELSEWHERE") for person in crowd(slack, 100)))
    assert Counter(slack.calls) == {"users.info": 100, "users.conversations": 1, "conversations.info": 1}
    assert not waits.seconds


async def test_a_crowd_in_their_dms_is_served_at_slacks_rate_after_one_refusal(slack, directory, waits):
    slack.limit()
    for person in crowd(slack, 100):
        assert (await directory.actor(person)).member_of == {"C1"}
    assert slack.limited == {"users.conversations": 1}


async def test_a_refusal_stops_that_method_alone_for_as_long_as_slack_asks(slack, directory, waits):
    [other] = crowd(slack, 1)
    await directory.actor("UANA", "C1")
    first = await held(slack, waits, directory.actor("UANA"))
    second = asyncio.create_task(directory.actor(other))
    assert (await directory.actor(other, "C1")).identity.name == "p0"
    assert slack.calls.count("users.conversations") == 2
    waits.gate.set()
    assert [actor.member_of for actor in await asyncio.gather(first, second)] == [{"C1"}] * 2
    assert waits.seconds == pytest.approx(slack.retry_after + 1.2)


async def test_a_look_up_that_has_waited_long_is_still_shared(slack, directory, waits):
    first = await held(slack, waits, directory.actor("UANA", "C1"))
    slack.clock.time += FRESH_FOR
    second = asyncio.create_task(directory.actor("UANA", "C1"))
    await directory.names([BOT])  # Meanwhile the second has begun.
    waits.gate.set()
    await asyncio.gather(first, second)
    assert slack.calls.count("users.conversations") == 2


async def test_access_that_is_lost_during_the_wait_is_not_given(slack, directory, waits):
    await directory.actor("UANA", "C1")
    asking = await held(slack, waits, directory.actor("UANA"))
    slack.members["C1"].remove("UANA")
    slack.users["UANA"]["is_restricted"] = True
    directory.forget("UANA")
    waits.gate.set()
    assert (await asking).readable == set()


@pytest.mark.parametrize("urgent", [{}, {"user": "UANA", "cursor": "1"}], ids=["Moot's own", "a next page"])
async def test_some_lists_pass_the_line(slack, api, waits, monkeypatch, urgent):
    line = [await held(slack, waits, api.call("users.conversations", user="UANA"))]
    sent, send = [], api.client.api_call
    monkeypatch.setattr(
        api.client, "api_call", lambda method, data: sent.append(data) or send(method, data=data)
    )
    later = [*({"user": person} for person in crowd(slack, 5)), urgent]
    line += [asyncio.create_task(api.call("users.conversations", **arguments)) for arguments in later]
    await asyncio.sleep(0)
    waits.gate.set()
    await asyncio.gather(*line)
    assert sent.index(urgent) == 1


async def test_a_wait_that_would_be_too_long_is_refused_with_no_further_call(slack, directory, waits):
    slack.retry_after, slack.faults["users.info"] = 600, [RATE_LIMITED]
    for _ in range(2):
        with pytest.raises(ChatError, match="Try again") as refusal:
            await directory.names(["UANA"])
    assert (refusal.value.retry_after, waits.seconds, slack.calls) == (600, 0, ["users.info"])
    slack.clock.time -= timedelta(hours=1)  # A step of the clock does not prolong it.
    assert await directory.names(["UANA"]) == {"UANA": "ana"}
