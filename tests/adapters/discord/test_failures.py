"""What cannot be mended by trying again, and a connection that breaks."""

import pytest

from bot.rules.topic.transcript import Notice
from storage.tables.topics import EscalationRow
from storage.tables.work import TaskRow
from storage.vocabulary import Cause, Lane, TaskState
from tests.contract.scenes import all_text, start


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [(404, 10003, "has been deleted"), (403, 50001, "cannot see")],
    ids=["deleted thread", "removed bot"],
)
async def test_a_lasting_failure_is_one_escalation_and_no_retry_loop(stage, status, code, cause):
    await start(stage, "--rounds 2")
    await stage.command("ana", "next")
    stage.env.inject_error("POST", "/channels/*/messages", status=status, code=code, times=99)
    await stage.advance(minutes=5)
    [escalation] = await stage.context.read(1, lambda scope: scope.rows(EscalationRow))
    assert (escalation.cause, cause in escalation.detail) == (Cause.UNDELIVERED, True)
    to_come = TaskRow.lane == Lane.OUTBOX, TaskRow.state == TaskState.PENDING
    assert not await stage.context.read(1, lambda scope: scope.rows(TaskRow, *to_come))


async def test_it_is_not_ready_from_a_break_until_it_has_resumed(stage):
    seen = [await stage.adapter.is_connected()]
    for event in (stage.adapter.on_shard_disconnect, stage.adapter.on_shard_resumed):
        await event(0)
        seen.append(await stage.adapter.is_connected())
    assert seen == [True, False, True]


@pytest.mark.parametrize("flags", ["", "--sealed"])
@pytest.mark.parametrize("status", [401, 503], ids=["revoked token", "outage"])
async def test_posts_wait_through_an_hours_trouble_and_then_arrive(stage, status, flags):
    await start(stage, flags)
    stage.env.inject_error("POST", "/channels/*/messages", status=status, code=0, times=13)
    await stage.command("ana", "post Still here.")
    for _ in range(12):
        await stage.advance(minutes=5)
    assert "Still here." not in all_text(stage.thread() + stage.dms("ana"))
    await stage.advance(minutes=5)
    assert all_text(stage.dms("ana") if flags else stage.thread()).count("Still here.") == 1
    assert not await stage.context.read(1, lambda scope: scope.rows(EscalationRow))


async def test_a_server_that_this_bot_is_not_in_keeps_its_posts_for_one_that_is(stage):
    await start(stage, "--sealed")
    await stage.worker.stop()
    await stage.context.write(1, lambda scope: scope.append(Notice(text="Still here.")))
    state = stage.adapter.client._connection
    server = state._guilds.pop(stage.server.id)
    stage.worker.start()
    await stage.settle()
    state._guilds[server.id] = server
    await stage.settle()
    assert all_text(stage.dms("ana")).count("Still here.") == 1
