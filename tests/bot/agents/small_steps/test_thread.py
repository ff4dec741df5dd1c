"""A small model's debate as the team sees it, through the worker and the database."""

import pytest

from bot.rules.topic.moves import MoveKind
from storage.tables.content import MessageRow, RecordRow
from tests.standins.small_model import ScriptedSmallModel

FOR_POSTGRES = (
    "One transaction in Postgres saves order and job.",
    "In March our Redis lost 312 invoices.",
    "A managed Postgres is cheap at our size.",
)
FOR_REDIS = "Under load, Postgres slowed checkout by 40%."
UNCLEAR = "The vendor will raise its price by 40% in January."
NOTES = " ".join((*FOR_POSTGRES, FOR_REDIS, UNCLEAR)).replace("cheap", "**cheap**")


@pytest.fixture
async def debated(world):
    world.model = ScriptedSmallModel()
    await world.restart()
    await world.do("ben", "start Postgres or Redis? --depth quick --pause 0", files={"notes.md": NOTES})
    return world


async def test_the_openings_show_each_sentence_once_and_the_unplaced_last(debated):
    first, second = (message.text for message in debated.thread() if " · opening" in message.text)
    assert [first.count(sentence) for sentence in FOR_POSTGRES] == [1, 1, 1]
    assert "Not placed" not in first
    case, unplaced = second.split("Not placed")
    assert (case.count(FOR_REDIS), unplaced.count(UNCLEAR)) == (1, 1)
    assert "Low confidence" in debated.ballot().text


async def test_forgetting_a_person_erases_their_evidence_from_claims_and_reasons(debated):
    await debated.do("ben", "decide accept")
    await debated.do("adm", "admin forget <@ben> --confirm")
    stored = str([row.body for table in (MessageRow, RecordRow) for row in await debated.rows(table)])
    shown = " ".join(message.text for message in debated.thread())
    assert [s for s in (*FOR_POSTGRES, FOR_REDIS, UNCLEAR) if s in stored or s in shown] == []


async def positions(world, question, says):
    world.model = ScriptedSmallModel(says)
    await world.restart()
    await world.do("ben", f"start {question} --mode consensus --pause 0", files={"notes.md": NOTES})
    moves = [played.move for played in (await world.debate(name="ben")).played]
    return [(move.text, move.grounds[0].quote) for move in moves if move.kind is MoveKind.POSITION]


async def test_a_voice_takes_the_option_that_its_fact_speaks_for(world):
    taken = await positions(world, "Postgres or Redis?", "do the opposite of that.")
    assert {(text, quote in FOR_POSTGRES) for text, quote in taken} == {
        ("We should choose Postgres.", True),
        ("We should choose Redis.", False),
    }


async def test_on_an_open_question_a_voice_gives_a_quote_in_place_of_its_own_reason(world):
    taken = await positions(world, "Where should jobs live?", "use a managed queue because we are broke.")
    assert {text for text, _ in taken} == {"We should use a managed queue."}
