"""Plain words get buttons, and a doubtful line never acts."""

import pytest

from bot.commands.grammar import Upload
from bot.runtime.chat_lines import Via
from storage.tables.workspaces import FormDraftRow
from tests.standins.chat import buttons, words

DECISION = "decide We chose Figma --reason The designers know it"


async def say(world, line, via=Via.SLASH, *, where="general", name="ana", uploads=()):
    """`where` is a channel, None for the DM, or "thread" for the first debate's."""
    thread = world.channel()[0].posted.message if where == "thread" else None
    actor = world.chat.actor_in(name, "general" if thread else where, thread=thread)
    reply = await world.entry.typed(actor, line, event="", via=via, uploads=uploads)
    await world.settle()
    return reply


async def press(world, reply, label, name="ana", channel="general"):
    action = buttons(reply.card)[label].action
    reply = await world.entry.press(world.chat.actor_in(name, channel), action, event="")
    await world.settle()
    return reply


@pytest.mark.parametrize(
    ("line", "via", "where", "offered"),
    [
        ("search Figma?", Via.SLASH, "general", ["search Figma", "Debate it"]),
        ("vote on lunch?", Via.SLASH, "general", ["vote 'on lunch'", "Debate it"]),
        ("status D-1?", Via.SLASH, "general", ["status D-1", "Debate it"]),
        ("post mortems or retros?", Via.SLASH, "general", ["post 'mortems or retros?'", "Debate it"]),
        ("stauts", Via.SLASH, "general", ["status", "Start a debate", "My inbox"]),
        ("singal pro Our offer is 40k", Via.SLASH, "general", []),
        ("status --wrong", Via.SLASH, "general", []),
        (
            "list of tools that we need",
            Via.DM,
            None,
            ["Debate it here, sealed", "Record it for the whole workspace", "Help"],
        ),
        ("hi", Via.DM, None, ["Start a debate", "My inbox", "Help"]),
        ("We go with Figma", Via.MENTION, "general", ["Debate it", "Record it as decided", "Help"]),
        ("thanks!", Via.MENTION, "thread", ["Where it stands", "Help"]),
        ("what would it cost?", Via.MENTION, "thread", ["Ask every side", "Where it stands", "Help"]),
        (DECISION, Via.SLASH, "general", ["Yes, decide D-1", "Record it as a new decision"]),
        ("decide accept", Via.DM, None, ["Yes, decide D-1"]),
        ("end --abandon --reason Moot.", Via.SLASH, "general", ["Yes, end D-1"]),
    ],
)
async def test_a_doubtful_line_changes_nothing_and_offers_what_it_may_mean(world, line, via, where, offered):
    before = await world.open_copy()
    posts = len(world.chat.messages)
    reply = await say(world, line, via, where=where)
    assert reply.refusal
    assert list(buttons(reply.card)) == offered
    assert (await world.debate(), len(world.chat.messages)) == (before, posts)


@pytest.mark.parametrize("line", ["read replicas or caching?", "read replicas?", "help desk or chat?"])
async def test_a_question_that_only_begins_like_a_command_is_debated(world, line):
    await say(world, f"{line} --pause manual")
    assert (await world.debate()).question == line


@pytest.mark.parametrize(("line", "where"), [("decide D-1 accept", "general"), ("decide accept", "thread")])
async def test_a_decision_that_names_its_debate_or_is_typed_in_it_needs_no_second_step(world, line, where):
    await world.open_copy()
    assert "Decided D-1" in words((await say(world, line, Via.MENTION, where=where)).card)


async def test_each_meaning_does_what_its_button_says(world):
    await world.open_copy()
    assert "D-1" in words((await press(world, await say(world, "search Redis?"), "search Redis")).card)
    await press(world, await say(world, "search Figma?"), "Debate it")
    assert (await world.debate("D-2")).question == "search Figma?"
    await press(world, await say(world, "what would it cost?", Via.MENTION, where="thread"), "Ask every side")
    assert {question.text for question in (await world.debate()).questions.values()} == {
        "what would it cost?"
    }


async def test_a_decision_about_something_else_is_recorded_and_leaves_the_debate_open(world):
    await world.open_copy()
    reply = await say(world, DECISION)
    assert "“Postgres or Redis?”" in words(reply.card)
    await press(world, reply, "Record it as a new decision")
    assert "The designers know it" in words((await say(world, "record show DR-001")).card)
    assert (await world.debate()).is_open


async def test_with_no_debate_open_a_decision_can_still_be_recorded(world):
    assert list(buttons((await say(world, DECISION)).card)) == ["Record it as a new decision"]


async def test_an_offer_outlives_a_restart_works_once_and_only_for_its_author(world):
    await world.open_copy()
    reply = await say(world, f"decide Neither. --reason {'Both cost too much. ' * 50}")
    await world.restart()
    assert (await press(world, reply, "Yes, decide D-1", "ben")).refusal.code == "stale"
    assert not (await press(world, reply, "Yes, decide D-1")).refusal
    assert (await press(world, reply, "Yes, decide D-1")).refusal.code == "stale"
    assert not await world.rows(FormDraftRow)


async def test_an_offer_that_came_by_dm_acts_where_the_line_was_typed(world):
    await press(world, await say(world, "We go with Figma", Via.MENTION), "Debate it", channel=None)
    assert (await world.debate()).channel == "general"


async def test_files_that_a_button_cannot_carry_are_not_dropped_in_silence(world):
    reply = await say(world, "look at this one", Via.DM, where=None, uploads=[Upload.of("a.md", b"A.")])
    assert "Send them again" in words(reply.card)
