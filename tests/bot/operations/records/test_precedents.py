import pytest

from bot.rules.topic.drafts import TurnDraft, VerdictDraft
from tests.adapters.formats.folders import nygard
from tests.bot.rules.records.test_gist import SURVEY
from tests.installation import NOTES

QUESTION = "Job queue on Postgres or Redis?"
OPTIONS = "--option Postgres --option Redis"


async def decided(world, **where):
    debate = await world.open(f"--pause 0 --depth quick {OPTIONS}", question=QUESTION, **where)
    await world.do("ana", f"decide {debate.id} accept", **where)


async def test_a_precedent_is_shown_first_argued_from_and_can_be_superseded(any_world):
    world = any_world
    await decided(world)
    await world.open(f"--depth quick {OPTIONS}", question="Should the job queue use Redis or Postgres?")
    assert "You decided this before:\nDR-001" in world.channel()[1].text
    world.model.script.favours = "Redis"
    await world.do("ana", "next D-2")
    assert world.model.calls_for(TurnDraft)[-1].data["evidence"][-1]["title"].startswith("DR-001")
    assert world.model.calls_for(VerdictDraft)[-1].data["precedents"][0]["decision"] == "Postgres"
    assert "Goes against: DR-001" in world.ballot().text
    await world.do("ana", "decide D-2 accept")
    await world.press("ana", world.thread(1)[-1], "Supersede DR-001")
    assert [line.status for line in (await world.do("ana", "record list")).records] == [
        "accepted",
        "superseded",
    ]


async def test_a_private_record_reaches_no_other_channels_card_or_prompt(any_world):
    world = any_world
    world.chat.private.add("secret")
    await decided(world, channel="secret")
    world.model.calls.clear()
    debate = await world.open(f"--pause 0 {OPTIONS}", question=QUESTION)
    assert debate.precedents == ()
    assert not any("DR-001" in call.text for call in world.model.calls)
    assert (await world.refused("ana", "evidence D-2 DR-001")).code == "not_found"
    assert (await world.refused("ana", "evidence D-2 DR-001", channel=None)).code == "needs_channel"
    assert (
        await world.refused("ana", "start Other? --sealed --evidence DR-001", channel=None)
    ).code == "no_access"


async def test_a_record_can_be_added_by_its_id(world):
    await decided(world)
    await world.open("--pause manual", question="Tabs or spaces?")
    assert (await world.do("ben", "evidence D-2 dr-1")).debate.evidence["E2"].locator == "DR-001"


async def test_an_uploaded_adr_is_a_precedent_but_no_record(world):
    files = {"0003-queue.md": nygard("3. Queue jobs", decision="Redis"), "notes.md": NOTES}
    await world.do("ana", f"start {QUESTION} --depth quick {OPTIONS}", files=files)
    setup = world.channel()[0]
    assert "You decided this before:\nE1 Queue jobs → Redis" in setup.text
    assert "Read E1" not in setup.buttons
    await world.do("ana", "next")
    assert "Goes against: E1" in world.ballot().text
    await world.do("ana", "decide accept")
    assert "Supersede E1" not in world.thread()[-1].buttons


@pytest.mark.parametrize("change", ["private", "external"])
async def test_a_following_debate_leaves_behind_a_record_that_its_readers_may_no_longer_see(world, change):
    await decided(world, channel="random")
    await decided(world)
    assert (await world.debate("D-2")).precedents[0].record == "DR-001"
    getattr(world.chat, change).add("random" if change == "private" else "general")
    await world.do("ana", "start Tabs or spaces? --follows D-2")
    evidence = (await world.debate("D-3")).evidence.values()
    assert evidence
    assert not any(item.precedent for item in evidence)


async def test_a_following_debate_gets_a_record_as_it_is_today(world):
    await decided(world)
    await decided(world)
    await world.do("ana", "record supersede DR-001 DR-002")
    await world.do("ana", f'start "{QUESTION}" --follows D-2')
    found = {each.record: each.decision for each in (await world.debate("D-3")).precedents}
    assert found == {"DR-001": "(superseded) Postgres", "DR-002": "Postgres"}


async def test_a_precedent_that_first_rejects_other_options_shows_what_it_chose(world):
    adr = f"# 1. Job queue\n\n## Status\n\nAccepted\n\n## Decision\n\n{SURVEY}\n\nWe have chosen Postgres.\n"
    await world.do("ana", f"start {QUESTION} --depth quick {OPTIONS}", files={"0001-queue.md": adr})
    assert "Job queue → We have chosen Postgres." in world.channel()[0].text
    await world.do("ana", "next D-1")
    (seen,) = world.model.calls_for(VerdictDraft)[-1].data["precedents"]
    assert seen["decision"] == "We have chosen Postgres."
    assert seen["in_full"].startswith("We looked at three options: 1. cron")
