import random

import pytest
from pygarg.dung import solver

from bot.rules.reports.semantics import df_quad, grounded


def test_grounded_extensions_agree_with_pygarg():
    undecided = 0
    for seed in range(300):
        chance = random.Random(seed)
        arguments = [f"a{number}" for number in range(chance.randint(1, 14))]
        density = chance.uniform(0.02, 0.3)
        attacks = [[a, b] for a in arguments for b in arguments if chance.random() < density]
        labels = grounded({b: [a for a, target in attacks if target == b] for b in arguments})
        expected = set(solver.compute_grounded_extension(arguments, attacks))
        assert {key for key, accepted in labels.items() if accepted} == expected, seed
        assert {key for key, accepted in labels.items() if not accepted} == {
            b for a, b in attacks if a in expected
        }
        undecided += len(labels) < len(arguments)
    assert 50 < undecided < 250


@pytest.mark.parametrize(
    ("attackers", "supporters", "expected"),
    [("", "", 0.5), ("", "a", 0.8), ("", "abc", 0.968), ("a", "", 0.2), ("a", "b", 0.5), ("ab", "c", 0.38)],
)
def test_df_quad_gives_the_strengths_of_its_formula(attackers, supporters, expected):
    base = {"claim": 0.5, "a": 0.6, "b": 0.6, "c": 0.6}
    strengths = df_quad(base, {"claim": list(attackers)}, {"claim": list(supporters)})
    assert strengths["claim"] == pytest.approx(expected)


def test_strength_travels_along_a_chain_and_a_cycle_favours_neither_end():
    chain = df_quad(dict.fromkeys("abc", 0.5), {"a": ["b"], "b": ["c"]}, {})
    assert chain == pytest.approx({"a": 0.375, "b": 0.25, "c": 0.5})
    cycle = df_quad(dict.fromkeys("ab", 0.5), {"a": ["b"], "b": ["a"]}, {})
    assert cycle == pytest.approx({"a": 1 / 3, "b": 1 / 3})
