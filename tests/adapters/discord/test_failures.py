"""What cannot be mended by trying again, and a connection that breaks."""

import pytest

from storage.tables.topics import EscalationRow
from storage.tables.work import TaskRow
from storage.vocabulary import Cause, Lane, TaskState
from tests.contract.scenes import start


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [(404, 10003, "has been deleted"), (403, 50001, "cannot see"), (401, 0, "refused DISCORD_TOKEN")],
    ids=["deleted thread", "removed bot", "revoked token"],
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
    for event in (stage.adapter.on_disconnect, stage.adapter.on_resumed):
        await event()
        seen.append(await stage.adapter.is_connected())
    assert seen == [True, False, True]
