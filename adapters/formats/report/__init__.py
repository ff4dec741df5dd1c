"""A report as a picture, a page, Markdown and Mermaid source."""

from adapters.formats.report import drawing, flowchart
from bot.rules.reports.report import analyse
from bot.rules.topic.debate import Debate


def mermaid(debate: Debate) -> str:
    """The argument map's Mermaid source."""
    return flowchart.source(analyse(debate))


def picture(debate: Debate) -> bytes:
    """The argument map as a PNG."""
    return drawing.png(analyse(debate))
