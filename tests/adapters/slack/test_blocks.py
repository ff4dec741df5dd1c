"""Any card and any form, against the stand-in's own statement of Slack's limits."""

from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from adapters.slack import blocks, modals
from bot.cards.blocks import (
    Actions,
    Blank,
    Bold,
    Button,
    Card,
    Entering,
    Fields,
    File,
    Form,
    Link,
    Look,
    Mention,
    Moment,
    Text,
    Typed,
    heading,
    small,
    text,
)
from bot.cards.split import split
from bot.commands.catalog.debating import Help
from bot.rules.identity import Identity
from tests.standins.slack import reading
from tests.standins.slack.limits import check_message, check_view

AWKWARD = [
    "<!channel> ",
    "<@UEVE>",
    "@here",
    "*b* _i_ `c` ",
    "&amp;",
    ":+1:",
    "😀",
    '"\\',
    "\n",
    " ",
    "word ",
]
SHORT = st.sampled_from(AWKWARD) | st.text(max_size=12)
WORDS = st.builds(
    lambda piece, times: (piece * times)[:7000], SHORT, st.sampled_from([1, 1, 1, 20, 80, 1600])
)
PEOPLE = st.builds(Identity, key=st.sampled_from(["UANA", "WBEN"]), name=SHORT)
SPANS = st.lists(
    st.one_of(
        WORDS,
        st.builds(Bold, WORDS),
        st.builds(Link, WORDS, st.just("https://acme.example/archives/C1")),
        st.builds(Typed, SHORT),
        st.builds(Mention, PEOPLE, st.booleans()),
        st.just(Moment(datetime(2030, 1, 7, 9, tzinfo=UTC))),
    ),
    max_size=4,
).map(tuple)
BUTTONS = st.lists(st.builds(Button, WORDS, st.just(Help()), st.booleans()), max_size=5).map(tuple)
TEXTS = st.builds(Text, SPANS, st.sampled_from(Look))
BLOCKS = st.one_of(
    TEXTS,
    st.builds(Fields, st.lists(st.tuples(SHORT, SPANS), max_size=10).map(tuple)),
    st.builds(Actions, BUTTONS),
    st.builds(File, WORDS, st.just(b"x"), WORDS),
)
CARDS = st.builds(Card, WORDS, st.lists(BLOCKS, max_size=5).map(tuple))
BLANKS = st.builds(
    dict,
    label=WORDS,
    entering=st.sampled_from(Entering),
    required=st.booleans(),
    hint=WORDS,
    value=WORDS | st.sampled_from(["a", "<@UANA>"]),
    choices=st.lists(st.tuples(st.sampled_from("abc"), WORDS), max_size=4).map(tuple),
)


def messages(card):
    return [blocks.message(part) for part in split(card, blocks.fits)]


def spans_of(block):
    if isinstance(block, Fields):
        return [span for _, spans in block.items for span in spans]
    return block.spans if isinstance(block, Text) else ()


@given(CARDS)
def test_any_card_is_within_the_limits_keeps_its_buttons_and_pings_only_those_addressed(card):
    sent = messages(card)
    for message in sent:
        check_message(message)
    check_view(blocks.home(card), "home")
    spans = [span for block in card.blocks for span in spans_of(block)]
    addressed = {span.who.key for span in spans if isinstance(span, Mention) and span.ping}
    assert set().union(*map(reading.pings, sent)) == addressed
    offered = sum(len(block.buttons) for block in card.blocks if isinstance(block, Actions))
    assert len(reading.buttons(sent)) == offered


@given(st.lists(st.tuples(WORDS, WORDS, st.sampled_from(Look)), max_size=5))
def test_splitting_loses_no_character_and_shows_markup_as_typed(parts):
    card = Card("", (text("Start"), *(Text((one, Bold(two)), look) for one, two, look in parts)))
    shown = "".join(
        reading.words(part) for part in map(blocks.render, (c.blocks for c in split(card, blocks.fits)))
    )
    written = "Start" + "".join(one + two for one, two, _ in parts)
    assert "".join(shown.split()) == "".join(written.split())


@given(WORDS, WORDS, st.lists(BLANKS, max_size=5))
def test_any_form_is_within_the_limits_and_gives_back_the_text_that_it_started_with(title, intro, drawn):
    form = Form("form?", title, title, tuple(Blank(f"b{n}", **blank) for n, blank in enumerate(drawn)), intro)
    view = modals.modal(form, "{}")
    check_view(view, "modal")
    assert not reading.pings(view)
    untouched = {
        block["block_id"]: {"value": {"value": block["element"].get("initial_value")}}
        for block in view["blocks"]
        if block["type"] == "input"
    }
    values, _ = modals.entered(view | {"state": {"values": untouched}})
    typed = {b.name: b.value for b in form.blanks if b.entering in (Entering.LINE, Entering.PARAGRAPH)}
    assert {name: values[name] for name in typed} == typed


def test_a_card_of_many_blocks_takes_several_messages_and_the_home_tab_says_that_there_is_more():
    card = Card("Many", tuple(small(f"line {number}") for number in range(120)))
    assert [len(message["blocks"]) for message in messages(card)] == [50, 50, 20]
    view = blocks.home(card)
    check_view(view, "home")
    assert "There is more: /debate inbox" in reading.words(view["blocks"][-1:])


def test_nothing_is_left_for_slack_to_parse_or_unfurl():
    message = blocks.message(Card("<!here> & co", (heading("R&D <b>"), heading("Plain"), small("*x*"))))
    assert [block["type"] for block in message["blocks"]] == ["rich_text", "header", "context"]
    assert message["text"] == "&lt;!here&gt; &amp; co"
    assert [message[key] for key in ("mrkdwn", "unfurl_links", "unfurl_media")] == [False] * 3
