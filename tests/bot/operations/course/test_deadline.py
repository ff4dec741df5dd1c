"""`--by`. The clock starts on Monday 7 January 2030 at 09:00 UTC."""

from datetime import timedelta

import pytest

from bot.cards.rendering import document
from bot.rules.course.agenda import phase_due
from storage.vocabulary import Phase
from tests.bot.operations.records.log import shown

VOTE = "start Where? --mode vote --option Rome | Oslo"
PEOPLE = "start A or B? --option A | B --pro <@ben> --con <@cy> --pause 0"


def about_the_deadline(world):
    return [message for message in world.dms("ana") if "The deadline has come" in message.text]


async def test_a_vote_closes_at_its_deadline_and_silence_decides_nothing(any_world):
    world = any_world
    await world.do("adm", "admin settings quorum 2")
    opened = document(await world.do("ana", f"{VOTE} --voter <@ben> --voter <@cy> --by 'in 20 days'"))
    assert opened["deadline"] == opened["due"] == "2030-01-27T09:00:00Z"
    await world.do("ben", "vote D-1 1")
    await world.advance(days=19)  # Longer than a vote's usual day, and than a topic may lie idle.
    assert (await world.debate()).phase is Phase.VOTE
    await world.advance(days=1)
    assert (await world.debate()).phase is Phase.DECISION
    [told] = world.dms("ana")
    assert "Did not vote: @cy" in told.text
    assert (await world.refused("ana", "next D-1 --by 'in 1 day'")).code == "wrong_phase"
    assert not (await world.press("ana", told, "Confirm", channel=None)).refusal
    assert "no longer needs you" in told.text


@pytest.mark.parametrize("hours", [3, 12, 60])
async def test_people_who_use_all_their_time_still_leave_time_to_vote(world, hours):
    await world.people_alone()
    by = world.clock.now() + timedelta(hours=hours)
    assert "A turn gets about" in await shown(
        world, f"{PEOPLE.replace('--pause 0', '')} --by 'in {hours} hours'"
    )
    await world.do("ana", "next D-1")
    while (debate := await world.debate()).phase is not Phase.VOTE:
        wait = phase_due(debate) - world.clock.now()
        await world.advance(seconds=wait.total_seconds() - bool(debate.awaited_sides))
        for side in debate.awaited_sides:
            await world.do(side.holder.key, f"argue D-1 Round {debate.course.round} favours {side.option}")
    assert debate.course.round == 3
    assert phase_due(debate) == by
    assert by - world.clock.now() > timedelta(hours=hours) / 6
    assert not world.dms("ana")


@pytest.mark.parametrize(
    ("line", "rounds", "said"),
    [
        (f"{PEOPLE} --by 'in 50 min'", 2, "There is time for 2 rounds, not 3. A turn gets about 17 min"),
        (f"{PEOPLE} --by 'in 5 min'", 1, "The vote may not open in time"),
        ("start A or B? --depth deep --by 'in 15 min'", 2, "time for 2 rounds, not 5"),
        ("start How? --mode consensus --by 'in 15 min'", 2, "time for 2 rounds, not 4"),
    ],
)
async def test_what_cannot_fit_is_said_at_the_start(world, line, rounds, said):
    assert said in await shown(world, line)
    assert any(said in message.text for message in world.thread())
    assert (await world.debate()).course.rounds == rounds


async def test_a_debate_that_is_late_goes_on_and_its_conductor_hears_who_is_missing(world):
    await world.do("ana", f"{PEOPLE} --voter <@dee> --by 'in 4 hours'")
    await world.do("ben", "argue D-1 A is cheap")
    await world.advance(hours=4)
    [told] = about_the_deadline(world)
    for words in ("the vote has not opened", "Waiting for: @cy", "Not yet asked to vote: @dee"):
        assert words in told.text
    assert "Move the deadline…" in told.buttons

    await world.do("ana", "next D-1 --by 'in 8 hours'")
    debate = await world.debate()
    assert not debate.escalations
    assert world.clock.now() + timedelta(hours=1) < phase_due(debate) < debate.plan.by


@pytest.mark.parametrize("mode", ["consensus", "discussion", "debate"])
async def test_every_mode_tells_its_conductor_once(world, mode):
    await world.do("ana", f"start Postgres or Redis? --mode {mode} --pause 0 --by 'in 3 days'")
    await world.advance(days=2, hours=23)
    assert not about_the_deadline(world)
    await world.advance(hours=1)
    assert len(about_the_deadline(world)) == 1
    assert (await world.debate()).is_open


async def test_a_deadline_that_moves_closer_brings_the_reminder_with_it(world):
    await world.do("ana", f"{VOTE} --voter <@ben> --by 'in 10 days'")
    await world.do("ana", "next D-1 --by 'in 2 hours'")
    assert "Open until 2030-01-07T11:00" in world.dms("ben")[0].text
    await world.advance(hours=1)
    assert "Reminder" in world.dms("ben")[1].text


async def test_a_time_of_day_waits_for_a_zone_and_a_refused_start_leaves_nothing(world):
    for typed in ("Friday 17:00", "yesterday", "03/04", "in 91 days"):
        assert (await world.refused("ana", f"{VOTE} --by '{typed}'")).field == "by"
    assert "Name a zone" in (await world.refused("adm", "admin settings time_zone Narnia")).message
    await world.do("adm", "admin settings time_zone America/New_York")
    opened = document(await world.do("ana", f"{VOTE} --by Friday 17:00"))
    assert (opened["id"], opened["deadline"]) == ("D-1", "2030-01-11T22:00:00Z")
