"""A report as a picture, a page, Markdown and Mermaid source."""

from adapters.formats.report.drawing import png
from adapters.formats.report.flowchart import flowchart
from bot.rules.analysis.report import analyse
from bot.rules.debate import Debate


def mermaid(debate: Debate) -> str:
    """The argument map's Mermaid source."""
    return flowchart(analyse(debate))


def picture(debate: Debate) -> bytes:
    """The argument map as a PNG."""
    return png(analyse(debate))
