from types import SimpleNamespace

import pytest

from bot.rules.records.attack_stats import clashes
from bot.rules.topic.debate import Played
from bot.rules.topic.moves import Move


def fought(defences, scores, attacked_in=2):
    moves = [
        Played(Move(id="C1", kind="argument", text="So."), "pro", 1),
        Played(
            Move(id="A1", kind="attack", text="No.", target="C1", how="grounds_attack"), "con", attacked_in
        ),
        *(
            Played(Move(id=f"R{n}", kind="defence", text="Yes.", target="C1", how=how), "pro", at)
            for n, (how, at) in enumerate(defences, 1)
        ),
    ]
    debate = SimpleNamespace(scorable={p.move.id: p for p in moves}, scores=scores, last_round=3)
    return [(clash.defence, clash.succeeded) for clash in clashes(debate)]


@pytest.mark.parametrize(
    ("defences", "scores", "expected"),
    [
        ([], {"A1": 20, "C1": 10}, ("undefended", True)),
        ([], {"A1": 20, "C1": 20}, ("undefended", False)),
        ([("reinforce", 3), ("clarify", 3)], {"A1": 20, "R1": 0, "R2": 30}, ("clarify", False)),
        ([("reinforce", 3)], {"A1": 20, "C1": 90, "R1": 10}, ("reinforce", True)),
        ([("concede_and_pivot", 3)], {"A1": -50, "R1": 50}, ("concede_and_pivot", True)),
        ([("reinforce", 2)], {"A1": 20, "R1": 90}, ("undefended", True)),
    ],
)
def test_an_attack_is_weighed_against_the_best_defence_made_after_it(defences, scores, expected):
    assert fought(defences, scores) == [expected]


def test_a_last_word_or_an_unscored_attack_is_not_counted():
    assert fought([], {"A1": 20}, attacked_in=3) == fought([], {}) == []
