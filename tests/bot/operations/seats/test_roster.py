"""Seats, overrides, signals and the inbox."""

import asyncio

import pytest

from bot.rules.refusal import Refusal
from bot.rules.topic.drafts import TurnDraft
from bot.rules.topic.transcript import Override, Post
from storage.tables.topics import SignalRow
from storage.tables.workspaces import AuditRow
from storage.vocabulary import Phase

PEOPLE = "--pro <@ben> --con <@cy> --pause 0"


async def unread(world, name, flags=""):
    return [signal.text for mail in (await world.do(name, f"inbox {flags}")).mail for signal in mail.signals]


async def test_one_of_many_who_race_for_a_seat_gets_it(any_world):
    await any_world.open("--pro open")
    joins = (any_world.do(f"p{n}", "role join pro") for n in range(6))
    refused = [r.code for r in await asyncio.gather(*joins, return_exceptions=True) if isinstance(r, Refusal)]
    assert refused == ["seat_taken"] * 5


async def test_turns_that_arrive_together_complete_the_round_once(any_world):
    await any_world.open(f"{PEOPLE} --rounds 1")
    await asyncio.gather(any_world.do("ben", "argue Simpler."), any_world.do("cy", "argue Faster."))
    debate = await any_world.debate()
    assert (list(debate.claims), debate.phase) == (["C1", "C2"], Phase.VOTE)


async def test_nobody_holds_two_sides_or_changes_sides_with_a_hidden_turn(world):
    await world.open_copy(PEOPLE)
    await world.do("cy", "role leave")
    assert (await world.refused("ben", "role join con")).code == "two_seats"
    assert (await world.refused("ana", "role rotate judge <@ben> --cursor head")).code == "two_seats"
    await world.do("ben", "argue Simpler.")
    await world.do("ben", "role leave")
    assert (await world.refused("ben", "role join con")).code == "two_seats"
    assert [(r.role, r.holder.key) for r in (await world.do("di", "role list")).retired] == [
        ("pro", "ben"),
        ("con", "cy"),
    ]


async def test_a_persona_keeps_its_side(world):
    persona = (await world.open_copy("--rounds 1 --pause 0")).role("pro").holder.key
    await world.do("ana", "role rotate pro <@ben> --cursor head")
    assert (await world.refused("ana", f"role rotate con {persona} --cursor head")).code == "two_seats"


async def test_somebody_seated_by_another_is_told_and_can_leave(world):
    await world.open("--pro <@ben>")
    await world.press("ben", world.dms("ben")[0], "Leave", channel=None)
    assert (await world.debate()).role("pro").holder is None
    assert (await world.refused("ana", "next")).code == "empty_seat"
    assert (await world.refused("ana", "role leave")).code == "needs_conductor"


@pytest.mark.parametrize(("cursor", "inherited"), [("head", []), ("copy", ["b"]), ("replay", ["a", "b"])])
async def test_a_successor_inherits_the_roles_signals_by_cursor_mode_and_no_personal_one(
    world, cursor, inherited
):
    await world.open_copy(PEOPLE)
    await world.do("ana", "signal pro a")
    await world.do("ben", "inbox --ack")
    await world.do("ana", "signal pro b")
    await world.do("ana", "signal <@ben> personal")
    await world.do("ana", f"role rotate pro <@di> --cursor {cursor}")
    await world.do("ana", "signal pro c")
    assert (await unread(world, "di"), await unread(world, "ben")) == ([*inherited, "c"], ["personal"])


@pytest.mark.parametrize("name", ["ana", "adm"])
async def test_conductors_and_admins_speak_for_a_role_only_by_an_attributed_override(world, name):
    await world.open_copy(PEOPLE)
    assert (await world.refused(name, "post Hello --role pro")).code == "not_bound"
    assert (await world.refused("di", "post Hello --role pro --override Away.")).code == "not_bound"
    debate = (await world.do(name, "post Hello --role pro --override Away.")).debate
    assert [(e.author.key, o.as_role, o.text) for e, o in debate.said(Override)] == [(name, "pro", "Away.")]
    assert [row.actor for row in await world.rows(AuditRow)] == [name]


async def test_whoever_is_in_the_channel_posts_as_an_observer(world):
    world.chat.members["general"] = {"ana", "di"}
    await world.open("")
    assert (await world.do("di", "post Hello --role observer")).entry.role == "observer"
    assert (await world.refused("ed", "post D-1 Hello", channel="random")).code == "not_in_channel"
    assert (await world.do("adm", "admin compact D-1", channel=None)).entry.role != "conductor"


async def test_checking_the_inbox_moves_nothing_and_acknowledging_only_goes_forward(any_world):
    world = any_world
    await world.open_copy(PEOPLE)
    await world.do("ana", "signal pro low --priority L")
    await world.do("ana", "signal <@ben> high --priority H")
    assert await unread(world, "ben") == await unread(world, "ben", "--ack") == ["high", "low"]
    await world.press("ben", next(m for m in world.dms("ben") if "[L]" in m.text), "Mark as read")
    assert await unread(world, "ben") == []


async def test_unread_signals_outlast_their_debate_until_they_are_acknowledged(any_world):
    world = any_world
    await world.open("--pro <@ben> --con <@eve>")
    await world.do("ana", "signal pro Read by Ben")
    await world.do("ben", "inbox --ack")
    await world.do("ana", "role rotate pro <@cy> --cursor replay")
    for line in ("signal con To the role", "signal <@di> To the person", "decide pro"):
        await world.do("ana", line)

    for name, text in [("cy", "Read by Ben"), ("eve", "To the role"), ("di", "To the person")]:
        assert await unread(world, name) == [text]
        await world.do(name, "inbox --ack")
        assert await unread(world, name) == []
    assert await unread(world, "ben") == []


async def test_signals_sent_at_once_all_arrive(any_world):
    await any_world.open_copy(PEOPLE)
    await asyncio.gather(*(any_world.do("ana", f"signal pro n{n}") for n in range(8)))
    assert sorted(await unread(any_world, "ben")) == [f"n{n}" for n in range(8)]


async def test_an_urgent_signal_is_shown_before_a_turn_is_accepted(world):
    await world.open_copy(PEOPLE)
    await world.do("ana", "signal pro Mind the zebras. --priority H")
    assert "Mind the zebras." in (await world.refused("ben", "argue Simpler.")).message
    await world.do("ben", "inbox --ack")
    assert (await world.do("ben", "argue Simpler.")).debate.handed_in == {"pro"}


async def test_nobody_signals_the_judge(world):
    await world.open(f"{PEOPLE} --judge <@di>")
    for who in ("judge", "<@di>"):
        assert (await world.refused("ben", f"signal {who} Psst")).code == "judge_signal"


async def test_a_suggestion_reaches_only_its_persona_and_is_credited(world):
    await world.open_copy("--rounds 1")
    assert "in the open" in (await world.do("di", "signal pro Zebras like it. --suggest")).message
    await world.do("ana", "next")
    assert [c.data["assignment"]["role"] for c in world.model.calls if "Zebras" in c.text] == ["pro"]
    assert [[who.key for who in turn.credits] for _, turn in (await world.debate()).turns] == [["di"], []]


async def test_a_signal_to_a_person_does_not_reach_a_persona_of_the_same_name(world):
    namesake = (await world.open_copy("--rounds 1")).role("pro").holder.key
    await world.do("ana", f"signal <@{namesake}> Zebras.")
    await world.do("ana", "next")
    assert ["Zebras" in call.text for call in world.model.calls_for(TurnDraft)] == [False, False]


async def test_an_addressed_post_is_all_or_nothing(world):
    await world.open_copy(PEOPLE)
    await world.refused("ana", "post Hello --to pro --to nobody")
    assert (await world.rows(SignalRow), (await world.debate()).latest(Post)) == ([], None)
    await world.do("ana", "post Hello --to pro --to <@di>")
    assert (
        await unread(world, "ben") == await unread(world, "di") == [(await world.debate()).latest(Post).text]
    )


async def test_a_sealed_topic_is_lost_on_leaving_and_kept_by_those_bound_at_its_end(any_world):
    world = any_world
    missing = vars(await world.refused("adm", "status D-1"))
    await world.open(f"{PEOPLE} --sealed")
    await world.do("cy", "role leave")
    await world.do("ana", "decide pro")
    assert (await world.do("ben", "record show DR-1", channel=None)).record.topic == "D-1"
    for name in ("cy", "adm"):
        assert vars(await world.refused(name, "status D-1")) == missing
        assert (await world.refused(name, "record show DR-1")).code == "not_found"
    assert not world.channel()
