"""`moot doctor`, and the manifest that it tells people to paste."""

import re
from pathlib import Path

import pytest
import yaml
from yarl import URL

from adapters.slack import adapter, blocks, doctor
from adapters.slack.incoming import DEBATE_THIS, RECORD_IT, Incoming
from adapters.terminal import operating
from tests.standins.slack.server import DOWN
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN, EVENT_SCOPES, MANIFEST, METHOD_SCOPES

SOURCE = "".join(path.read_text(encoding="utf-8") for path in Path(adapter.__file__).parent.glob("*.py"))
EVENTS = MANIFEST["settings"]["event_subscriptions"]["bot_events"]


async def faults(slack, bot=BOT_TOKEN, app=APP_TOKEN):
    return [f"{f.fact} {f.remedy}" for f in await doctor.check(bot, app, slack.api_url) if f.remedy]


async def test_an_app_made_from_the_manifest_has_no_fault(slack):
    findings = await doctor.check(BOT_TOKEN, APP_TOKEN, slack.api_url.rstrip("/"))
    assert not any(finding.remedy for finding in findings)
    assert "@moot in Acme" in findings[0].fact


@pytest.mark.parametrize(
    ("bot", "app", "cause"),
    [
        (APP_TOKEN, BOT_TOKEN, "swapped"),
        ("", APP_TOKEN, "SLACK_BOT_TOKEN is not set"),
        ("xoxp-person", APP_TOKEN, "SLACK_BOT_TOKEN is the wrong kind"),
        ("xoxb-a\nb", APP_TOKEN, "SLACK_BOT_TOKEN has a space"),
        ("xoxb-old", APP_TOKEN, "refuses SLACK_BOT_TOKEN"),
        (BOT_TOKEN, "xapp-old", "refuses SLACK_APP_TOKEN"),
    ],
)
async def test_the_wrong_token_is_named_and_not_printed(slack, bot, app, cause):
    [fault] = await faults(slack, bot, app)
    assert cause in fault
    assert not any(token in fault for token in (bot, app) if token)


async def test_each_missing_scope_is_named_with_what_it_is_for(slack):
    slack.scopes -= {"files:read", "reactions:read"}
    files, reactions = await faults(slack)
    assert "files:read is missing, so Moot cannot read evidence" in files
    assert re.search("reactions:read.*reinstall", reactions)


async def test_an_outage_is_not_blamed_on_the_token(slack):
    slack.faults["auth.test"] = [DOWN]
    [fault] = await faults(slack)
    assert "could not be checked" in fault


def test_the_manifest_has_exactly_the_scopes_that_the_codes_methods_and_events_need():
    methods = set(
        re.findall(r'"((?:apps|auth|chat|conversations|files|reactions|users|views)\.[\w.]+)"', SOURCE)
    )
    called = set(re.findall(r'\.(?:call|post|each|api_call)\(\s*"([\w.]+)"', SOURCE))
    assert methods | called == set(METHOD_SCOPES)
    needed = {"commands"}.union(*METHOD_SCOPES.values(), *(EVENT_SCOPES[event] for event in EVENTS))
    assert MANIFEST["oauth_config"]["scopes"] == {"bot": sorted(needed)}
    assert set(doctor.SCOPES) == needed


def test_the_manifest_has_exactly_the_events_command_and_shortcut_that_are_handled():
    handled = {*Incoming(None, None, None, None).events(), "app_uninstalled"}
    assert {event.partition(".")[0] for event in EVENTS} == handled
    [command], shortcuts = MANIFEST["features"]["slash_commands"], MANIFEST["features"]["shortcuts"]
    assert (command["command"], command["should_escape"]) == (blocks.COMMAND, True)
    assert [shortcut["callback_id"] for shortcut in shortcuts] == [DEBATE_THIS, RECORD_IT]


def linked_manifest(output):
    [link] = [URL(line) for line in output.splitlines() if line.startswith("https://api.slack.com/apps?")]
    assert link.query["new_app"] == "1"
    return yaml.safe_load(link.query["manifest_yaml"])


def test_a_newcomer_gets_one_unbroken_link_to_slacks_form_with_the_manifest(monkeypatch, capsys, sqlite_url):
    monkeypatch.setenv("MOOT_DATABASE_URL", sqlite_url)
    monkeypatch.setenv("MOOT_MODEL", "none")
    assert operating.examine() == 0
    assert linked_manifest(capsys.readouterr().out) == MANIFEST


def test_over_http_the_link_names_moots_address_and_the_missing_settings_are_named(
    monkeypatch, capsys, sqlite_url
):
    for name, value in {"DATABASE_URL": sqlite_url, "MODEL": "none", "HTTP_ADDRESS": "3000"}.items():
        monkeypatch.setenv(f"MOOT_{name}", value)
    assert operating.examine() == 1
    assert "Set MOOT_PUBLIC_URL" in capsys.readouterr().out

    monkeypatch.setenv("MOOT_PUBLIC_URL", "https://moot.example.com/")
    operating.examine()
    output = capsys.readouterr().out
    assert "Slack needs SLACK_BOT_TOKEN, SLACK_SIGNING_SECRET and MOOT_HTTP_ADDRESS" in output
    app = linked_manifest(output)
    assert not app["settings"]["socket_mode_enabled"]
    assert {
        app["features"]["slash_commands"][0]["url"],
        app["settings"]["interactivity"]["request_url"],
        app["settings"]["event_subscriptions"]["request_url"],
    } == {"https://moot.example.com/slack/events"}
