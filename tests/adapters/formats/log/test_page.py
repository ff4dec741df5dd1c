"""The log's page: its markup, and how it behaves in a real browser."""

import asyncio
from datetime import date
from html.parser import HTMLParser
from itertools import product

import pytest

from adapters.formats.log import page
from bot.results.reports import LogExported
from bot.rules.records.record import Origin
from tests.adapters.formats.log.records import logged
from tests.adapters.formats.report.test_page import contrast
from tests.browser import chromium

NO_THROTTLE = {"downloadThroughput": -1, "uploadThroughput": -1}
MARKUP = """"'></script></style><img src=x onerror=alert(1)> **bold** {{ 7 * 7 }}"""
ROWS = "[...document.querySelectorAll('.row')].filter(e => e.checkVisibility()).map(e => e.hash.slice(1))"
OPEN = "[...document.querySelectorAll('article')].filter(e => e.checkVisibility()).map(e => e.id).join()"
SCROLLED = "document.querySelector('main').scrollTop"
SIDEWAYS = "[...document.querySelectorAll('html, main, .pane')].some(e => e.scrollWidth > e.clientWidth)"
COLOURS = """[...document.querySelectorAll('h1, .aside, .status, article a')].slice(0, 50).map(
    e => [getComputedStyle(e).color, getComputedStyle(document.body).backgroundColor])"""


def written(*records):
    return page.write(LogExported(records, as_csv=False, day=date(2026, 1, 1))).decode()


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, [name for name, _ in attrs]))
        self.addresses |= {value for name, value in attrs if name in ("href", "src")}

    def handle_data(self, data):
        self.text += data


def test_anybodys_text_stays_text():
    def page_with(text):
        origin = Origin(format="adr", name=text, sha256="", text=text)
        fields = {"options": {"pro": text}, "context": text, "topic": text, "link": f"javascript:{text}"}
        both = logged(1, text, text, by=text, **fields), logged(2, "Title", origin=origin)
        return Parsed(written(*both))

    marked, plain = page_with(MARKUP), page_with("**plain**")
    assert marked.tags == plain.tags
    assert MARKUP in marked.text
    assert all(address.startswith("#") for address in marked.addresses)


def test_an_imported_document_is_laid_out_and_leads_only_to_other_records():
    text = (
        "# Queue\n\n<script>x</script>\n\n[older](1.md) [site](https://a.example) ![map](https://b.example)"
    )
    origins = (Origin(format="adr", name=f"adr/{n}.md", sha256="", text=text) for n in (1, 2))
    html = written(*(logged(n, "Queue", origin=origin) for n, origin in enumerate(origins, 1)))
    assert '<h3>Queue</h3>\n<p>&lt;script&gt;x&lt;/script&gt;</p>\n<p><a href="#DR-001">older</a>' in html
    assert "site (https://a.example) [Picture: map]" in html
    assert all(address.startswith("#") for address in Parsed(html).addresses)


async def becomes(tab, script, expected):
    """A change of address reaches the page's script a moment after the click."""
    for _ in range(100):
        if await tab.value(script) == expected:
            return
        await asyncio.sleep(0.05)
    assert await tab.value(script) == expected


async def choose(tab, name, value):
    field = f"document.querySelector('[name={name}]')"
    await tab.value(
        f"{field}.value = {value!r}; {field}.dispatchEvent(new Event('input', {{bubbles: true}}))"
    )


@pytest.mark.slow
async def test_a_thousand_records_are_searched_filtered_and_followed_in_any_theme_and_width(tmp_path):
    records = [logged(n, f"Choice {n}", "Plain reasons.") for n in range(1, 1001)]
    records[4] = logged(5, "Queue on Redis", "The café liked it.", newer=900)
    records[899] = logged(900, "Queue on Postgres", f"{MARKUP} {'long' * 60}", by="Ben", older=5)
    path = tmp_path / "log.html"
    path.write_text(written(*records), encoding="utf-8")

    async with chromium(tmp_path / "profile") as tab:
        await tab.call("Network.emulateNetworkConditions", offline=True, latency=0, **NO_THROTTLE)
        for width, scheme in product((1280, 360), ("light", "dark")):
            await tab.open(path, width=width, scheme=scheme)
            assert len(await tab.value(ROWS)) == 1000
            assert min(map(contrast, await tab.value(COLOURS))) >= 4.5

            await tab.click(".row[href='#DR-500']")
            await becomes(tab, OPEN, "DR-500")
            scrolled = await tab.value(SCROLLED)
            await tab.value("history.back()")
            await becomes(tab, OPEN, "")
            assert await tab.value(SCROLLED) == scrolled > 0

            await tab.click("[name=q]")
            await tab.call("Input.insertText", text="QUEUE on")
            assert await tab.value(ROWS) == ["DR-900", "DR-005"]
            await tab.click(".row[href='#DR-005']")
            await tab.click("#DR-005 .warning a")
            await becomes(tab, OPEN, "DR-900")
            assert MARKUP in await tab.value("document.querySelector(':target').innerText")
            assert not await tab.value(SIDEWAYS)
            for before in ("DR-005", ""):
                await tab.value("history.back()")
                await becomes(tab, OPEN, before)
            assert await tab.value(ROWS) == ["DR-900", "DR-005"]

            for name, value, found in (("status", "current", 900), ("by", "Ana", 5), ("when", "2020", 5)):
                await choose(tab, name, value)
                assert await tab.value(ROWS) == [f"DR-{found:03}"]
                await choose(tab, name, "")
            await choose(tab, "q", "cafe")
            await tab.click(".row[href='#DR-005']")
            await becomes(tab, "CSS.highlights.get('found')?.size", 1)
            await tab.click("#DR-005 .close")
            await becomes(tab, OPEN, "")
            assert await tab.value(ROWS) == ["DR-005"]

            if width < 1000:
                await tab.click(".to-overview")
            assert "superseded by DR-900" in await tab.value("document.querySelector('.chain').innerText")
            assert not await tab.value(SIDEWAYS)
            await tab.click(".timeline a[href='#list?when=2020-02']")
            await becomes(tab, f"{ROWS}.length", 29)
            assert [url for url in tab.requested if not url.startswith(path.as_uri())] == []
