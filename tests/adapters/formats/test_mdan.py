import json

import pytest

from adapters.formats import mdan
from bot.rules.exchange import Bundle, Filed
from storage.vocabulary import RecordStatus
from tests.adapters.formats.folders import MDAN, read


@pytest.mark.parametrize(
    ("winner", "option", "opening"),
    [
        ("pro", "pro", "“Postgres” had the better"),
        ("pro", "con", ""),
        (None, None, "The judge found no winner"),
    ],
)
async def test_the_judges_reasons_are_the_rationale_only_of_a_decision_that_follows_them(
    world, winner, option, opening
):
    await world.open_copy()
    await world.do("ana", "decide accept")
    record = (await world.do("ana", "record show DR-1")).record
    ruling = record.ruling.model_copy(update={"winner": winner})
    decision = record.decision.model_copy(update={"option": option})
    record = record.model_copy(update={"ruling": ruling, "decision": decision})
    files = mdan.folder(Bundle(records=(Filed(record, decision.status),)), record.decided_at)
    rationale = json.loads(files["decisions/DR-001.json"])["rationale"]
    assert rationale.startswith(opening)
    assert bool(rationale) == bool(opening)


@pytest.mark.parametrize(
    ("stated", "status"),
    [
        *((each.value, each) for each in RecordStatus),
        (None, "accepted"),
        ("Rejected", "rejected"),
        ("draft", "proposed"),
        ("simmering", "noted"),
    ],
)
def test_a_status_is_read_as_an_adrs_is(tmp_path, stated, status):
    bundle = read(tmp_path, {"DR-007.json": json.dumps(MDAN | {"status": stated})})
    assert bundle.records[0].status == status


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity", "1e999"])
def test_a_confidence_that_is_no_number_is_neither_shown_nor_exported(tmp_path, number):
    text = json.dumps(MDAN | {"confidence": "?"}).replace('"?"', number)
    bundle = read(tmp_path, {"DR-007.json": text})
    record = bundle.records[0].record
    assert record.context == ""
    written = mdan.folder(bundle, record.decided_at)["decisions/DR-007.json.json"]
    assert json.loads(written)["confidence"] is None
