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
