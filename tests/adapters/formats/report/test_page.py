"""The HTML page in a real browser."""

import re
from itertools import product

import pytest

from adapters.formats.report.documents import page
from bot.rules.reports.report import analyse
from tests.argued import Argued
from tests.browser import chromium
from tests.installation import NOTES

pytestmark = pytest.mark.slow

OPEN = (
    "[...document.querySelectorAll('.detail')].filter(e => e.checkVisibility()).map(e => e.innerText).join()"
)
SIDEWAYS = "[...document.querySelectorAll('html, :target')].some(e => e.scrollWidth > e.clientWidth)"
COLOURS = """[
    [getComputedStyle(document.body).color, getComputedStyle(document.body).backgroundColor],
    ...[...document.querySelectorAll('.map .box')].map(
        box => ['text', 'rect'].map(part => getComputedStyle(box.querySelector(part)).fill)),
]"""


def luminance(colour):
    shares = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    linear = [share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(pair):
    darker, lighter = sorted(map(luminance, pair))
    return (lighter + 0.05) / (darker + 0.05)


async def test_a_click_shows_a_claims_quotes_attacks_and_scores_in_any_theme_and_width(tmp_path):
    argued = Argued(("Postgres", "Redis", "SQS", "Kafka"), f"Queue? <img src=x> {'long' * 40}", E1=NOTES)
    argued.claim("pro", "Postgres is fast enough", cites=[("E1", "900 jobs a second")])
    argued.claim("con", "W" * 200).claim("side3").claim("side4").review(C1=40, C2=-40)
    argued.attack("con", "C1", "The peak is higher", cites=[("E1", "needed 1,500 jobs")])
    argued.attack("pro", "C4").review(A1=70, A2=-45, C1=-25)
    path = tmp_path / "report.html"
    path.write_text(page(analyse(argued.debate, sources=argued.documents)), encoding="utf-8")

    async with chromium(tmp_path / "profile") as tab:
        for width, scheme in product((1280, 360), ("light", "dark")):
            await tab.open(path, width=width, scheme=scheme)
            assert not await tab.value(OPEN)
            colours = await tab.value(COLOURS)
            assert (luminance(colours[0][1]) < 0.1) == (scheme == "dark")
            assert min(map(contrast, colours)) >= 4.5

            await tab.click(".map a[href='#C1'] rect")
            shown = await tab.value(OPEN)
            for words in (
                "Postgres handled 900 jobs a second in the trial.",
                "The peak is higher",
                "-0.25",
                "+0.15",
            ):
                assert words in shown
            assert await tab.value("document.querySelector(':target mark').innerText") == "900 jobs a second"

            await tab.click(":target .close")
            assert not await tab.value(OPEN)
            await tab.click(".claims a[href='#C2']")
            assert "W" * 200 in await tab.value(OPEN)
            assert not await tab.value(SIDEWAYS)
            assert tab.requested == [path.as_uri()]
