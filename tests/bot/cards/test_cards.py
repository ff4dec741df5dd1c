import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from bot.cards.blocks import Bold, Card, Look, Text
from bot.cards.help import help_card
from bot.cards.split import split
from bot.cards.thread import buttons as offered
from bot.commands.button_ids import MAX_ACTION_CHARS, decode
from bot.commands.grammar import COMMANDS, build
from bot.rules.topic.debate import Escalation
from storage.vocabulary import Cause, Phase
from tests.standins.chat import words

SPANS = st.text(max_size=200) | st.builds(Bold, st.text(max_size=200))


@given(st.lists(st.builds(Text, st.lists(SPANS, max_size=4).map(tuple), st.sampled_from(Look)), max_size=5))
def test_splitting_keeps_every_character_in_order(blocks):
    card = Card("", tuple(blocks), reactions=("👍",))
    parts = split(card, lambda part: len(words(part)) <= 40)

    assert all(len(words(part)) <= 40 for part in parts)
    assert "".join(map(words, parts)).replace("\n", "") == words(card).replace("\n", "")
    assert [part.reactions for part in parts if part.reactions] == [parts[-1].reactions] == [("👍",)]


def test_help_fits_on_a_phone_and_the_rest_is_one_press_away():
    first = words(help_card(""))
    assert sum(len(line) // 40 + 1 for line in first.splitlines()) <= 14
    everything = words(help_card("all"))
    assert not [name for name, command in COMMANDS.items() if command.typed and name not in everything]


async def test_every_button_fits_a_platforms_id_and_reads_back_as_its_command(world):
    debate = replace(await world.open('--option "a | b | c" --pause 0'), id="D-99999")
    for phase in Phase:
        now = replace(debate, course=debate.course.model_copy(update={"phase": phase, "revision": 999}))
        stuck = [Escalation(999, cause, None, "side3", "", 0, now.active_at) for cause in Cause]
        for button in (
            *offered.for_status(now),
            *offered.for_more(now, now.conductor, admin=False),
            *(button for escalation in stuck for button in offered.for_escalation(now, escalation)),
        ):
            assert len(button.action) <= MAX_ACTION_CHARS
            assert build(*decode(button.action)) == button.command


async def test_the_status_card_names_the_deputy(world):
    await world.do("adm", "admin token create coder")
    await world.do("ana", "start Postgres or Redis?")
    assert "Deputy" not in world.channel()[0].text
    await world.do("ana", "role bind deputy agent:coder")
    assert re.search(r"Deputy: \S*coder", world.channel()[0].text)
