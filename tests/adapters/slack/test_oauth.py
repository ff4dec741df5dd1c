"""Installing Moot into several workspaces, and what becomes of their tokens."""

import asyncio
import logging
from datetime import timedelta

import pytest
from sqlmodel import select

from adapters import settings
from adapters.settings import Settings, SettingsError
from adapters.slack.oauth_doctor import check_workspaces
from storage import backup
from storage.tables.hosting import InstallationRow
from storage.tables.topics import ReactionRow
from storage.tables.work import TaskRow
from storage.vocabulary import Lane, TaskState
from tests.adapters.slack.test_over_http import command
from tests.contract.scenes import saying, start
from tests.contract.slack_oauth_stage import SECRET_KEY, SlackOauthStage
from tests.standins.slack.server import SlackServer
from tests.standins.slack.workspace import BOT_TOKEN

ANOTHER_KEY = "A" * 43 + "="


@pytest.fixture
async def stage(database_url):
    async with SlackOauthStage(database_url) as made:
        yield made


async def installed(stage):
    return await stage.context.database.read(lambda s: set(s.exec(select(InstallationRow.team))))


@pytest.mark.slow
async def test_two_workspaces_see_nothing_of_each_other(stage):
    other = stage.next_door()
    await stage.command("ana", "Should we buy the zeppelin? --depth quick --pause 0")
    await stage.command("ana", "decide accept")
    assert not other.channel()
    for line in ("list", "status D-1", "search buy", "record DR-001"):
        assert "zeppelin" not in (await other.command("ana", line)).text
    assert "zeppelin" in (await stage.command("ana", "search buy")).text

    await other.command("ana", "Should we sell the submarine? --depth quick --pause 0")
    assert saying(other.thread(), "Ruling:")
    assert "submarine" in (await other.command("ana", "status D-1")).text
    assert "zeppelin" not in repr((other.slack.messages, other.slack.private))
    assert "submarine" not in repr((stage.slack.messages, stage.slack.private))


@pytest.mark.parametrize(("ending", "kept"), [("decide D-1 accept", True), ("end D-1", False)])
async def test_what_a_shared_channel_sends_to_the_other_workspace_is_only_read_back(stage, ending, kept):
    await start(stage, "--depth quick --pause 0")
    other, ballot = stage.next_door().slack, saying(stage.thread(), "Ruling:")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stage.slack, "callback", other.callback)  # Slack names only one of the installations.
        await stage.react("ben", ballot, "👍")
        await stage.reply("cy", "Mind the zeppelin.")
    assert "zeppelin" not in await stage.dump()
    assert not await stage.context.database.read(lambda s: list(s.exec(select(ReactionRow.person))))

    await stage.command("ana", ending)
    assert ("zeppelin" in await stage.dump()) is kept
    assert ("accept 1" in (await stage.command("ana", "record show DR-001")).text) is kept
    assert set(other.calls) == {"oauth.v2.access", "auth.test"}


async def test_a_workspace_that_is_not_allowed_cannot_install_and_is_told_why(stage):
    stranger = SlackServer(stage.clock, "T3")
    stage.slack.neighbours.append(stranger)
    status, page = await stage.install(stranger)
    assert (status, "put T3 in MOOT_SLACK_WORKSPACES" in page) == (403, True)
    assert (await installed(stage), stranger.revoked) == ({"T1", "T2"}, True)


async def test_an_installation_is_finished_once_in_time_and_by_the_browser_that_began_it(stage):
    state, late = await stage.begin_install(), await stage.begin_install()
    assert (await stage.finish_install(state, stage.slack.approve(), cookie=False))[0] == 400
    assert (await stage.finish_install("made-up", stage.slack.approve()))[0] == 401
    assert (await stage.finish_install(state, stage.slack.approve()))[0] == 200
    assert (await stage.finish_install(state, stage.slack.approve()))[0] == 401
    await stage.advance(minutes=11)
    assert (await stage.finish_install(late, stage.slack.approve()))[0] == 401


async def test_a_token_is_in_no_table_backup_or_log_of_moots(stage, tmp_path, caplog):
    caplog.set_level("DEBUG", "adapters")
    await stage.install(stage.slack)
    backup.write(stage.url, tmp_path / "copy.db")
    assert "T1 has installed Moot" in caplog.text
    assert BOT_TOKEN not in caplog.text + await stage.dump()
    assert BOT_TOKEN.encode() not in (tmp_path / "copy.db").read_bytes()


async def test_removal_deletes_that_token_and_a_new_installation_finds_its_debates(stage):
    await start(stage, "--rounds 2")
    await stage.event("app_uninstalled")
    assert (await installed(stage), stage.context.workspaces()) == ({"T2"}, {"T2"})
    assert await stage.adapter.is_connected()

    removed_at = stage.slack.ts()
    stage.clock.time += timedelta(minutes=1)
    await stage.install(stage.slack)
    await stage.event("app_uninstalled", event_ts=removed_at)  # Slack's late retry.
    assert "D-1" in (await stage.command("ana", "list")).text


async def test_a_removal_while_moot_was_away_is_found_at_the_start_and_an_outage_is_none(stage):
    stage.slack.revoked, stage.other.faults["auth.test"] = True, ["service_unavailable"]
    await stage.restart()
    assert await installed(stage) == {"T2"}


async def test_a_request_after_a_removal_is_answered_and_logged_with_its_workspace(stage, caplog):
    await stage.event("app_uninstalled")
    await stage.slack.deliver("slash_commands", command(stage.slack, "list"))
    assert "does not serve this workspace" in stage.slack.private[-1][1]["text"]
    [logged] = [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert (logged.levelname, "workspace T1 was turned away" in logged.message) == ("WARNING", True)


async def test_a_workspace_that_locks_moot_out_keeps_no_other_from_being_caught_up(stage):
    other = stage.next_door()
    for each in (other, stage, stage):  # The latest is caught up first.
        stage.clock.time += timedelta(seconds=1)
        await each.command("ana", "Lunch? --mode vote")
    root, *_, ballot = other.slack.messages
    other.slack.write("UBEN", root["channel"], root["ts"], text="Written at night")
    other.slack.mark(ballot, "UBEN", "one")
    for method in ("reactions.get", "conversations.replies"):
        stage.slack.faults[method] = ["ekm_access_denied"] * 2

    await stage.restart()
    assert sum(map(len, stage.slack.faults.values())) == 2  # Its second vote was not asked about.
    assert "Written at night" in await stage.dump()
    assert await stage.context.database.read(lambda s: list(s.exec(select(ReactionRow.person)))) == ["UBEN"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "value"), [("secret_key", ANOTHER_KEY), ("allowed", ["T2"])])
async def test_a_process_leaves_the_work_that_it_has_no_token_for(stage, name, value):
    await start(stage, "--rounds 2")
    before = getattr(stage, name)
    await stage.worker.stop()
    worker, stage.worker = stage.worker, None
    await stage.command("ana", "post Still here.")
    await stage.quiet()
    stage.worker = worker
    setattr(stage, name, value)
    await stage.restart()
    waiting = select(TaskRow.attempt).filter_by(lane=Lane.OUTBOX, state=TaskState.PENDING)
    assert await stage.context.database.read(lambda s: set(s.exec(waiting))) == {0}

    setattr(stage, name, before)
    await stage.restart()
    assert saying(stage.thread(), "Still here.")


async def test_an_idle_process_learns_of_an_installation_that_another_took(stage, monkeypatch):
    await stage.event("app_uninstalled")
    monkeypatch.setattr("adapters.slack.oauth.REFRESH_SECONDS", 0.01)
    second = stage.new_adapter()
    await second.start()
    try:
        assert stage.context.workspaces() == {"T2"}
        await stage.install(stage.slack)
        async with asyncio.timeout(20):
            while "T1" not in stage.context.workspaces():
                await asyncio.sleep(0.01)
    finally:
        await second.close()


async def test_doctor_says_how_each_workspace_stands(stage):
    async def findings(key):
        chosen = Settings(
            moot_database_url=stage.url,
            moot_slack_workspaces="T1, t2 T3",
            moot_secret_key=key,
            moot_public_url="https://moot.example.com",
            slack_api_url=stage.slack.api_url,
        )
        return "\n".join(f"{found.fact} {found.remedy}" for found in await check_workspaces(chosen))

    stage.other.revoked = True
    told = await findings(SECRET_KEY)
    assert "The token of T1 is @moot in Acme" in told
    assert "The token of T2 does not work. Install Moot again" in told
    assert "T3 may install Moot, at https://moot.example.com/slack/install?team=T3" in told
    assert "MOOT_SECRET_KEY does not open the token of T1" in await findings(ANOTHER_KEY)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MOOT_SECRET_KEY", "hunter2"),
        ("MOOT_SLACK_WORKSPACES", "acme.slack.com"),
        ("MOOT_PUBLIC_URL", "moot.io"),
    ],
)
def test_a_wrong_setting_is_named_and_not_printed(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert not settings.load()[0].uses_slack
    monkeypatch.setenv("MOOT_HTTP_ADDRESS", "3000")
    with pytest.raises(SettingsError, match=f"{name} is wrong") as raised:
        settings.load()
    assert value not in str(raised.value)
