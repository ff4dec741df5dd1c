import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.catalog import debating as c
from bot.commands.catalog.buttons import EditOptions, SendForm, TakeOffer
from bot.commands.catalog.seats import JoinRole, RotateRole
from bot.commands.grammar import COMMANDS, build
from bot.commands.parser import Spilled, from_chat, parse, spell
from bot.commands.words import from_arguments, from_text
from bot.operations.dispatch import OPERATIONS
from bot.rules.refusal import Refusal


def read(line, aliases=()):
    return parse(from_text(line), aliases)


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("Should we move?", c.Start(question="Should we move?")),
        ("START Should we move?", c.Start(question="Should we move?")),
        ("“Tabs or spaces?” —rounds 2", c.Start(question="Tabs or spaces?", rounds=2)),
        ("Tabs or spaces? –Depth QUICK", c.Start(question="Tabs or spaces?", depth="quick")),
        ("--rounds=2 Isn't it Ana's turn?", c.Start(question="Isn't it Ana's turn?", rounds=2)),
        ("'Tis the season, or isn’t it?", c.Start(question="'Tis the season, or isn’t it?")),
        ('Is "done" done?', c.Start(question='Is "done" done?')),
        ("Should we ban --force on main?", c.Start(question="Should we ban --force on main?")),
        ("Redis — or not?", c.Start(question="Redis — or not?")),
        ("read replicas or caching?", c.Start(question="read replicas or caching?")),
        ("decide on Postgres or Redis?", c.Start(question="decide on Postgres or Redis?")),
        ("help desk or chat? --pause manual", c.Start(question="help desk or chat?", pause="manual")),
        ("record calls by default?", c.Start(question="record calls by default?")),
        (
            "Which? --option Keep it --option “Move it”",
            c.Start(question="Which?", option=("Keep it", "Move it")),
        ),
        ("Hire <@U1|Ana Li>? --pro <@U2|Ben Wu>", c.Start(question="Hire @Ana Li?", pro="<@U2|Ben Wu>")),
        ("status d12", c.Status(topic="d12")),
        ("ask D-12 pro Why now?", c.Ask(topic="D-12", role="pro", text="Why now?")),
        ("ask con Why now?", c.Ask(role="con", text="Why now?")),
        ("search “why now?”", c.Search(text="why now?")),
        ("post One\n  two", c.PostMessage(text="One\n  two")),
        ("Role Join d-3 con", JoinRole(topic="d-3", role="con")),
        ("D-1 status", c.Status(topic="D-1")),
        ("d3 role join con", JoinRole(topic="d3", role="con")),
        (
            "D-1 signal pro Is cost our weak spot?",
            c.SendSignal(topic="D-1", who="pro", text="Is cost our weak spot?"),
        ),
        ("D1 read replicas or caching?", c.Start(question="D1 read replicas or caching?")),
        ("Status?", c.Status()),
        ("help!", c.Help()),
        ("?", c.Help()),
        ("end?", c.Help(about="end")),
        ("role", c.Help(about="role")),
        ("vote --help", c.Help(about="vote")),
        ("*exit", c.End()),
        ("End Debate", c.End()),
        ("quit", c.End()),
        (
            'argue It is cheap --why we own it --answer "P1=No" --answer P2=It can wait --wrong-if it is not',
            c.Argue(
                text="It is cheap", why="we own it", answer=("P1=No", "P2=It can wait"), wrong_if="it is not"
            ),
        ),
    ],
)
def test_typed_text_is_forgiven(line, command):
    assert read(line) == command


def test_a_topics_name_stands_for_its_id_unless_it_is_the_only_text():
    assert read("post queue hello", {"queue"}) == c.PostMessage(topic="queue", text="hello")
    assert read("search queue", {"queue"}) == c.Search(text="queue")


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("staus", "“status”"),
        ("recrod list", "“record”"),
        ("role jion pro", "“role join”"),
        ("signl pro Is our weak spot the cost?", "“signal”"),
        ("argeu We should stay", "“argue”"),
        ("Tabs or spaces? --seald", "--sealed"),
        ("Tabs or spaces? --rounds 11", "From 1 to 10"),
        ("Tabs or spaces? --depth", "needs a value"),
        ("Tabs or spaces? --depth slow", "quick, standard, deep"),
        ("D-1 argeu We should stay", "“argue”"),
        ("argue Stay --why it is cheap --why it works", "--why is given twice"),
        ("Tabs or spaces? --sealed=false", "--sealed takes no value"),
        ("start", "question is missing"),
        ('start ""', "question is missing"),
        ("start " + "a" * 2001, "2,000"),
        ("status D-1 D-2", "more than status takes"),
        ("role rotate pro persona", "--cursor is missing"),
        ("admin forget", "WHAT is missing. D-12, DR-007 or @person."),
        ("record action DR-007", "WHO is missing. Its owner"),
        ("record supersede DR-007", "NEW is missing. The record that replaces it."),
        ("decide accept --review soon", "YYYY-MM-DD"),
    ],
)
def test_a_mistake_is_named_with_its_way_out(line, says):
    with pytest.raises(Refusal) as refused:
        read(line)
    assert says in refused.value.message


@pytest.mark.parametrize(
    "command",
    [
        c.Next(topic="D-1", extend=24, note="Say --why, 'please'"),
        RotateRole(topic="D-1", role="pro", who="persona", cursor="head"),
        c.Inbox(topic="D-1", ack=True),
    ],
)
def test_a_spelled_command_reads_back_as_itself(command):
    assert parse(from_arguments(shlex.split(spell(command))), argv=True) == command


def test_a_forms_one_blank_fills_a_field_that_takes_several_values():
    assert build(EditOptions, {"option": "Postgres\nRedis"}).option == ("Postgres\nRedis",)


PIECES = [
    *COMMANDS,
    "D-1",
    "--rounds",
    "--why=",
    "—",
    '"',
    "'",
    "“",
    "?",
    "<@U1>",
    "\x00",
    "9" * 30,
    "pro",
    "",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=6), st.booleans())
def test_any_line_is_a_command_or_a_refusal(pieces, argv):
    words = from_arguments(pieces) if argv else from_text(" ".join(pieces))
    try:
        outcome = parse(words, argv=argv).typed
    except Refusal as refusal:
        outcome = refusal.message
    assert outcome


def test_every_command_has_an_operation():
    assert set(COMMANDS.values()) - set(OPERATIONS) == {SendForm, TakeOffer}


def test_a_missing_flag_is_explained_and_shown_in_the_hint():
    with pytest.raises(Refusal, match=r"--cursor is missing\. .* head \(none\)") as refused:
        read("role rotate pro @di")
    assert refused.value.hint == "role rotate [D-12] ROLE WHO --cursor head|copy|replay"


@pytest.mark.parametrize(
    "quote",
    [
        "The vendor calls it “best effort” and gives no refund.",
        'The vendor calls it "best effort" and gives no refund.',
        'It is "fast", "cheap" (and "good") --or so they say',
        'They call it "best effort"',
        '"Best effort" is all that they promise',
        'A 27" screen or a "big" one',
        'The "27" screen" is theirs',
        "Il a dit « non » hier",
        "Er nennt es „billig“ und geht",
        "他说“好”。",
        "",
    ],
)
@pytest.mark.parametrize("marks", ['""', "“”"])
def test_a_quote_may_hold_quotation_marks(quote, marks):
    line = f'argue D-1 "Drop them." --quote {marks[0]}{quote}{marks[1]} --why "It is 5" wide"'
    assert read(line) == c.Argue(topic="D-1", text="Drop them.", quote=(quote,), why='It is 5" wide')


@pytest.mark.parametrize(
    ("line", "question", "options"),
    [
        (
            '"Do we buy 27" monitors or laptops?" --option "27" screens" --option "Laptops"',
            'Do we buy 27" monitors or laptops?',
            ('27" screens', "Laptops"),
        ),
        ('Which? --option "27" --option 32"', "Which?", ("27", '32"')),
        ("Whose? --option 'The users' data' --option 'Ours'", "Whose?", ("The users' data", "Ours")),
        ('Which? --option "Say "no" --option "Yes"', "Which?", ('Say "no', "Yes")),
        ('"Which?" " Tabs " « Spaces »', "Which?", ("Tabs", "Spaces")),
        ('"Tabs", or "spaces"', '"Tabs", or "spaces"', ()),
        ('"Where do we eat?" "Pizza" "Sushi" "Tacos"', "Where do we eat?", ("Pizza", "Sushi", "Tacos")),
        ("Where do we eat? “Pizza” “Sushi bar” --sealed", "Where do we eat?", ("Pizza", "Sushi bar")),
        ('"Size" "27" "32" wide"', "Size", ("27", '32" wide')),
        ('Rename "done" "closed"', 'Rename "done" "closed"', ()),
    ],
)
def test_options_are_told_from_the_question(line, question, options):
    command = read(f"start {line}")
    assert (command.question, command.option) == (question, options)


def from_a_shell(line):
    return parse(from_arguments(shlex.split(line)), argv=True)


@pytest.mark.parametrize("reader", [read, from_a_shell])
@pytest.mark.parametrize(
    ("line", "values"),
    [
        (
            "record add Use Figma --reason it is cheaper --option Adobe XD --date last Friday",
            {
                "decision": "Use Figma",
                "reason": "it is cheaper",
                "option": ("Adobe XD",),
                "date": "last Friday",
            },
        ),
        ("record add --date 2024-03-01 Use Figma", {"decision": "Use Figma", "date": "2024-03-01"}),
        ('record add --reason "it is cheap" Use Figma', {"decision": "Use Figma", "reason": "it is cheap"}),
        (
            "record action DR-1 me Sign it --by Friday 17:00",
            {"record": "DR-1", "who": "me", "text": "Sign it", "by": "Friday 17:00"},
        ),
        ("record list --since 3 March", {"since": "3 March"}),
        ("Ship it? --by Friday 17:00", {"question": "Ship it?", "by": "Friday 17:00"}),
        ("Ship it? --voter @ben, @cy", {"question": "Ship it?", "voter": ("@ben", "@cy")}),
        ("start --approver @legal @cfo Ship it?", {"question": "Ship it?", "approver": ("@legal", "@cfo")}),
        ('start --voter @ben, @cy "@dee to lead?"', {"question": "@dee to lead?", "voter": ("@ben", "@cy")}),
        ("start --voter @ben Ship it?", {"question": "Ship it?", "voter": ("@ben",)}),
        ("vote reject --reason too dear", {"choice": "reject", "reason": "too dear"}),
        ("vote D-1 2 --reason too dear", {"topic": "D-1", "choice": "2", "reason": "too dear"}),
        ("post I agree --for Keep it", {"text": "I agree", "for_": "Keep it"}),
        ("post D-1 --for Redis I agree", {"topic": "D-1", "text": "I agree", "for_": "Redis"}),
        ("next D-1 --by in 2 hours", {"topic": "D-1", "by": "in 2 hours"}),
    ],
)
def test_a_value_of_several_words_needs_no_quotes_after_the_commands_text(reader, line, values):
    assert reader(line).model_dump(exclude_defaults=True) == values


@pytest.mark.parametrize(
    ("reader", "line"),
    [
        (from_a_shell, "record add --reason it is cheaper Use Figma"),
        (from_a_shell, 'record add Use Figma --reason "it is" cheaper'),
        (from_a_shell, "start --by Friday 17:00 Ship it?"),
        (from_a_shell, "next D-1 --note look at costs"),
        (from_a_shell, "Ship it? --option Not yet --by 'Friday 17:00' Berlin"),
        (read, 'record add Use Figma --reason "fast" is what they said'),
        (read, 'decide accept --reason "cheap" for now'),
        (read, 'Which? --option "Tabs" "Spaces"'),
    ],
)
def test_words_that_may_belong_to_a_flag_never_join_the_text_unnoticed(reader, line):
    with pytest.raises(Spilled, match="Put its whole value in quotes") as refused:
        reader(line)
    assert refused.value.as_released is None


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("start --option A --option B Which one?", c.Start(question="Which one?", option=("A", "B"))),
        ("start --evidence a.md Do we move?", c.Start(question="Do we move?", evidence=("a.md",))),
        ("Do we --rounds 2 move?", c.Start(question="Do we move?", rounds=2)),
        ("argue D-1 --why cheap We stay", c.Argue(topic="D-1", text="We stay", why="cheap")),
        ("decide D-1 --reason cheap accept", c.Decide(topic="D-1", decision="accept", reason="cheap")),
        ("next --note costs D-1", c.Next(topic="D-1", note="costs")),
    ],
)
def test_a_released_flag_takes_one_of_a_shells_arguments(line, command):
    assert from_a_shell(line) == command


def test_a_shells_arguments_are_never_taken_for_a_poll():
    command = parse(from_arguments(["start", "Where do we eat?", "Thai food", "Sushi bar"]), argv=True)
    assert command == c.Start(question="Where do we eat? Thai food Sushi bar")


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("`status D-1`", "status D-1"),
        ("`/debate status D-1`", "status D-1"),
        ("```\n/debate argue D-1 Use `a` * 2\n```", "argue D-1 Use `a` * 2"),
        ("**/debate status**", "status"),
        ("*`/debate status`*", "status"),
        ("_Tabs or spaces?_", "Tabs or spaces?"),
        ("`/debate` status", "status"),
        ("`/debate ask D-1` pro Why *now*?", "ask D-1 pro Why *now*?"),
        ("`argue` It is cheap", "argue It is cheap"),
        ("`signal D-1 pro` Is cost our weak spot?", "signal D-1 pro Is cost our weak spot?"),
        ("role join *D-1* pro", "role join D-1 pro"),
        ("record show `DR-007`", "record show DR-007"),
        ("`post` or `put`?", None),
        ("`a` is better than `b`", None),
        ("*Really* move to *Postgres*", None),
        ("post *D-1* is over", "post D-1 is over"),
        ("post I *do* mean `it`", None),
        ("`a`, `b`", None),
        ("*exit", None),
        ("``", None),
    ],
)
def test_a_pasted_command_loses_its_formatting_and_other_text_keeps_it(pasted, typed):
    assert from_chat(pasted) == from_text(typed or pasted)
