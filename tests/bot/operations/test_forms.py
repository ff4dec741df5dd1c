"""A form opens only for those whose command would be accepted."""

import pytest

from bot.commands.button_ids import encode
from bot.commands.catalog.buttons import OpenForm
from bot.rules.refusal import Refusal
from storage.tables.workspaces import AuditRow


async def open_form(world, person, name):
    actor = world.chat.actor_in(person, "general")
    try:
        wanted = await world.dispatcher.dispatch(actor, OpenForm(topic="D-1", name=name))
    except Refusal as refusal:
        return refusal.code
    return "asks why" if wanted.overriding else "opens"


@pytest.mark.parametrize(
    ("name", "for_conductor", "for_admin", "for_observer"),
    [
        ("decide", "opens", "asks why", "not_bound"),
        ("round", "opens", "asks why", "not_bound"),
        ("participants", "opens", "opens", "not_bound"),
        ("options", "opens", "not_bound", "not_bound"),
        ("rule", "not_bound", "not_bound", "not_bound"),
        ("post", "opens", "opens", "opens"),
    ],
)
async def test_who_may_open_a_form(world, name, for_conductor, for_admin, for_observer):
    await world.open_copy("--pause manual")
    outcomes = [await open_form(world, person, name) for person in ("ana", "adm", "ben")]
    assert outcomes == [for_conductor, for_admin, for_observer]
    assert not await world.rows(AuditRow)


async def blanks(world, name, topic="D-1"):
    reply = await world.entry.press(
        world.chat.actor_in("ana"), encode(OpenForm(topic=topic, name=name)), event=""
    )
    return {blank.name: blank for blank in reply.form.blanks}


async def submit(world, name, values):
    action = encode(OpenForm(topic="D-1", name=name))
    return await world.entry.submit(world.chat.actor_in("ana"), action, values, event="")


async def test_a_decision_needs_an_option_or_own_words_and_not_both(world):
    await world.open_copy("--pause manual")
    assert not (await blanks(world, "decide"))["decision"].required
    assert (await submit(world, "decide", {"decision": "", "reason": "Cost"})).refusal.field == "decision"
    assert not (await submit(world, "decide", {"wording": "Neither, for now"})).refusal
    assert (await world.do("ana", "record show DR-001")).record.decision.text == "Neither, for now"


async def test_without_a_model_nothing_promises_one(world):
    assert "Moot proposes" in (await blanks(world, "start", ""))["option"].hint
    await world.people_alone()
    assert "Yes or No" in (await blanks(world, "start", ""))["option"].hint
    await world.open("--pause manual")
    assert "web research" not in world.channel()[0].text


async def test_a_questions_dm_has_a_button_until_it_is_answered(world):
    await world.open("--pro <@ben> --pause manual")
    await world.do("cy", "ask D-1 pro Who runs it?")
    reply = await world.press("ben", world.dms("ben")[-1], "Answer", channel=None)
    assert reply.form.intro == "Who runs it?"
    await world.do("ben", "answer D-1 Q1 The rota.")
    assert [list(dm.buttons) for dm in world.dms("ben") if "Who runs it?" in dm.text] == [["Mark as read"]]


async def test_a_what_if_is_offered_only_once_there_are_claims(world):
    await world.open_copy("--pause manual")
    assert not [label for message in world.chat.messages for label in message.buttons if "What if" in label]
    await world.do("ana", "next D-1")
    await world.do("ana", "evidence D-1 Redis lost no jobs in the second trial.")
    assert not (await world.press("cy", world.thread()[-1], "What if E2 is wrong?")).refusal


@pytest.mark.slow
async def test_a_long_list_of_choices_keeps_every_one_and_takes_one(world):
    await world.open("--pause 0 --depth deep --option a|b|c|d")
    debate = await world.debate()
    lists = {name: blank for name, blank in (await blanks(world, "challenge")).items() if blank.choices}
    assert [len(blank.choices) <= 25 for blank in lists.values()] == [True, True]
    assert [key for blank in lists.values() for key, _ in blank.choices] == ["E1", *debate.claims]
    first, second = lists
    last = lists[second].choices[-1][0]
    both = await submit(world, "challenge", {first: "C1", second: last, "text": "Wrong"})
    assert "only one" in both.refusal.message
    assert not (await submit(world, "challenge", {first: ""})).refusal
    assert [challenge.target for challenge in (await world.debate()).open_challenges] == [last]
