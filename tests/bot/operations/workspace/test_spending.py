from datetime import timedelta

from bot.ports.models import ModelError, Usage
from bot.rules.topic.drafts import TurnDraft
from storage.tables.topics import ModelCallRow
from storage.tables.work import TaskRow


async def test_a_call_costs_once_whether_its_draft_is_stored_rejected_or_malformed(any_world):
    world, spoiled = any_world, []

    def spoil(draft):
        spoiled.append(draft)
        if len(spoiled) == 1:
            raise ModelError("It was cut off.", malformed=True, usage=Usage("scripted", 1, 1, dollars=0.01))
        return draft.model_copy(update={"arguments": ()}) if len(spoiled) == 2 else draft

    world.model.script.tamper[TurnDraft] = spoil
    debate = await world.open("--pause 0 --rounds 1")
    assert (bool(debate.ruling), len(spoiled)) == (True, 4)
    assert len(await world.rows(ModelCallRow)) == len(world.model.calls)


async def test_a_draft_that_is_no_longer_wanted_costs_too(world):
    world.model.gate.clear()
    await world.open()
    await world.model.called(1)
    await world.do("ana", "end --abandon --reason Moot.")
    world.model.gate.set()
    await world.settle()
    assert len(await world.rows(ModelCallRow)) == len(world.model.calls) == 1


async def test_a_debate_stops_at_its_cap_until_the_conductor_allows_more(any_world):
    world = any_world
    world.model.dollars = 0.35
    debate = await world.open()
    assert (debate.ruling, [e.cause for e in debate.escalations]) == (None, ["budget_spent"])
    calls = len(world.model.calls)
    assert (await world.refused("ana", "next")).hint == "next D-1 --budget DOLLARS"
    assert len(world.model.calls) == calls
    asked = world.dms("ana")[-1]
    button = asked.buttons["Allow $2.00 more"]
    await world.press("ana", asked, "Allow $2.00 more")
    await world.dispatcher.dispatch(world.chat.actor_in("ana", "general"), button.command)
    debate = await world.debate()
    assert (bool(debate.ruling), debate.escalations, debate.plan.granted_dollars) == (True, (), 2)
    assert debate.spend.calls == len(world.model.calls) == len(await world.rows(ModelCallRow))


async def test_a_workspace_stops_at_its_daily_cap_until_the_next_day(any_world):
    world = any_world
    await world.do("adm", "admin settings daily_dollars 0.03")
    debate = await world.open()
    assert "$0.03 a day" in debate.escalations[0].detail
    assert (await world.refused("ben", "start Tabs or spaces?")).code == "budget_spent"
    await world.do("ana", "next --budget 5")
    assert (await world.debate()).escalations
    calls = len(world.model.calls)
    await world.advance(hours=14, minutes=59)
    assert len(world.model.calls) == calls
    await world.advance(minutes=1)
    assert len(world.model.calls) > calls


async def test_raising_the_daily_cap_resumes_the_debates_that_it_stopped(world):
    await world.do("adm", "admin settings daily_dollars 0.03")
    await world.open()
    await world.do("adm", "admin settings daily_dollars 5")
    debate = await world.debate()
    assert (bool(debate.ruling), debate.escalations) == (True, ())


async def test_a_debates_own_cap_is_known_whatever_its_escalation_says_and_outlasts_the_day(world):
    def reword(scope):
        scope.escalations[0].detail = "Other words."

    world.model.dollars = 0.35
    await world.open()
    assert "--budget DOLLARS" in world.thread()[-1].text
    await world.context.write(1, reword)
    await world.advance(hours=16)
    assert [e.detail for e in (await world.debate()).escalations] == ["Other words."]
    assert (await world.refused("ana", "next")).hint == "next D-1 --budget DOLLARS"


async def test_a_debate_that_an_earlier_version_stopped_for_the_day_resumes_when_it_would_be_chased(world):
    def as_stored_then(scope):
        [task] = scope.rows(TaskRow, TaskRow.key == "chase:1:0")
        task.kind, task.due_at = "chase", scope.now + timedelta(hours=24)

    await world.do("adm", "admin settings daily_dollars 0.03")
    await world.open()
    await world.context.write(1, as_stored_then)
    calls = len(world.model.calls)
    await world.advance(hours=24)
    assert len(world.model.calls) > calls


async def test_an_unknown_price_is_shown_as_unknown(world):
    world.model.dollars = None
    assert (await world.open()).spend.dollars is None
    assert "cost unknown" in world.ballot().text


async def test_a_person_starts_ten_debates_an_hour(world):
    await world.people_alone()
    for _ in range(10):
        await world.do("ana", "start Tabs or spaces?", settle=False)
    assert (await world.refused("ana", "start One more?")).code == "too_many_starts"
    assert (await world.do("ben", "start One more?")).debate.id == "D-11"
    await world.advance(hours=1)
    assert (await world.do("ana", "start One more?")).debate.id == "D-12"


async def test_people_alone_debate_past_the_daily_cap(world):
    await world.do("adm", "admin settings daily_dollars 0.03")
    await world.open()
    calls = len(world.model.calls)
    for seats in ("--pro <@ben> --con <@cy>", "--pro <@ben> --judge none"):
        assert (await world.refused("ana", f"start Ship it? {seats}")).code == "budget_spent"
    await world.do("ana", "start Ship it? --pro <@ben> --con open --judge none --rounds 1 --pause 0")
    await world.do("cy", "role join D-2 con")
    await world.do("ben", "argue D-2 It is ready.")
    debate = (await world.do("cy", "argue D-2 It is not.")).debate
    assert ([side.option for side in debate.sides], debate.phase) == (["Yes", "No"], "vote")
    assert (debate.escalations, len(world.model.calls)) == ((), calls)
