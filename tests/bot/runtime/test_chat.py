"""Forms and typed text, as an adapter hands them in."""

import asyncio

import pytest

from bot.commands.grammar import Upload
from bot.runtime.chat import ChatEntry
from bot.runtime.chat_lines import Via
from tests.standins.chat import buttons, words


@pytest.fixture
async def ben(world):
    await world.open_copy("--pro <@ben> --con <@cy> --pause 0")
    return world.chat.actor_in("ben", "general")


async def turn_form(world, entry, actor):
    await world.settle()
    return (await entry.press(actor, world.channel()[0].buttons["Take my turn"].action, event="")).form


def values(form):
    return {blank.name: blank.value for blank in form.blanks if blank.value}


@pytest.mark.parametrize("whole", [True, False])
async def test_a_long_form_comes_in_pages_and_optional_ones_can_be_skipped(world, ben, whole):
    await world.do("ben", "argue Simpler.")
    await world.do("cy", "argue Faster.")
    entry = ChatEntry(world.context, page=5)
    form = await turn_form(world, entry, ben)
    assert (len(form.blanks), form.submit) == (5, "Next")
    offered = buttons(
        (await entry.submit(ben, form.action, {"answer.P1": "So.", "text": "Cheap."}, event="1")).card
    )
    assert not (await world.debate()).handed_in
    reply = await entry.press(ben, offered["Continue" if whole else "Send now"].action, event="2")
    if whole:
        await entry.submit(ben, reply.form.action, {"wrong_if": "A bill."}, event="3")
    debate = (await world.do("cy", "argue Stay. --answer P2=So.")).debate
    assert (debate.claims["C3"].move.text, debate.claims["C3"].move.falsifier) == (
        "Cheap.",
        "A bill." * whole,
    )


async def test_a_refused_form_keeps_its_text_for_its_author_across_a_restart(world, ben):
    form = await turn_form(world, world.entry, ben)
    await world.do("ana", "signal pro Wait. --priority H")
    assert (await world.entry.submit(ben, form.action, {"text": "Simpler."}, event="1")).refusal
    await world.restart()
    assert values(await turn_form(world, world.entry, ben)) == {"text": "Simpler."}
    assert values(await turn_form(world, world.entry, world.chat.actor_in("cy", "general"))) == {}


async def test_a_form_sent_twice_counts_once_and_does_not_fill_the_next_rounds(world, ben):
    form = await turn_form(world, world.entry, ben)
    first, repeated, second = [
        await world.entry.submit(ben, form.action, {"text": "Simpler."}, event=e) for e in "112"
    ]
    assert (first.refusal, repeated.card) == (None, None)
    assert "is replaced" in words(second.card)
    await world.do("cy", "argue Faster.")
    assert values(await turn_form(world, world.entry, ben)) == {}


async def test_a_double_click_moves_the_debate_one_step(any_world):
    await any_world.open_copy("--pause manual")
    await any_world.do("ana", "next")
    action, ana = any_world.channel()[0].buttons["Continue"].action, any_world.chat.actor_in("ana", "general")
    replies = await asyncio.gather(*(any_world.entry.press(ana, action, event=event) for event in "12"))
    assert [reply.refusal.code for reply in replies if reply.refusal] == ["stale"]


async def test_a_form_is_refused_before_it_is_filled_in_by_somebody_without_the_seat(world, ben):
    assert (await world.press("di", world.channel()[0], "Take my turn")).refusal.code == "not_bound"


@pytest.mark.parametrize(
    ("line", "code"),
    [("argue Secret.", "not_private"), ("signal con Psst", "not_private"), ("thanks!", "unknown_command")],
)
async def test_a_mention_takes_no_secret_and_starts_no_debate_by_accident(world, ben, line, code):
    assert (await world.entry.typed(ben, line, event="1", via=Via.MENTION)).refusal.code == code


async def test_a_confirmation_that_meets_open_questions_offers_to_defer_them(world):
    await world.open_copy()
    await world.react("ben", world.ballot(), "👍")
    await world.do("ana", "next")
    await world.do("ben", "ask conductor When?")
    reply = await world.press("ana", world.channel()[0], "Confirm")
    assert "unanswered" in words(reply.card)
    assert "--defer" not in words(reply.card)
    await world.entry.press(
        world.chat.actor_in("ana"), buttons(reply.card)["Defer them and go on"].action, event="e"
    )
    assert (await world.debate()).resolution.record == "DR-001"


async def test_a_file_sent_alone_is_evidence_and_a_sealed_question_is_not_taken_from_a_mention(world):
    await world.open_copy("--pause manual")
    await world.entry.typed(
        world.chat.actor_in("ana", None), "", event="a", via=Via.DM, uploads=[Upload.of("b.md", b"More.")]
    )
    assert list((await world.debate()).evidence) == ["E1", "E2"]
    reply = await world.entry.typed(
        world.chat.actor_in("ana"), "start Close it? --sealed", event="b", via=Via.MENTION
    )
    assert reply.refusal.code == "not_private"


VOTE = "start Where do we meet? --mode vote --option Oslo | Rome"


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ({}, "The decision is missing."),
        ({"decision": "option2"}, "Going against the vote needs a reason."),
        ({"decision": "option1"}, "D-1 cannot close with Q1 (to conductor) unanswered."),
        ({"decision": "option1", "review": "soon"}, "“Review on” cannot be “soon”."),
    ],
)
async def test_a_forms_refusal_names_no_flag_or_command(world, typed, told):
    for name, line in (("ana", VOTE), ("ben", "vote Oslo"), ("ben", "ask conductor What is the budget?")):
        await world.do(name, line)
    form = (await world.press("ana", world.channel()[0], "Decide…")).form
    refusal = (await world.entry.submit(world.chat.actor_in("ana"), form.action, typed, event="1")).refusal
    assert refusal.message.startswith(told)
    assert "--" not in refusal.message
    assert not refusal.hint


async def test_a_typed_command_is_still_told_its_flag(world):
    await world.do("ana", VOTE)
    await world.do("ben", "vote Oslo")
    assert (await world.refused("ana", "decide D-1 Rome")).message.endswith("needs a reason. Add --reason.")


async def test_a_button_says_that_it_only_asks_for_approval_and_the_approver_sees_their_answer(world):
    for name, line in (("ana", f"{VOTE} --approver <@lee>"), ("ben", "vote Oslo"), ("ana", "next")):
        await world.do(name, line)
    assert "Confirm" not in world.channel()[0].buttons
    card = (await world.press("ana", world.channel()[0], "Ask for approval")).card
    assert words(card).endswith("It has been put to Lee.")
    assert list(buttons(card)) == ["Decide…"]

    await world.press("lee", world.dms("lee")[-1], "Approve", channel=None)
    assert "You have approved this." in world.dms("lee")[-1].text
    assert list(world.dms("lee")[-1].buttons) == ["Object…"]
    assert not (await world.press("ana", world.channel()[0], "Confirm")).refusal


async def test_in_a_dm_the_record_form_is_offered_for_the_whole_workspace(world):
    ana = world.chat.actor_in("ana", None)
    reply = await world.entry.typed(ana, "record add", event="1", via=Via.DM)
    assert reply.form is None
    [offer] = buttons(reply.card).values()
    form = (await world.entry.press(ana, offer.action, event="2")).form
    assert form.intro.startswith("The whole workspace can find")
    await world.entry.submit(ana, form.action, {"decision": "Use Datadog"}, event="3")
    assert (await world.do("ben", "record show DR-1", channel="random")).record.decision.text == "Use Datadog"


async def test_a_channels_record_form_never_writes_for_the_whole_workspace(world):
    form = (await world.entry.typed(world.chat.actor_in("ana", "general"), "record add", event="1")).form
    having_left = world.chat.actor_in("ana", None)
    reply = await world.entry.submit(having_left, form.action, {"decision": "Use Datadog"}, event="2")
    assert reply.refusal.code == "needs_channel"


async def test_in_a_dm_the_start_form_offers_only_what_can_start_there(world):
    ana = world.chat.actor_in("ana", None)
    form = (await world.entry.typed(ana, "", event="1")).form
    assert "start it in a channel" in form.intro
    reply = await world.entry.submit(ana, form.action, values(form) | {"question": "Tea?"}, event="2")
    assert "It runs by DM" in words(reply.card)


@pytest.mark.parametrize(
    ("name", "steers", "leaves"), [("ana", True, False), ("ben", False, True), ("dee", False, False)]
)
async def test_more_offers_people_only_what_they_can_do(world, ben, name, steers, leaves):
    offered = buttons((await world.press(name, world.channel()[0], "More…")).card)
    assert "Ask" in offered
    assert ("End" in offered, "Hold" in offered, "Leave my seat" in offered) == (steers, steers, leaves)
