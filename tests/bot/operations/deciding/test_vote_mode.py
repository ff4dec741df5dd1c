"""A vote with no debate."""

import pytest

from bot.cards.rendering import document
from storage.vocabulary import Phase

PLACES = "--option Oslo | Rome | Porto | Riga | Bern | Graz"


async def hold(world, flags="", **cast):
    await world.do("ana", f"start Where do we meet? --mode vote {PLACES} {flags}")
    for name, vote in cast.items():
        await world.do(name, f"vote D-1 {vote}")


async def winner(world):
    return document(await world.do("ana", "status D-1"))["vote"]["winner"]


async def test_a_vote_opens_at_once_needs_no_model_and_is_kept_as_a_record(world):
    await hold(world)
    assert len(world.ballot().seeded) == 7
    for name, emoji in (("ana", "6️⃣"), ("ben", "6️⃣"), ("cy", "1️⃣")):
        await world.react(name, world.ballot(), emoji)
    await world.do("ana", "next D-1")
    assert "Graz wins, 3 votes cast" in world.thread()[-1].text
    await world.press("ana", world.dms("ana")[-1], "Confirm")
    record = document(await world.do("ana", "record show DR-1"))
    assert (record["decision"]["text"], record["vote"]["winner"], record["vote"]["option6"]) == (
        "Graz",
        "Graz",
        2,
    )
    assert not world.model.calls


async def test_approvals_by_reaction_add_up_even_when_moot_was_away(world):
    await hold(world, "--ballot approval", ana="2, 3")
    await world.stop()
    for emoji in ("1️⃣", "3️⃣"):
        await world.react("ben", world.ballot(), emoji)
    await world.restart()
    tally = (await world.debate()).tally
    assert ([*tally.counts.values()], tally.turnout) == ([1, 1, 2, 0, 0, 0, 0], 2)
    assert await winner(world) == "Porto"


async def test_a_ranking_can_win_with_no_first_choice_and_takes_no_reactions(world):
    await hold(world, "--ballot ranked", ana="1 > 4", ben="2 > 4", cy="3 > 4")
    [ballot] = world.thread()
    await world.react("adm", ballot, "1️⃣")
    await world.do("ana", "next D-1")
    assert not ballot.seeded
    assert await winner(world) == "Riga"
    assert "Riga beats every other option head to head" in world.thread()[-1].text


async def test_breaking_a_tie_needs_a_reason_or_a_debate(world):
    await hold(world, ana="2", ben="5")
    await world.do("ana", "next D-1")
    assert await winner(world) is None
    assert "a tie between Rome and Bern" in (await world.refused("ana", "decide D-1 accept")).message.replace(
        "“", ""
    ).replace("”", "")
    assert "Breaking a tie needs a reason" in (await world.refused("ana", "decide D-1 Rome")).message
    form = (await world.press("ana", world.dms("ana")[-1], "Debate the top two")).form
    await world.entry.submit(
        world.chat.actor_in("ana", "general"), form.action, {b.name: b.value for b in form.blanks}, event="e"
    )
    assert list((await world.debate("D-2")).options.values()) == ["Rome", "Bern"]
    await world.do("ana", "decide D-1 Rome --reason Warmer.")
    assert (await world.debate()).resolution.text == "Rome"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--mode vote --option " + " | ".join("abcdefghijk"), "A vote needs 2 to 10 options, not 11."),
        ("--mode vote --option Oslo", "not 1"),
        (PLACES, "--mode vote"),
        ("--ballot ranked", "Add --mode vote"),
        ("--mode vote --pro <@ben>", "nobody argues"),
        ("--mode vote --rounds 2", "no rounds"),
        ("--mode discussion --secret", "has no vote"),
        ("--mode vote --voter economist", "is not a person"),
    ],
)
async def test_a_vote_that_cannot_be_held_is_refused_and_leaves_nothing(world, flags, cause):
    assert cause in (await world.refused("ana", f"start Where do we meet? {flags}")).message
    assert not (await world.do("ana", "list --all")).topics


async def test_bad_and_late_votes_change_nothing(world):
    await hold(world, "--ballot ranked", ben="2 > 1")
    before = (await world.debate()).tally.preferred
    for line in (
        "vote D-1 1 > 1",
        "vote D-1 1 > 7",
        "role join D-1 2",
        "role join D-1 judge",
        "ask D-1 2 Why?",
    ):
        await world.refused("ben", line)
    for line in ("judge D-1", "next D-1 --rounds 1"):
        await world.refused("ana", line)
    await world.advance(hours=24)
    assert "The vote has closed" in (await world.refused("ben", "vote D-1 1")).message
    assert not any("Rank them" in message.text for message in world.thread())
    debate = await world.debate()
    assert (debate.phase, debate.tally.preferred) == (Phase.DECISION, before)
