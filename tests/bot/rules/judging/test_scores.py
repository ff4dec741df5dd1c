from hypothesis import given
from hypothesis import strategies as st

from bot.rules.judging.rulings import confidence, confidence_word
from bot.rules.judging.scores import zero_sum

ANY_SCORE = st.floats(-5, 5)
SHARE = st.floats(0, 1)


@given(st.lists(ANY_SCORE, max_size=12), st.lists(st.tuples(ANY_SCORE, st.integers(-100, 100)), max_size=6))
def test_a_review_sums_to_exactly_zero_within_every_bound(new, older):
    current = {f"old{n}": score for n, (_, score) in enumerate(older)}
    asked = {f"old{n}": change for n, (change, _) in enumerate(older)}
    result = zero_sum({f"new{n}": score for n, score in enumerate(new)}, asked, current)

    assert sum(result.values()) == 0
    assert {f"new{n}" for n in range(len(new))} <= result.keys()
    for key, change in result.items():
        assert isinstance(change, int)
        assert abs(current.get(key, 0) + change) <= 100
        assert key not in current or abs(change) <= 50


def test_scores_keep_their_distances_when_they_fit():
    assert zero_sum({"C1": 0.8, "C2": 0.4, "C3": 0.0}, {}, {}) == {"C1": 40, "C2": 0, "C3": -40}


def test_a_score_at_its_bound_does_not_flatten_the_others():
    assert zero_sum({"C2": 0.2, "C3": -0.2}, {"C1": 0.5}, {"C1": 100}) == {"C2": 20, "C3": -20}


@given(SHARE, SHARE, SHARE)
def test_confidence_never_passes_what_the_judge_stated(stated, margin, checked):
    assert confidence(stated, margin, checked) <= round(stated, 2)


def test_a_ruling_with_no_checked_ground_is_never_of_high_confidence():
    assert confidence(1, 1, 0) == 0.7
    assert [confidence_word(value) for value in (0.75, 0.7, 0.49)] == ["High", "Medium", "Low"]
