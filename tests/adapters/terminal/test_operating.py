"""`moot run`, `worker`, `doctor`, `backup` and `restore` as real processes, against the stand-ins."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager, closing

import aiohttp
import pytest
from sqlmodel import select

from storage.database import Database
from storage.tables.work import TaskRow
from tests.contract.slack_oauth_stage import SECRET_KEY, SlackOauthStage
from tests.contract.slack_stage import GENERAL
from tests.standins.claude import ClaudeServer
from tests.standins.relay import Relay
from tests.standins.slack.server import SIGNING_SECRET
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN, CLIENT, TEAM

pytestmark = pytest.mark.slow


@pytest.fixture
def claude():
    with ClaudeServer() as server:
        yield server


def tokens(slack):
    return {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN, "SLACK_API_URL": slack.api_url}


@asynccontextmanager
async def started(*words, **env):
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    command = [sys.executable, "-m", "adapters.terminal", *words]
    process = await asyncio.create_subprocess_exec(*command, env=os.environ | env, **pipes)
    try:
        async with asyncio.timeout(120):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def finished(*words, **env):
    async with started(*words, **env) as process:
        output, _ = await process.communicate()
        return process.returncode, output.decode()


async def until(condition):
    while not condition():
        await asyncio.sleep(0.02)


async def messages_until_working(process):
    messages = [""]
    while not messages[-1].startswith("Working on"):
        messages.append(json.loads(await process.stdout.readline())["message"])
    return messages


async def stopped(process):
    process.terminate()
    output, _ = await process.communicate()
    assert process.returncode == 0
    return [json.loads(line) for line in output.splitlines()]


async def test_run_hands_its_work_back_on_sigterm_and_a_worker_finishes_it(postgres_url, slack, claude):
    shared = claude.env | {
        "MOOT_DATABASE_URL": postgres_url,
        "MOOT_LOG_FORMAT": "json",
        "MOOT_LOG_LEVEL": "DEBUG",
    }
    command = {"command": "/debate", "text": "Buy Hushcorp? --depth quick --pause 0", "team_id": TEAM}
    command |= {"user_id": "UANA", "channel_id": "C1", "trigger_id": slack.trigger("UANA")}
    claude.always = "hang"

    async with started("run", **shared, **tokens(slack), MOOT_MONITOR_ADDRESS="0") as bot:
        said = await messages_until_working(bot)
        address = next(message for message in said if "metrics" in message).split()[-1].rstrip(".")
        async with aiohttp.request("GET", f"http://{address}/readyz") as response:
            assert await response.json() == dict.fromkeys(("worker", "database", "delivery", "slack"), True)
        await slack.deliver("slash_commands", command | {"response_url": slack.response_url("UANA", "C1")})
        await until(lambda: claude.requests and slack.messages)
        log = await stopped(bot)

    with closing(Database(postgres_url)) as database:
        assert await database.read(lambda session: set(session.exec(select(TaskRow.owner)))) == {None}
        claude.always = None
        async with started("worker", **shared, MOOT_MODEL_SLOTS="300") as worker:
            assert "300 model slots" in (await messages_until_working(worker))[-1]
            # It plays every round. Reading the thread before the ruling is left to a process with the token.
            while "catch_up" not in await database.read(
                lambda session: set(session.exec(select(TaskRow.kind)))
            ):
                await asyncio.sleep(0.05)
            log += await stopped(worker)

    assert {line["level"] for line in log} == {"debug", "info"}
    assert not [
        secret for secret in ("Hushcorp", BOT_TOKEN, APP_TOKEN, claude.key) if secret in str([said, log])
    ]


async def test_sigterm_stops_a_worker_whose_database_is_away(postgres_url):
    settings = {"MOOT_MODEL": "none", "MOOT_LOG_FORMAT": "json"}
    async with (
        Relay(postgres_url) as relay,
        started("worker", **settings, MOOT_DATABASE_URL=relay.url) as worker,
    ):
        await messages_until_working(worker)
        await relay.stop()
        *_, leases, last = await stopped(worker)
    assert (leases["message"].partition(":")[0], last["message"]) == (
        "The leases are left to run out",
        "Stopped.",
    )


async def test_run_posts_a_whole_debate_and_ends_with_the_cause_when_removed(slack, claude):
    async with started("run", **claude.env, **tokens(slack), MOOT_LOG_FORMAT="json") as bot:
        await messages_until_working(bot)
        mention = slack.write("UANA", "C1", text="<@UMOOT> Tabs or spaces? --depth quick --pause 0")
        await slack.deliver("events_api", slack.callback(mention | {"type": "app_mention"}))
        await until(lambda: any(message.get("marks") for message in slack.messages))
        await slack.deliver("events_api", slack.callback({"type": "app_uninstalled"}))
        output, _ = await bot.communicate()
    assert "Ruling" in str(slack.messages)
    assert bot.returncode == 1
    assert "removed from the workspace" in json.loads(output.splitlines()[-1])["message"]


async def test_doctor_checks_every_part_and_names_the_one_that_is_wrong(slack, claude):
    well, ill = await asyncio.gather(
        finished("doctor", **claude.env, **tokens(slack)),
        finished("doctor", MOOT_MODEL="none", **tokens(slack) | {"SLACK_BOT_TOKEN": "xoxb-revoked"}),
    )
    assert well[0] == 0
    assert all(f"✓ {part}" in well[1] for part in ("Database", "Model", "Slack"))
    assert (ill[0], "✗ Slack" in ill[1], "xoxb-revoked" in ill[1]) == (1, True, False)


async def test_a_workspace_installs_moot_and_no_log_export_or_backup_holds_a_secret(sqlite_url, tmp_path):
    stage = SlackOauthStage(sqlite_url)
    secrets = {
        "SLACK_SIGNING_SECRET": SIGNING_SECRET,
        "SLACK_CLIENT_SECRET": CLIENT["client_secret"],
        "MOOT_SECRET_KEY": SECRET_KEY,
    }
    async with stage.slack as slack:
        env = secrets | {"SLACK_CLIENT_ID": CLIENT["client_id"], "SLACK_API_URL": slack.api_url}
        env |= {"MOOT_HTTP_ADDRESS": "0", "MOOT_SLACK_WORKSPACES": TEAM, "MOOT_MODEL": "none"}
        async with started("run", **env, MOOT_LOG_FORMAT="json", MOOT_LOG_LEVEL="debug") as bot:
            said = await messages_until_working(bot)
            address = next(message for message in said if "requests" in message).split()[-1].rstrip(".")
            slack.moot_url = f"http://{address}"
            assert (await stage.install(slack))[0] == 200
            await stage.command("ana", "Tabs or spaces? --mode vote")
            await until(lambda: slack.messages)
            await stage.command("ana", "decide D-1 1 --reason Habit")
            await until(lambda: "DR-001" in str(slack.messages))
            log = repr([said, await stopped(bot)])
        code, report = await finished("doctor", **env)
    assert (code, "The token of T1 is @moot" in report) == (0, True)

    out, told = tmp_path / "out", log + report
    out.mkdir()
    export = ("export", "--workspace", f"slack:{TEAM}", "--channel", GENERAL, "--to", str(out), "--format")
    for words in (
        ("backup", f"{out}/copy.db"),
        *((*export, kind) for kind in ("json", "madr", "html", "csv")),
    ):
        code, output = await finished(*words, **env)
        assert code == 0, output
        told += output
    written = [path.read_text("latin-1") for path in out.rglob("*") if path.is_file()]
    assert sum("Tabs or spaces" in text for text in written) >= 5
    assert not [secret for secret in (*secrets.values(), BOT_TOKEN) if secret in "".join([told, *written])]


async def test_run_without_a_platform_says_how_to_set_one_up():
    code, output = await finished("run")
    assert (code, "No chat platform is set up" in output) == (1, True)


async def test_a_backup_is_made_and_restored(world):
    await world.open_copy("")
    assert await finished("backup", "copy.db", MOOT_DATABASE_URL=world.url) == (
        0,
        "Wrote 1 debate to copy.db.\n",
    )
    assert await finished("restore", "copy.db") == (0, "Restored 1 debate from copy.db.\n")
