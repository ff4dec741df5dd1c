"""The whole report, as one HTML page that needs nothing else, and as Markdown."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from adapters.formats.report import flowchart
from adapters.formats.report.layout import Layout
from adapters.formats.report.templating import MARKDOWN, MARKUP
from bot.cards.thread.names import Names
from bot.rules.arguing.evidence import location
from bot.rules.arguing.source_age import out_of_date
from bot.rules.reports.report import Report
from bot.rules.reports.weighing import CLAIM_FATES
from bot.rules.text.quotes import Span, prepare
from bot.rules.text.sentences import sentences
from bot.rules.topic.moves import Ground
from bot.rules.topic.remarks import cited, positions

_AROUND = 300


@dataclass(frozen=True)
class Passage:
    before: str
    quoted: str
    after: str


def page(report: Report) -> str:
    template = MARKUP.get_template("report.html")
    return template.render(
        _shared(report), map=Layout(report), passage=partial(_passage, report), page=True, lost=False
    )


def markdown(report: Report) -> str:
    text = MARKDOWN.get_template("report.md").render(_shared(report))
    return f"{text.strip()}\n\n## Map\n\n```mermaid\n{flowchart.source(report)}```\n"


def _shared(report: Report) -> dict[str, Any]:
    facts, weighing = report.facts, report.weighing
    return {
        "report": report,
        "debate": report.debate,
        "weighing": weighing,
        "groups": {fate: claims for fate in CLAIM_FATES if (claims := weighing.claims_that(fate))},
        "notes": {
            "Verified facts": facts.verified,
            "Contested points": facts.contested,
            "To verify": facts.to_verify,
        },
        "prose": Names.of_all(report.debate).spelled_out,
        "remarks": cited(report.debate),
        "positions": positions(report.debate),
        "source": partial(_source, report),
        "claim_of": {key: node.target or node.id for node in weighing.graph.values() for key in node.ids},
        "no_crux": "Nothing that the ruling cites decides the lead alone."
        if report.reasons
        else "No single claim or piece of evidence decides the lead.",
    }


def _source(report: Report, ground: Ground) -> str:
    if ground.from_remark:
        return "A colleague says so; no source confirms it"
    item = report.debate.evidence.get(ground.evidence)
    if not (ground.checked and item):
        return "Unchecked: not found in any source"
    place = location(ground, item)
    doubt = (
        "withdrawn or discredited"
        if item.id in report.debate.discredited
        else out_of_date(item, report.debate)
    )
    return (
        f"Checked: {item.id} {item.title}" + (f", {place}" if place else "") + (f"; {doubt}" if doubt else "")
    )


def _passage(report: Report, ground: Ground) -> Passage | None:
    """A checked quote as a reader of its source sees it, with the whole sentences around it."""
    text = report.sources.get(ground.evidence) if ground.checked else None
    if not text or ground.start is None or ground.end is None:
        return None
    source = prepare(text)
    first, last = source.seen.index(ground.start), source.seen.index(ground.end)
    quoted = " ".join(source.seen.text[first:last].split()) or ground.quote
    before, after = source.around(Span(ground.start, ground.end, 0, 0, quoted), _AROUND)
    before = before.lstrip()
    parts = list(sentences(before + quoted + after))
    if before.startswith("…") and len(parts[0]) <= len(before):
        before = before[len(parts[0]) :]
    if after.endswith("…") and len(parts[-1]) <= len(after):
        after = after[: -len(parts[-1])]
    return Passage(before, quoted, after.rstrip())
