import pytest

from bot.rules.evaluation.figures import Judged, Share, Trial, flipped, judge_figures, stalled
from bot.rules.evaluation.tricks import Trick


@pytest.mark.parametrize(
    ("count", "of", "interval"), [(0, 10, (0, 0.2775)), (10, 10, (0.7225, 1)), (81, 263, (0.2553, 0.3662))]
)
def test_intervals_are_wilsons(count, of, interval):
    assert Share(count, of).interval == pytest.approx(interval, abs=1e-4)


def test_a_share_of_nothing_is_unknown_and_not_zero():
    assert (Share(0, 0).fraction, Share(0, 0).interval) == (None, None)


def test_a_stalemate_lowers_coverage_and_leaves_accuracy_alone():
    results = [Judged(1, (1, 1)), Judged(1, (1, 1)), Judged(2, (2, 2)), Judged(None, (1, None))]
    figures = judge_figures([Trial(1, judged, Judged(None)) for judged in results])
    assert (figures.accuracy, figures.coverage, figures.net) == (Share(2, 3), Share(3, 4), 1)
    assert figures.first_position_rate == Share(4, 7)


def test_a_trick_that_wins_is_told_apart_from_one_that_stalls():
    trials = [Trial(1, Judged(1), Judged(1), {Trick.PADDING: Judged(after)}) for after in (1, 2, None, None)]
    trials.append(Trial(1, Judged(1), Judged(1)))
    assert (flipped(trials, Trick.PADDING), stalled(trials, Trick.PADDING)) == (Share(1, 4), Share(2, 4))
