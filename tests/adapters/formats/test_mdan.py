import json

import pytest

from adapters.formats import mdan
from bot.rules.exchange import Bundle, Filed


@pytest.mark.parametrize(
    ("winner", "option", "followed"), [("pro", "pro", True), ("pro", "con", False), (None, None, False)]
)
async def test_the_judges_reasons_are_the_rationale_only_of_a_decision_that_follows_them(
    world, winner, option, followed
):
    await world.open_copy()
    await world.do("ana", "decide accept")
    record = (await world.do("ana", "record show DR-1")).record
    ruling = record.ruling.model_copy(update={"winner": winner})
    decision = record.decision.model_copy(update={"option": option})
    record = record.model_copy(update={"ruling": ruling, "decision": decision})
    files = mdan.folder(Bundle(records=(Filed(record, decision.status),)), record.decided_at)
    assert (ruling.reasons[0].text in json.loads(files["decisions/DR-001.json"])["rationale"]) is followed
