"""Which requests over HTTP take effect. The contract suite shows what they then do."""

import json

import pytest

from adapters import settings
from tests.contract.slack_http_stage import SlackHttpStage
from tests.contract.slack_stage import GENERAL
from tests.standins.slack.server import signed


@pytest.fixture
async def stage(database_url):
    async with SlackHttpStage(database_url) as made:
        await made.settle()
        yield made


def command(slack, text, team="T1"):
    payload = {"command": "/debate", "text": text, "team_id": team, "user_id": "UANA", "channel_id": GENERAL}
    return payload | {
        "trigger_id": slack.trigger("UANA"),
        "response_url": slack.response_url("UANA", GENERAL),
    }


async def test_a_request_that_slack_did_not_sign_just_now_has_no_effect(stage, caplog):
    payload = command(stage.slack, "Tabs or spaces?")
    body, headers = signed("slash_commands", payload)
    before = await stage.dump(), stage.platform_calls()
    for request, status in (
        ((body, {"Content-Type": headers["Content-Type"]}), 401),
        ((body.replace("Tabs", "Tubs"), headers), 401),
        (signed("slash_commands", payload, secret="another"), 401),
        (signed("slash_commands", payload, age=310), 401),
        (signed("slash_commands", payload, age=-310), 401),
        (("{broken", {"Content-Type": "application/json"}), 400),
        ((b"\xff", headers), 400),
    ):
        assert (await stage.slack.request(*request))[0] == status
    await stage.settle()
    assert (await stage.dump(), stage.platform_calls()) == before
    assert not [line for line in caplog.records if line.levelname == "ERROR"]


async def test_a_replayed_request_has_no_effect_even_on_another_process(stage):
    request = signed("slash_commands", command(stage.slack, "help"))
    for _ in range(2):
        assert (await stage.slack.request(*request))[0] == 200
        await stage.settle()
        assert len(stage.slack.private) == 1
        await stage.restart()
    await stage.advance(minutes=16)
    await stage.command("ana", "list")
    assert request[1]["X-Slack-Signature"] not in await stage.dump()


async def test_slacks_check_of_the_address_is_answered(stage):
    check = {"type": "url_verification", "challenge": "abc"}
    status, answer = await stage.slack.request(*signed("events_api", check))
    assert (status, json.loads(answer)) == (200, {"challenge": "abc"})


async def test_another_workspace_is_not_served_with_this_ones_token(stage):
    await stage.slack.deliver("slash_commands", command(stage.slack, "Tabs or spaces?", team="T2"))
    await stage.slack.deliver(
        "events_api", {"type": "event_callback", "team_id": "T2", "event": {"type": "app_uninstalled"}}
    )
    await stage.settle()
    assert not stage.channel()
    assert await stage.adapter.is_connected()


def test_a_stray_signing_secret_leaves_socket_mode_alone(monkeypatch):
    for name in ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET"):
        monkeypatch.setenv(name, "x")
    assert settings.load()[0].slack_needs == {"SLACK_BOT_TOKEN": True, "SLACK_APP_TOKEN": True}


def test_stray_hosting_settings_do_not_make_a_discord_bot_need_slack(monkeypatch):
    for name in ("DISCORD_TOKEN", "SLACK_SIGNING_SECRET", "SLACK_CLIENT_ID", "MOOT_SLACK_WORKSPACES"):
        monkeypatch.setenv(name, "T1")
    assert not settings.load()[0].uses_slack
