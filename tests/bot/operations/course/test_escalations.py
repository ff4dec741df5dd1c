"""Deadlines, and what happens when nobody acts."""

import pytest

from bot.rules.topic.transcript import Override
from storage.vocabulary import Cause, Phase, State


async def ben_is_late(world, flags="", **where):
    await world.open(f"--pro <@ben> --rounds 1 --pause 0 {flags}", **where)
    await world.advance(hours=24)
    return world.dms("ana")[-1]


def asked(world, name):
    return [message for message in world.dms(name) if "missed the deadline" in message.text]


async def test_a_person_is_reminded_halfway_once_and_never_forfeits_silently(any_world):
    world = any_world
    await world.open_copy("--pro <@ben> --pause 0")
    for hours, reminders, escalations in [(11, 0, 0), (1, 1, 0), (11, 1, 0), (1, 1, 1)]:
        await world.advance(hours=hours)
        assert sum("Reminder" in message.text for message in world.dms("ben")) == reminders
        assert len(asked(world, "ana")) == escalations
    assert (await world.do("ben", "argue Late, but here.")).debate.escalations == ()
    assert not world.dms("ana")[-1].buttons


async def test_extending_gives_a_new_deadline(world):
    await world.press("ana", await ben_is_late(world), "Extend 24 h", channel=None)
    await world.advance(hours=23)
    assert not (await world.debate()).escalations
    await world.advance(hours=1)
    assert len(asked(world, "ana")) == 1


@pytest.mark.parametrize(("button", "turns"), [("Hand to a persona", 2), ("Go on without", 1)])
async def test_an_escalations_button_moves_the_debate_on(world, button, turns):
    await world.press("ana", await ben_is_late(world), button, channel=None)
    debate = await world.debate()
    assert (debate.phase, len(debate.turns), debate.escalations) == (Phase.VOTE, turns, ())


@pytest.mark.parametrize("button", ["Decide…", "Abandon…"])
async def test_an_escalations_form_ends_the_debate(world, button):
    form = (await world.press("ana", await ben_is_late(world), button, channel=None)).form
    await world.entry.submit(
        world.chat.actor_in("ana"), form.action, {"decision": "con", "reason": "Time."}, event="1"
    )
    assert bool((await world.debate()).resolution.record) == (button == "Decide…")


async def test_a_side_stays_excused_until_its_own_seat_changes(world):
    await world.open_copy("--pro <@ben> --con <@cy> --pause 0")
    await world.do("ana", "next --without pro")
    assert [s.name for s in (await world.do("di", "role join observer")).debate.awaited_sides] == ["con"]
    assert len((await world.do("ana", "role rotate pro <@di> --cursor head")).debate.awaited_sides) == 2


async def test_with_one_side_left_the_conductor_decides(world):
    await world.open_copy("--pro <@ben> --con <@cy> --pause 0")
    await world.do("cy", "role leave")
    assert [e.cause for e in (await world.debate()).escalations] == [Cause.EMPTY_SEAT]
    await world.press("ana", world.dms("ana")[-1], "Go on without")
    assert "The decision is yours." in world.dms("ana")[-1].text


async def test_an_escalation_is_repeated_once_and_then_goes_to_the_admins(world):
    await ben_is_late(world)
    for conductor, admin in [(2, 0), (2, 1), (2, 1)]:
        await world.advance(hours=24)
        assert (len(asked(world, "ana")), len(asked(world, "adm"))) == (conductor, admin)
    await world.press("adm", asked(world, "adm")[0], "Go on without", channel=None)
    debate = await world.debate()
    assert (debate.phase, [entry.author.key for entry, _ in debate.said(Override)]) == (Phase.VOTE, ["adm"])


@pytest.mark.parametrize(("flags", "channel"), [("--sealed", "general"), ("", "vault")])
async def test_an_admin_without_access_gets_only_the_id_the_conductor_and_abandon(world, flags, channel):
    world.chat.private, world.chat.members = {"vault"}, {"vault": {"ana", "ben"}}
    await ben_is_late(world, flags, channel=channel)
    assert (await world.refused("adm", "end D-1 --abandon --reason Early.")).code == "not_found"
    await world.advance(hours=24)
    await world.advance(hours=24)
    (notice,) = world.dms("adm")
    assert list(notice.buttons) == ["Abandon"]
    reply = await world.press("adm", notice, "Abandon", channel=None)
    assert "Postgres" not in repr(notice) + repr(reply)
    debate = await world.debate(channel=None)
    assert (debate.course.state, debate.latest(Override).as_role) == (State.RESOLVED, "conductor")


async def test_a_new_conductor_is_asked_what_the_last_left_open(world):
    await ben_is_late(world)
    await world.do("ana", "role rotate conductor <@di> --cursor copy")
    await world.press("di", asked(world, "di")[0], "Go on without")
    await world.do("ben", "vote accept")
    await world.do("di", "next")
    await world.do("di", "role rotate conductor <@ed> --cursor copy")
    assert "Confirm" in world.dms("ed")[-1].buttons


async def test_anybody_in_the_topic_can_escalate(world):
    await world.open_copy("")
    await world.do("di", "escalate The options are wrong.")
    assert "The options are wrong." in world.dms("ana")[-1].text
    await world.press("ana", world.dms("ana")[-1], "Mark as handled")
    assert not (await world.debate()).escalations


async def test_fourteen_idle_days_abandon_a_topic_and_defer_its_questions_even_after_a_restart(world):
    await world.open_copy("")
    await world.advance(days=5)
    await world.do("di", "ask conductor Who pays?")
    await world.advance(days=13)
    assert (await world.debate()).is_open
    await world.stop()
    await world.advance(days=40)
    await world.restart()
    debate = await world.debate()
    assert (debate.resolution.text, debate.answers["Q1"].deferred) == ("Abandoned", True)
