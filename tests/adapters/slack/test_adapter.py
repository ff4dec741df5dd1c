import asyncio

import pytest

from adapters.slack.adapter import SlackAdapter
from bot.ports.chat import ChatError
from tests.contract.scenes import saying, start
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN

REFRESH = {"type": "disconnect", "reason": "refresh_requested"}


@pytest.mark.parametrize(
    ("bot", "app", "cause"),
    [
        (APP_TOKEN, BOT_TOKEN, "swapped"),
        ("xoxb-old", APP_TOKEN, "SLACK_BOT_TOKEN.*invalid_auth.*OAuth & Permissions"),
        (BOT_TOKEN, "xapp-old", "SLACK_APP_TOKEN.*invalid_auth.*connections:write"),
    ],
)
async def test_starting_with_a_wrong_token_names_it(world, slack, bot, app, cause):
    with pytest.raises(ChatError, match=cause):
        await SlackAdapter(world.context, bot_token=bot, app_token=app, api_url=slack.api_url).start()


async def test_a_hiccup_does_not_stop_the_start(world, slack):
    for method in ("auth.test", "apps.connections.open"):
        slack.faults[method] = ["service_unavailable"]
    adapter = SlackAdapter(world.context, bot_token=BOT_TOKEN, app_token=APP_TOKEN, api_url=slack.api_url)
    await adapter.start()
    assert await adapter.is_connected()
    await adapter.close()


async def test_a_new_connection_catches_up_on_votes_that_no_event_told_of(stage, caplog):
    caplog.set_level("INFO", "adapters")
    await start(stage, "--depth quick --pause 0")
    ruling = saying(stage.thread(), "Ruling:").handle
    stage.slack.mark(stage.slack.message(ruling["channel"], ruling["ts"]), "UBEN", "-1")
    await stage.slack.socket.send_json(REFRESH)
    async with asyncio.timeout(20):
        while "reactions.get" not in stage.slack.calls:
            await asyncio.sleep(0.005)
    await stage.settle()
    assert stage.slack.connections == 2
    assert caplog.messages.count("Connected to Slack again.") == 1
    assert "reject 1" in (await stage.command("ana", "status")).text


@pytest.mark.parametrize(
    ("reason", "cause"), [("link_disabled", "Socket Mode is off"), ("warning", "token_revoked")]
)
async def test_waiting_ends_with_the_cause_when_no_connection_can_be_made(stage, reason, cause):
    stage.slack.faults["apps.connections.open"] = ["token_revoked"]
    await stage.slack.socket.send_json(REFRESH | {"reason": reason})
    with pytest.raises(ChatError, match=cause):
        await asyncio.wait_for(stage.adapter.wait(), 20)


async def test_waiting_ends_when_the_app_is_removed(stage):
    await stage.event("app_uninstalled")
    with pytest.raises(ChatError, match="removed from the workspace"):
        await asyncio.wait_for(stage.adapter.wait(), 20)


async def test_the_log_says_why_a_new_connection_has_to_wait(stage, caplog):
    stage.slack.faults["apps.connections.open"] = ["service_unavailable"]
    await stage.slack.socket.send_json(REFRESH)
    async with asyncio.timeout(20):
        while "can be made yet: Slack is having trouble (service_unavailable)" not in caplog.text:
            await asyncio.sleep(0.005)
