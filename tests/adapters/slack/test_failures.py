"""What cannot be mended by trying again."""

import pytest

from storage.tables.topics import EscalationRow
from storage.vocabulary import Cause
from tests.contract.scenes import start
from tests.contract.slack_stage import GENERAL
from tests.standins.slack.workspace import BOT


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda slack: slack.messages.clear(), "has been deleted"),
        (lambda slack: slack.members[GENERAL].remove(BOT), "/invite @Moot"),
    ],
    ids=["deleted thread", "removed bot"],
)
async def test_a_lasting_failure_is_one_escalation_and_no_retry_loop(stage, mishap, cause):
    await start(stage, "--rounds 2")
    await stage.command("ana", "next")
    mishap(stage.slack)
    for _ in range(2):
        await stage.advance(minutes=5)
    [escalation] = await stage.context.read(1, lambda scope: scope.rows(EscalationRow))
    assert (escalation.cause, cause in escalation.detail) == (Cause.UNDELIVERED, True)
    assert cause in stage.dms("ana")[-1].text

    calls = len(stage.slack.calls)
    await stage.advance(hours=1)
    assert stage.slack.calls[calls:] == []
