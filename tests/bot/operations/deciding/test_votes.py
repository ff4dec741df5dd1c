"""Votes, decisions and records."""

import asyncio
from datetime import timedelta

import pytest

from adapters.formats.adr import writing
from bot.ports.chat import ChatError, Reaction
from bot.rules.refusal import Refusal
from storage.vocabulary import Cause, Phase, RecordStatus

QUICK = "--rounds 1 --pause 0"


async def counts(world):
    return {choice: n for choice, n in (await world.debate()).tally.counts.items() if n}


async def test_twelve_people_reacting_at_once_count_twelve(any_world):
    await any_world.open_copy(QUICK)
    await asyncio.gather(*(any_world.react(f"p{n}", any_world.ballot(), "👍") for n in range(12)))
    assert await counts(any_world) == {"accept": 12}
    assert "accept 12" in any_world.ballot().text


async def test_a_vote_is_the_latest_reaction_still_in_place_in_any_skin_tone(world):
    await world.open_copy(QUICK)
    for emoji, added, expected in [
        ("👍🏽", True, {"accept": 1}),
        ("👍", True, {"accept": 1}),
        ("🎉", True, {"accept": 1}),
        ("🤷🏿‍♀️", True, {"abstain": 1}),
        ("🤷🏿‍♀️", False, {"accept": 1}),
        ("👍", False, {"accept": 1}),
        ("👍🏽", False, {}),
    ]:
        await world.react("ben", world.ballot(), emoji, added=added)
        assert await counts(world) == expected


async def test_moots_own_reactions_and_those_on_other_messages_are_no_votes(world):
    await world.open_copy(QUICK)
    await world.react("ben", world.channel()[0], "👍")
    await world.do("ana", "next")
    assert (world.ballot().seeded, await counts(world)) == (("👍", "👎", "🤷"), {})


async def test_a_retried_event_does_not_undo_a_newer_one(world):
    await world.open_copy(QUICK)
    where = world.ballot().place.workspace, world.ballot().posted, Reaction("ben", "👍", "+1")
    await world.entry.react(*where, added=False, at=world.clock.now() + timedelta(seconds=1))
    await world.entry.react(*where, added=True, at=world.clock.now())
    assert await counts(world) == {}


async def test_reactions_made_during_downtime_count_and_conflicting_ones_abstain(any_world):
    world = any_world
    await world.open_copy(QUICK)
    await world.react("ben", world.ballot(), "👍")
    await world.stop()
    await world.react("ben", world.ballot(), "👍", added=False)
    for name, emoji in [("cy", "👎"), ("di", "👍"), ("di", "👎")]:
        await world.react(name, world.ballot(), emoji)
    await world.restart()
    assert await counts(world) == {"reject": 1, "abstain": 1}


async def test_a_typed_vote_replaces_a_reaction_and_a_closed_vote_takes_neither(world):
    await world.open_copy(QUICK)
    await world.react("ben", world.ballot(), "👎")
    await world.do("ben", "vote accept")
    assert (await world.refused("ben", "vote maybe")).code == "bad_value"
    await world.advance(hours=24)
    await world.react("cy", world.ballot(), "👎")
    for late in ("vote reject", "vote maybe"):
        assert (await world.refused("cy", late)).code == "wrong_phase"
    assert await counts(world) == {"accept": 1}


async def test_deciding_first_counts_reactions_that_were_missed(world):
    await world.open_copy(QUICK)
    world.ballot().reactions.append(Reaction("ben", "👎", "-1"))
    assert "against the vote" in (await world.refused("ana", "decide accept")).message


async def test_a_failed_vote_is_escalated(world):
    await world.open_copy(QUICK)
    await world.do("ben", "vote reject")
    await world.do("ana", "next")
    assert [e.cause for e in (await world.debate()).escalations] == [Cause.FAILED_VOTE]
    assert {"Add a round", "Decide…"} <= set(world.dms("ana")[-1].buttons)


@pytest.mark.parametrize(
    ("votes", "trouble", "decided"),
    [
        ("👍👍👎", "", True),
        ("👍👍", "", False),
        ("👍👎🤷", "", False),
        ("👍👍👍", "question", False),
        ("👍👍👍", "unread", False),
    ],
)
async def test_a_majority_with_a_quorum_decides_unless_a_question_is_open_or_the_count_unsure(
    world, votes, trouble, decided
):
    await world.do("adm", "admin settings quorum 3")
    await world.open(QUICK)
    for n, emoji in enumerate(votes):
        await world.react(f"p{n}", world.ballot(), emoji)
    if trouble == "question":
        await world.do("ben", "ask conductor Who pays?")
    if trouble == "unread":
        world.chat.troubles["reactions"].append(ChatError("Deleted.", permanent=True))
    await world.advance(hours=24)
    assert (await world.debate()).phase is (Phase.CLOSED if decided else Phase.DECISION)


@pytest.mark.parametrize(
    ("words", "status"), [("Redis", RecordStatus.OVERRIDDEN), ("Try both", RecordStatus.AMENDED)]
)
async def test_departing_from_the_ruling_needs_a_reason_and_the_record_keeps_all_three_apart(
    world, words, status
):
    await world.open_copy(QUICK)
    await world.do("ben", "vote accept")
    assert (await world.refused("ana", f"decide {words}")).code == "reason_needed"
    await world.do("ana", f"decide {words} --reason Budget.")
    record = (await world.do("ben", "record show dr1")).record
    assert (record.ruling.winner, record.vote.counts["accept"]) == ("pro", 1)
    assert (record.decision.text, record.decision.status, record.decision.by.key) == (words, status, "ana")
    assert record.review_on == world.clock.now().date() + timedelta(days=90)
    assert record.spend.dollars == pytest.approx(0.01 * len(world.model.calls))


async def test_the_record_says_that_the_conductor_argued(world):
    await world.open(f"--pro me {QUICK}")
    await world.do("ana", "argue Simpler.")
    assert (await world.refused("ana", "decide accept --review 2020-01-01")).field == "review"
    await world.do("ana", "decide accept")
    assert (await world.do("ben", "record show D-1")).record.conductor_argued


async def test_racing_starts_and_decisions_get_one_number_each(any_world):
    await asyncio.gather(*(any_world.do("ana", f"start Is {n} wise? --option a|b") for n in range(3)))
    racing = (any_world.do("ana", f"decide D-{n} pro") for n in (1, 2, 3, 1, 2, 3))
    assert sum(isinstance(r, Refusal) for r in await asyncio.gather(*racing, return_exceptions=True)) == 3
    assert [r.id for r in (await any_world.do("ana", "record list")).records] == [
        "DR-003",
        "DR-002",
        "DR-001",
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [("typed", "typed"), ("reacted", "reacted"), ("reacted", "typed"), ("typed", "reacted with a time")],
)
async def test_a_change_of_mind_counts_after_the_clock_steps_back(world, first, second):
    await world.open_copy(QUICK)
    ballot, true_time = world.ballot(), world.clock.now()

    async def cast(way, emoji, at):
        if way == "typed":
            return await world.do("ben", f"vote {emoji}")
        where = ballot.place.workspace, ballot.posted, Reaction("ben", emoji, emoji)
        return await world.entry.react(*where, added=True, at=None if way == "reacted" else at)

    world.clock.time += timedelta(hours=1)
    await cast(first, "👍", true_time)
    world.clock.time -= timedelta(hours=1)
    await cast(second, "👎", true_time + timedelta(seconds=1))
    assert await counts(world) == {"reject": 1}


async def test_a_reaction_that_is_heard_late_does_not_replace_a_vote_typed_after_it(world):
    await world.open_copy(QUICK)
    ballot, reacted_at = world.ballot(), world.clock.now()
    await world.advance(minutes=1)
    await world.do("ben", "vote reject")
    await world.entry.react(
        ballot.place.workspace, ballot.posted, Reaction("ben", "👍", "+1"), added=True, at=reacted_at
    )
    assert await counts(world) == {"reject": 1}


async def test_a_vote_can_be_closed_after_the_clock_steps_back(world):
    await world.open_copy(QUICK)
    await world.advance(hours=-1)
    await world.do("ana", "next")
    assert (await world.debate()).phase is Phase.DECISION


async def test_a_count_stands_apart_from_an_option_that_ends_in_a_number(world):
    world.model.script.abstains = True
    await world.open(f"{QUICK} --option Plan 9 | EC2 --voter <@ben>")
    assert "1️⃣ Plan 9\n2️⃣ EC2" in world.dms("ben")[0].text
    await world.react("ben", world.ballot(), "2️⃣")
    await world.settle()
    assert "1️⃣ Plan 9: 0\n2️⃣ EC2: 1\n" in world.ballot().text
    await world.do("ana", "decide D-1 accept")
    assert "Vote: Plan 9: 0, EC2: 1" in writing.write((await world.do("ana", "record show DR-1")).record)
