"""Where everything on the argument map goes.

A debate already has a shape: a column for each side, and a band for each round. Keeping to it tells the sides
apart without colour, and leaves the gaps between columns and bands free for the arrows.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from adapters.formats.report.lettering import Line, wrap
from bot.cards import report_phrases
from bot.cards.thread.names import Names
from bot.rules.reports.graph import Node
from bot.rules.reports.report import Report
from bot.rules.reports.weighing import Fate
from bot.rules.text.sentences import asking, opening

MARGIN = 24
TAG_WIDTH = 92
TITLE_SIZE, CLAIM_SIZE, REPLY_SIZE, NOTE_SIZE = 27, 21, 18, 17
LEADING = 1.18

_USUAL_CHARS = 240
_MOST_LINES = 14
_MOST_BOXES = 40
_MOST_DRAWN = 120
_FLANK = 52
_BOX_GAP, _BAND_GAP, _PADDING, _LEAST_HEIGHT = 7, 16, 7, 50
_LEGEND_HEIGHT = 84


@dataclass(frozen=True)
class Box:
    node: Node
    fate: Fate
    column: int
    x: float
    y: float
    height: float
    size: int
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Column:
    role: str
    x: float
    title: tuple[Line, ...]
    note: tuple[Line, ...]


@dataclass(frozen=True)
class Band:
    round: int
    y: float
    height: float


@dataclass(frozen=True)
class Arrow:
    node: Node
    landed: bool
    path: str


class Layout:
    """`legible` replaces whatever cannot be drawn in a text."""

    def __init__(self, report: Report, legible: Callable[[str], str] = str) -> None:
        self._report, self._legible = report, legible
        self._names = Names.of_all(report.debate)
        sides = [side.name for side in report.debate.sides]
        self.box_width, self._gutter = (500, 110) if len(sides) <= 2 else (380, 76)
        across = max(2, len(sides))
        self.width = 2 * (MARGIN + _FLANK) + across * self.box_width + (across - 1) * self._gutter
        room = self.width - 2 * MARGIN
        question = asking(report.debate.question, _USUAL_CHARS)
        self.title = self._wrap(f"{report.debate.id} · {question}", TITLE_SIZE, room, bold=True)
        self.gist = self._wrap(report_phrases.gist(report), REPLY_SIZE, room)
        self.columns = [self._column(side, number) for number, side in enumerate(sides)]
        self.gist_top = MARGIN + len(self.title) * TITLE_SIZE * LEADING + 4
        self.columns_top = self.gist_top + len(self.gist) * REPLY_SIZE * LEADING + 18
        self.boxes: dict[str, Box] = {}
        self.bands: list[Band] = []
        nodes, self.left_out = self._chosen()
        self.notes_top = self.columns_top + _height((c.title for c in self.columns), CLAIM_SIZE + 2)
        notes_end = self.notes_top + _height((c.note for c in self.columns), NOTE_SIZE)
        self.legend_top = self._stack(nodes, sides, notes_end + 14)
        self.height = round(self.legend_top + _LEGEND_HEIGHT)
        self.arrows = self._arrows()

    def _wrap(self, text: str, size: float, room: float, *, bold: bool = False) -> tuple[Line, ...]:
        return wrap(self._legible(text), size, room, _MOST_LINES, bold=bold)

    def _label(self, node: Node) -> str:
        """A move's first sentences. A reply names its claim by its title, or by the id on its box."""
        words = opening(self._names.spelled_out(node.label), _USUAL_CHARS)
        if not node.target:
            return words
        title = self._report.weighing.graph[node.target].move.title
        return f"On “{title}”: {words}" if title else f"On {node.target}: {words}"

    def _left(self, column: int) -> float:
        return MARGIN + _FLANK + column * (self.box_width + self._gutter)

    def _column(self, role: str, number: int) -> Column:
        report, room = self._report, self.box_width
        note = f"Strength {report.weighing.totals[role]:.2f} · {report_phrases.fates(report.weighing, role)}"
        title = self._wrap(report_phrases.option(report, role), CLAIM_SIZE + 2, room, bold=True)
        return Column(role, self._left(number), title, self._wrap(note, NOTE_SIZE, room))

    def _chosen(self) -> tuple[list[Node], str]:
        """The nodes to draw, and a note on the others. A crowded map keeps to the claims."""
        weighing = self._report.weighing
        nodes = [node for node in weighing.graph.values() if not node.by]
        claims = weighing.claims
        if len(claims) > _MOST_DRAWN:
            return claims[:_MOST_DRAWN], f"The first {_MOST_DRAWN} of {len(claims)} claims are drawn."
        if len(nodes) > max(_MOST_BOXES, len(claims)):
            return claims, f"{len(nodes) - len(claims)} attacks and defences are left out for room."
        return nodes, ""

    def _stack(self, nodes: list[Node], sides: list[str], top: float) -> float:
        """Place the boxes, and return where they end."""
        for number in sorted({node.round for node in nodes}):
            ends = [top] * len(sides)
            for node in (node for node in nodes if node.round == number):
                column, size = sides.index(node.role), CLAIM_SIZE if node.is_claim else REPLY_SIZE
                lines = self._wrap(self._label(node), size, self.box_width - TAG_WIDTH - _PADDING)
                height = max(_LEAST_HEIGHT, len(lines) * size * LEADING + 2 * _PADDING)
                fate = self._report.weighing.fate(node.id)
                self.boxes[node.id] = Box(
                    node, fate, column, self._left(column), ends[column], height, size, lines
                )
                ends[column] += height + _BOX_GAP
            self.bands.append(Band(number, top, max(ends) - _BOX_GAP - top))
            top = max(ends) - _BOX_GAP + _BAND_GAP
        return top

    def _arrows(self) -> list[Arrow]:
        weighing = self._report.weighing
        links = [
            (node, self.boxes[node.voice], self.boxes[node.target])
            for node in weighing.graph.values()
            if node.voice in self.boxes and node.target in self.boxes and node.voice != node.target
        ]
        # The arrows on one edge of a box are spread along it, in the order of their other ends.
        edges: dict[tuple[str, int], list[tuple[float, str]]] = defaultdict(list)
        for node, start, end in links:
            edges[start.node.id, self._facing(start, end)].append((end.y, node.id))
            edges[end.node.id, self._facing(end, start)].append((start.y, node.id))

        def port(node: Node, box: Box, other: Box) -> tuple[float, float]:
            facing = self._facing(box, other)
            peers = sorted(edges[box.node.id, facing])
            share = (peers.index((other.y, node.id)) + 1) / (len(peers) + 1)
            return box.x + (self.box_width if facing > 0 else 0), box.y + box.height * share

        arrows = [
            Arrow(n, weighing.fate(n.id) is Fate.LANDED, self._path(a, b, port(n, a, b), port(n, b, a)))
            for n, a, b in links
        ]
        return sorted(arrows, key=lambda arrow: arrow.landed)

    def _facing(self, box: Box, other: Box) -> int:
        """1 for the right edge and −1 for the left. A defence keeps to the outer edge of its column."""
        if box.column == other.column:
            return 1 if 2 * box.column >= len(self.columns) else -1
        return 1 if other.column > box.column else -1

    def _path(self, start: Box, end: Box, leaves: tuple[float, float], arrives: tuple[float, float]) -> str:
        (x, y), (to_x, to_y), way = leaves, arrives, self._facing(start, end)
        if start.column == end.column:
            out = x + way * min(_FLANK, 26 + abs(y - to_y) / 14)
            return _drawn("M", x, y, "C", out, y, out, to_y, to_x + way * 5, to_y)
        reach, to_x = way * self._gutter, to_x - way * 10
        last = to_x - reach * 0.55, to_y, to_x, to_y
        if abs(start.column - end.column) == 1:
            return _drawn("M", x, y, "C", x + reach * 0.5, y, *last)
        # Past a column in between, by the gap above the round that the arrow starts in.
        band = next(band for band in self.bands if band.round == start.node.round)
        lane = band.y - _BAND_GAP / 2 + (start.column - (len(self.columns) - 1) / 2) * 3
        enters, exits = x + reach, arrives[0] - reach
        first = "M", x, y, "C", x + reach / 2, y, x + reach / 2, lane, enters, lane
        return _drawn(*first, "L", exits, lane, "C", exits + reach / 2, lane, *last)


def _height(texts: Iterable[tuple[Line, ...]], size: float) -> float:
    """The height of the tallest text."""
    return max(map(len, texts), default=0) * size * LEADING


def _drawn(*parts: str | float) -> str:
    return " ".join(part if isinstance(part, str) else f"{part:.1f}" for part in parts)
