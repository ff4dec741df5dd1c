import pytest

from bot.rules.text.figures import unsourced_figures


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
