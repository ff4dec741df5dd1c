"""Any card with any text stays within Discord's limits, loses nothing, and pings only those addressed."""

import re

from hypothesis import given
from hypothesis import strategies as st
from simcord.components import COMPONENTS_V2_FLAG, validate_components, walk_components

from adapters.discord import messages
from adapters.discord.markdown import literal, paragraph
from bot.cards.blocks import Actions, Bold, Button, Card, Fields, File, Link, Look, Mention, Text, Typed, text
from bot.cards.split import split
from bot.commands.button_ids import MAX_ACTION_CHARS
from bot.commands.catalog.debating import Help, Status
from bot.rules.identity import Identity
from tests.standins.discord_limits import AWKWARD_TEXT, message_faults, shown

SERVER = str(2**64 - 1)
URL = "https://discord.com/channels/1/2"

people = st.builds(Mention, st.sampled_from([Identity(key=str(n)) for n in (1, 2, 3)]), st.booleans())
spans = st.lists(
    AWKWARD_TEXT
    | st.builds(Bold, AWKWARD_TEXT)
    | st.builds(Typed, AWKWARD_TEXT.map(lambda words: words[:60]))
    | st.builds(Link, AWKWARD_TEXT, st.just(URL))
    | people,
    max_size=4,
).map(tuple)
buttons = st.builds(Button, AWKWARD_TEXT, st.just(Status(topic="D-1")), st.booleans())
blocks = (
    st.builds(Text, spans, st.sampled_from(Look))
    | st.builds(Fields, st.lists(st.tuples(AWKWARD_TEXT, spans), max_size=4).map(tuple))
    | st.builds(Actions, st.lists(buttons, max_size=5).map(tuple))
    | st.builds(File, AWKWARD_TEXT, st.binary(max_size=4), AWKWARD_TEXT)
)
cards = st.builds(Card, st.just(""), st.lists(blocks, max_size=12).map(tuple))


def all_spans(card):
    for block in card.blocks:
        if isinstance(block, Text):
            yield from block.spans
        elif isinstance(block, Fields):
            for name, inner in block.items:
                yield from (f"{name}:", *inner)


def meant(span):
    if isinstance(span, Mention):
        return f"@{span.who.key}"
    return f"/debate{span.text}" if isinstance(span, Typed) else getattr(span, "text", span)


def essence(words):
    """Without spacing, the stand-in for an empty message, and the word that carries a link."""
    return re.sub(r"\s|…", "", words).replace("(open)", "")


@given(cards)
async def test_any_card_fits_loses_no_text_and_pings_only_those_addressed(card):
    read, pressable, attached, allowed = [], 0, 0, set()
    for part in split(card, messages.fits):
        drawn = messages.render(part, SERVER, messages.marker("key"))
        components = drawn.view.to_components()
        validate_components(components, flags=COMPONENTS_V2_FLAG)
        assert message_faults({"components": components}, drawn.files) == []
        read += [shown(c["content"]) for c in walk_components(components) if c["type"] == 10]
        pressable += sum(c["type"] == 2 for c in walk_components(components))
        attached += len({file.filename for file in drawn.files})
        policy = drawn.mentions.to_dict()
        assert policy["parse"] == []
        allowed |= set(map(str, policy["users"]))

    # A command that is cut in two gets its prefix twice.
    expected = "".join(map(meant, all_spans(card)))
    assert essence("".join(read)).replace("/debate", "") == essence(expected).replace("/debate", "")
    assert pressable == sum(len(block.buttons) for block in card.blocks if isinstance(block, Actions))
    assert attached == sum(isinstance(block, File) for block in card.blocks)
    assert allowed == {span.who.key for span in all_spans(card) if isinstance(span, Mention) and span.ping}


@given(AWKWARD_TEXT)
def test_text_is_shown_exactly_as_written(words):
    assert shown(literal(words)) == words


def test_markup_cannot_form_across_two_spans():
    assert paragraph(text("1", ". first")) == r"1\. first"
    assert paragraph(text(Bold("a"), "", Bold("b "), "c")) == "**ab** c"


def test_many_short_blocks_are_split_before_they_pass_forty_components():
    card = Card("", tuple(text(str(number)) for number in range(60)))
    assert [len(part.blocks) for part in split(card, messages.fits)] == [39, 21]


def test_the_longest_action_in_the_last_button_fits_a_custom_id():
    action = Button("", Help(about="x" * (MAX_ACTION_CHARS - len("help?about=")))).action
    made = messages.custom_id(SERVER, action, messages.MAX_COMPONENTS)
    assert len(made) <= 100
    assert messages.read_custom_id(made) == (SERVER, action)


async def test_a_file_that_is_too_large_is_named_instead_of_sent():
    drawn = messages.render(Card("", (File("map.png", bytes(11 * 2**20), ""),)), SERVER)
    assert not drawn.files
    assert "map.png is over" in str(drawn.view.to_components())
