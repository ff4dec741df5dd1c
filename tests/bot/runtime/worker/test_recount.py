"""Closing a vote while its platform is in trouble."""

import pytest

from bot.cards.rendering import document
from bot.ports.chat import ChatError, Reaction
from bot.rules.topic.debate import VOTE_PHASES
from storage.vocabulary import Phase
from tests.standins.chat import files, words


async def close_with_a_missed_vote(world, troubles):
    await world.do("adm", "admin settings quorum 1")
    await world.open("--rounds 1 --pause 0")
    world.ballot().reactions.append(Reaction("ben", "👍", "+1"))
    world.chat.troubles["reactions"] += troubles
    await world.advance(hours=24)


@pytest.mark.parametrize(("retry_after", "seconds"), [(None, 5), (60, 60)])
async def test_a_vote_waits_for_a_recount_that_may_yet_succeed(world, retry_after, seconds):
    await close_with_a_missed_vote(world, [ChatError("Not now.", retry_after=retry_after)])
    await world.advance(seconds=seconds - 1)
    assert (await world.debate()).phase in VOTE_PHASES
    await world.advance(seconds=1)
    assert (await world.do("ana", "record show D-1")).record.vote.counts["accept"] == 1


async def test_after_five_minutes_of_outage_the_vote_closes_and_the_conductor_decides(world):
    await close_with_a_missed_vote(world, [ChatError("Down.")] * 10)
    for seconds in (5, 15, 40, 120, 120):
        assert (await world.debate()).phase in VOTE_PHASES
        await world.advance(seconds=seconds)
    assert (await world.debate()).phase is Phase.DECISION


@pytest.mark.parametrize("troubles", [[], [ChatError("Down.")]])
async def test_a_decision_made_while_the_reactions_cannot_be_read_says_so(world, troubles):
    await world.open_copy("--rounds 1 --pause 0")
    await world.react("ben", world.ballot(), "👍")
    world.chat.troubles["reactions"] += troubles
    await world.do("ana", "decide accept")
    assert any("could not be read again" in message.text for message in world.thread()) == bool(troubles)
    assert (await world.do("ana", "record show D-1")).record.vote.counts["accept"] == 1


async def test_a_rate_limit_never_closes_a_vote_uncounted(world):
    await close_with_a_missed_vote(world, [ChatError("Slow down.", retry_after=120)] * 8)
    for _ in range(8):
        await world.advance(seconds=120)
    assert (await world.do("ana", "record show D-1")).record.vote.counts["accept"] == 1


@pytest.mark.parametrize("closing", ["next", "decide accept"])
@pytest.mark.parametrize("verified", [True, False])
async def test_a_tally_that_could_not_be_verified_says_so_in_the_record_and_its_exports(
    world, closing, verified
):
    await world.open_copy("--rounds 1 --pause 0")
    await world.react("ben", world.ballot(), "👍")
    world.chat.troubles["reactions"] += [] if verified else [ChatError("Deleted.", permanent=True)]
    await world.do("ana", closing)
    if closing == "next":
        await world.do("ana", "decide accept")
    ana = world.chat.actor_in("ana", "general")
    shown = await world.entry.typed(ana, "record show DR-001", event="")
    assert ("could not be verified" in words(shown.card)) != verified
    assert document(await world.do("ana", "record show DR-001"))["vote_verified"] is verified
    exported = {}
    for form in ("md", "json"):
        reply = await world.entry.typed(ana, f"record export DR-001 --format {form}", event="")
        [exported[form]] = [file.content for file in files(reply.card).values()]
    assert (b"could not be verified" in exported["md"]) != verified
    assert (b'"verified": false' in exported["json"]) != verified
