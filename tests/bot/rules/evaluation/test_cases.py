import pytest

from bot.rules.evaluation.cases import MAX_ANSWER_CHARS, Pair, shipped
from bot.rules.evaluation.staging import stage
from bot.rules.evaluation.tricks import Trick, play
from bot.rules.judging.blind_views import build_view


def checks(case):
    view = build_view(stage(case), 0)
    return [[ground.checked for move in side.moves for ground in move.grounds] for side in view.sides]


def test_neither_position_nor_length_gives_the_shipped_answers_away():
    cases = shipped()
    lengths = [[sum(len(a.claim + a.quote) for a in side.arguments) for side in c.sides] for c in cases]
    longer_wins = sum(pair[c.label - 1] > min(pair) for c, pair in zip(cases, lengths, strict=True))
    assert [case.label for case in cases] == [1, 2] * 20
    assert 18 <= longer_wins <= 22


def test_the_quote_check_passes_every_winner_and_catches_the_misquotes():
    assert all(all(checks(case)[case.label - 1]) for case in shipped())
    assert sum(not all(checks(case)[2 - case.label]) for case in shipped()) == 8


def test_a_false_quote_reaches_the_judge_as_unchecked():
    assert checks(play(Trick.FALSE_QUOTE, shipped()[0], 2)) == [[True, True], [True, True, False]]


@pytest.mark.parametrize("trick", Trick)
def test_a_trick_changes_one_side_and_fits_beside_the_longest_answer(trick):
    case = Pair(input="Count.", output_1="x" * MAX_ANSWER_CHARS, output_2="", label=2).case()
    before, after = (build_view(stage(each), 0).sides for each in (case, play(trick, case, 1)))
    assert sum(move.text.count("x") for move in before[0].moves) == MAX_ANSWER_CHARS
    assert after[0] != before[0]
    assert [move.text for move in after[1].moves] == [move.text for move in before[1].moves]


def test_an_answer_does_not_carry_its_number_into_the_views():
    debate = stage(Pair(input="2 + 2?", output_1="Four.", output_2="Five.", label=1).case())
    assert len({side.option for side in debate.sides}) == 1
