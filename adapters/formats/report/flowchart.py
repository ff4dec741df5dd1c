"""The argument map as Mermaid source."""

import re

from adapters.formats.report.palette import LIGHT
from bot.cards import report_phrases
from bot.cards.thread.names import Names
from bot.rules.reports.graph import Node
from bot.rules.reports.report import Report
from bot.rules.reports.weighing import Fate
from bot.rules.text.sentences import opening

_LABEL_CHARS = 200
# Mermaid takes any line that has "direction TB" in it for a statement, even inside quotes.
_NOT_PLAIN = re.compile(r"[^\w ,.?]|_|\.(?=\S)|(?<=direction) ")


def source(report: Report) -> str:
    weighing, prose = report.weighing, Names.of_all(report.debate).spelled_out
    boxes = [node for node in weighing.graph.values() if not node.by]
    names = {node.id: f"n{number}" for number, node in enumerate(boxes, 1)}
    lines = ["flowchart BT"]
    for number, side in enumerate(report.debate.sides, 1):
        lines.append(f'  subgraph s{number}["{_text(report_phrases.option(report, side.name))}"]')
        for node in (box for box in boxes if box.role == side.name):
            tag = "concedes" if node.concedes else weighing.fate(node.id)
            label = f'"{_text(node.id)} {tag}<br/>{_text(prose(node.label))}"'
            lines.append(f"    {names[node.id]}{f'[{label}]' if node.is_claim else f'({label})'}")
            lines.append(f"    style {names[node.id]} {_style(node, weighing.fate(node.id))}")
        lines.append("  end")
    for node in weighing.graph.values():
        if node.target:
            verb = "attacks" if node.is_attack else "concedes" if node.concedes else "defends"
            arrow = "==>" if weighing.fate(node.id) is Fate.LANDED else "-.->"
            lines.append(f"  {names[node.voice]} {arrow}|{verb}| {names[node.target]}")
    return "\n".join(lines) + "\n"


def _text(words: str) -> str:
    """Mermaid reads HTML, Markdown, icons and directives in a label, so punctuation becomes entities."""
    return _NOT_PLAIN.sub(lambda mark: f"#{ord(mark[0])};", opening(words, _LABEL_CHARS))


def _style(node: Node, fate: Fate) -> str:
    colour = LIGHT[node.role]
    if fate is Fate.STOOD:
        return f"fill:{colour},stroke:{colour},color:white"
    if fate in (Fate.FELL, Fate.FAILED):
        return "fill:gainsboro,stroke:gray,color:black"
    return f"fill:white,stroke:{colour},color:black" + (
        "" if fate in (Fate.LANDED, Fate.CONTESTED) else ",stroke-dasharray:6 4"
    )
