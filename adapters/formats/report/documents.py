"""The whole report, as one HTML page that needs nothing else, and as Markdown."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from adapters.formats.report import flowchart
from adapters.formats.report.layout import Layout
from adapters.formats.report.templating import MARKDOWN, MARKUP
from bot.rules.reports.report import Report
from bot.rules.reports.weighing import CLAIM_FATES
from bot.rules.topic.moves import Ground

_AROUND = 240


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
        "source": partial(_source, report),
        "claim_of": {key: node.target or node.id for node in weighing.graph.values() for key in node.ids},
        "no_crux": "Nothing that the ruling cites decides the lead alone."
        if report.reasons
        else "No single claim or piece of evidence decides the lead.",
    }


def _source(report: Report, ground: Ground) -> str:
    item = report.debate.evidence.get(ground.evidence)
    if not (ground.checked and item):
        return "Unchecked: not found in any source"
    place = f", page {ground.page}" if ground.page else f", line {ground.line}" if ground.line else ""
    discredited = " (withdrawn or discredited)" if item.id in report.debate.discredited else ""
    return f"Checked: {item.id} {item.title}{place}{discredited}"


def _passage(report: Report, ground: Ground) -> Passage | None:
    """A checked quote as its source has it, with what surrounds it."""
    text = report.sources.get(ground.evidence) if ground.checked else None
    if not text or ground.start is None or ground.end is None:
        return None
    before, after = text[max(0, ground.start - _AROUND) : ground.start], text[ground.end :][:_AROUND]
    if ground.start > _AROUND:
        before = "…" + before.split(" ", 1)[-1]
    if len(text) > ground.end + _AROUND:
        after = after.rsplit(" ", 1)[0] + "…"
    return Passage(before.lstrip(), text[ground.start : ground.end], after.rstrip())
