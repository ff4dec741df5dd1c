import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.text.figures import FigureCheck, unsourced_figures


@pytest.mark.parametrize(
    ("claim", "source", "missing"),
    [
        ("It fell 40% to 12 ms, yes 40%.", "12 ms", ("40%",)),
        ("It rose 5%.", "It rose 1.5%.", ("5%",)),
        ("It rose 5%.", "5 jobs", ("5%",)),
        ("It is -3.", "It is 3.", ("-3",)),
        ("It is 3.", "It is −3.", ("3",)),
        ("It took 3 days.", "We use S3.", ("3",)),
        ("It is 1,5.", "It is 1.5.", ("1,5",)),
        ("增长了7%", "增长了5%", ("7%",)),
        ("انخفض و٣٫٥", "انخفض ٣٫٦", ("٣٫٥",)),
        ("C3 and S3 need GPT-4.", "", ()),
        ("4 800,50 € et 12%", "4\u202f800,50 et 12\u00a0%", ()),
        ("40% or 7 percent", "40 per cent or 7%", ()),
        ("up to 10, or 60%", "5–10 and 50%-60%", ()),
        ("250 ms", "p95 250 ms", ()),
    ],
)
def test_figures_that_no_source_holds_are_named(claim, source, missing):
    assert unsourced_figures(claim, iter(["nothing", source])) == missing


PRICES = "Hosting is $1,500 a month, support $200. The vendor charges $22,000, rising 40%. We do 900 jobs."


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        ("12 × $1,500 = $18,000.", ()),
        ("If it doubles, 2 × $1,500 = $3,000.", ()),
        ("It costs $18,000 a year (12x$1,500).", ()),
        ("$1,500/month x 12 months = $18k a year.", ()),
        ("12 months at $1,500 is $18,000.", ()),
        ("($1,500 + $200) × 12 = $20,400, and $22,000 − $20,400 = $1,600.", ()),
        ("12 × ($1,500 (E1) + $200) = $20,400.", ()),
        ("$22,000 - 12 * $1,500 = $4,000.", ()),
        ("$22,000 × 1.4 = $30,800.", ()),
        ("$22,000 + 40% = $30,800, or about $31,000.", ()),
        ("40% of $22,000 is $8,800.", ()),
        ("900 / 1,500 = 60%.", ()),
        ("$22,000 / 12 ≈ $1,833 a month.", ()),
        ("12 × 1.500 € = 18.000 €.", ()),
        ("每年12×1500=18000元。", ()),
        ("It is $1,500 against $200, so $1,300 more.", ()),
        ("The $22,000 rises 40%, to $30,800.", ()),
        ("It is $22k, or 1500 a month.", ()),
        ("12 × $1,500 = $19,000.", ("19,000",)),
        ("$1,500 − $200 = $1,700.", ("1,700",)),
        ("$1,500 + $200 × 12 = $20,400.", ("20,400",)),
        ("$1,500 + $200 + $900 = $1,700.", ("1,700",)),
        ("35 × $200 = $7,000.", ("35",)),
        ("It costs $18,000 a year.", ("18,000",)),
        ("It takes 12 weeks.", ("12",)),
        ("900 / 0 = 5.", ("0", "5")),
    ],
)
def test_shown_arithmetic_is_worked_out(claim, missing):
    assert unsourced_figures(claim, [PRICES]) == missing


def test_a_result_holds_later_only_if_its_sum_was_right_and_had_sources():
    check = FigureCheck([PRICES])
    check.unsourced("12 × $1,500 = $18,000. 35 × $200 = $7,000. 12 × $200 = $2,900.")
    assert check.unsourced("$18,000, $7,000 or $2,900") == ("7,000", "2,900")


@given(st.lists(st.sampled_from([*"0179.,%()×/+-=x k٣", "9" * 40, " of "]), max_size=30).map("".join))
def test_whatever_is_written_only_its_own_figures_are_flagged(claim):
    assert all(figure in claim for figure in unsourced_figures(claim, [PRICES]))
    assert not unsourced_figures(claim, [claim])
