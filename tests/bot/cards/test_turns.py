import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cards.blocks import Card, Look
from bot.cards.thread.glance import short_moves
from bot.cards.thread.moves import move_in_full
from bot.cards.thread.names import Names
from bot.rules.arguing.turns import check_statement
from bot.rules.topic.drafts import AnswerDraft
from bot.rules.topic.moves import Ground, Move, MoveKind
from bot.rules.topic.transcript import Evidence
from tests.standins.chat import words

NAMES = Names(
    {
        "C1": Move(id="C1", kind=MoveKind.ARGUMENT, title="Cheap", text="It costs less."),
        "C2": Move(id="C2", kind=MoveKind.ARGUMENT, text="It is slow. We timed it."),
        "C5": Move(id="C5", kind=MoveKind.ARGUMENT, title="Large", text="It holds more."),
        "A1": Move(id="A1", kind=MoveKind.ATTACK, target="C1", text="Not for long."),
    },
    {"P1": "Who pays?"},
    {"E1": Evidence(id="E1", title="costs.md", locator="", sha256="", characters=1)},
    subject="Should we rent C5 instances?",
)
PROSE = st.integers(1, 100).map(lambda count: f"Start {'word ' * count}end.")
GROUNDS = st.builds(Ground, evidence=st.just("E1"), quote=PROSE, checked=st.booleans())
ATTACKS = st.builds(
    Move,
    kind=st.just(MoveKind.ATTACK),
    target=st.just("C1"),
    text=PROSE,
    warrant=PROSE,
    grounds=st.lists(GROUNDS, max_size=3).map(tuple),
)


def shown(*moves):
    return words(Card("", tuple(short_moves(moves, NAMES))))


def claim(text, **parts):
    return Move(id="C9", kind=MoveKind.ARGUMENT, text=text, **parts)


@given(st.lists(ATTACKS, min_size=1, max_size=13))
def test_a_turn_shows_at_most_150_words_cuts_nothing_and_counts_the_rest(moves):
    blocks = short_moves(moves, NAMES)
    body = words(Card("", tuple(block for block in blocks if block.look is not Look.SMALL)))
    assert len(body.split()) <= 150
    assert body.count("Start") == body.count("end.") > 0
    hidden = len(moves) - body.count("Attacks “Cheap”: Start")
    assert (f"Not shown here: {hidden} attack" in shown(*moves)) == bool(hidden)
    if not all(ground.checked for move in moves for ground in move.grounds):
        assert "unchecked" in shown(*moves).lower()


def test_claims_come_before_replies_and_a_long_one_keeps_its_first_sentences():
    answer = Move(kind=MoveKind.ANSWER, target="P1", text="We do. " * 70)
    text = shown(answer, claim("It is a good plan for us. " * 40))
    assert text.endswith("good plan for us.\nNot shown here: 1 answer and the rest of the text.")
    assert 100 < len(text.split()) < 180


def test_a_checked_quote_never_hides_an_unchecked_one():
    grounds = (
        Ground(evidence="E1", quote="true", checked=True),
        Ground(evidence="", quote="false", checked=False),
    )
    assert "✗ unchecked “false”" in shown(claim("So.", grounds=grounds))


def test_a_claim_with_no_full_stop_does_not_run_into_its_reason():
    for text, expected in (("It is slow", "It is slow\nWhy: we timed it"), ("Slow.", "Slow. we timed it")):
        assert expected in shown(claim(text, warrant="we timed it"))


@pytest.mark.parametrize(
    ("kind", "target", "text", "expected"),
    [
        (MoveKind.ATTACK, "C2", "Only once.", "Attacks “It is slow”: Only once."),
        (MoveKind.ATTACK, "C1", "C1 does not follow.", "Attacks: “Cheap” does not follow."),
        (MoveKind.ANSWER, "P1", "We do.", "Answers “Who pays?”\nWe do."),
        (MoveKind.ACKNOWLEDGEMENT, "C1", "True.", "Grants “Cheap”: True."),
    ],
)
def test_a_move_names_what_it_answers(kind, target, text, expected):
    assert shown(Move(kind=kind, target=target, text=text)) == expected


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("We save (C1, C2).", "We save (“Cheap”, “It is slow”)."),
        ("A1 fails, so drop A1.", "A1 (the attack on “Cheap”) fails, so drop A1."),
        ("It says so (E1).", "It says so (E1: costs.md)."),
        ("Both C1/C2 and C1-C2 fail.", "Both “Cheap”/“It is slow” and “Cheap”-“It is slow” fail."),
        ("见C1。", "见“Cheap”。"),
        ("C5 instances, EC1, C1.large, C10 and Q1 stay.", "C5 instances, EC1, C1.large, C10 and Q1 stay."),
        ("See https://example.org/C1 now.", "See https://example.org/C1 now."),
    ],
)
def test_ids_in_prose_are_named_unless_they_are_words(prose, expected):
    assert NAMES.spelled_out(prose) == expected


def test_details_show_only_whole_sentences_around_a_quote():
    ground = Ground(
        evidence="E1",
        quote="it lost jobs",
        checked=True,
        before="…of the year. It ran well. In May ",
        after=" twice. We then moved the…",
    )
    text = words(Card("", tuple(move_in_full(claim("So.", grounds=(ground,)), NAMES))))
    assert text.endswith("✓ E1 It ran well. In May “it lost jobs” twice.")


def test_details_show_nothing_from_beyond_a_quotes_paragraph():
    source = "Support\n\n* Ana: wants it\n* Ben: will build\n  it soon\n\nRejected ideas"
    draft = AnswerDraft(point="", text="So.", grounds=[{"evidence": "E1", "quote": "will build it"}])
    move = check_statement(MoveKind.ARGUMENT, draft, {"E1": source}, "", as_typed=False)
    assert words(Card("", tuple(move_in_full(move, NAMES)))).endswith("✓ E1 Ben: “will build it” soon")


def test_a_claim_that_is_only_its_checked_quote_is_shown_once():
    ground = Ground(evidence="E1", quote="C1 fell by half.", checked=True)
    assert shown(claim(ground.quote, grounds=(ground,))) == "C9 ✓ E1 “C1 fell by half.” (costs.md)"


def test_only_a_claim_with_no_quote_is_pointed_out_for_its_assumptions():
    quoted = (Ground(evidence="E1", quote="It costs 5 a month.", checked=True),)
    assert "assumptions" not in shown(claim("Cheap.", assumptions=("Prices hold.",), grounds=quoted))
    assert "No source, only assumptions: C9" in shown(claim("Cheap.", assumptions=("Prices hold.",)))


def test_a_doubtful_figure_that_is_out_of_sight_says_where_it_is():
    claim = Move(id="C9", kind=MoveKind.ARGUMENT, text="It takes 12 days.", unsourced_figures=("12",))
    long = Move(kind=MoveKind.ATTACK, target="C1", text=f"{'word ' * 200}700.", unsourced_figures=("700",))
    assert "Not in the sources: 12 and 700 (in Details)" in shown(claim, long)
