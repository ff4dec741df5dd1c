import pytest

from bot.rules.arguing.hearing import mismatch
from tests.installation import NOTES


@pytest.mark.parametrize(
    ("remark", "figures"),
    [
        ("Postgres handled 9,000 jobs a second in the trial.", ("9,000",)),
        ("Careful. iirc a redis failover lost 213 invoice jobs in march", ("213",)),
        ("Redis only handled 480 jobs a second in that trial", ("480",)),
        ("Postgres handled 900 jobs a second in the trial.", None),
        ("Redis handled 4800 jobs a second in the same trial", None),
        ("Redis handled 4.8k jobs a second in the same trial", None),
        ("Redis handled about 5,000 jobs a second in the same trial", None),
        ("In 2029 Postgres handled 900 jobs a second in the trial.", None),
        ("At my last company we pushed 20,000 jobs a second through Kafka", None),
        ("Lunch at 12?", None),
    ],
)
def test_only_a_near_copy_with_another_figure_is_pointed_out(remark, figures):
    found = mismatch(remark, {"E1": NOTES})
    assert (found and found.figures) == figures
