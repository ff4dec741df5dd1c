"""Fitting long sources into a prompt, section by section."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from bot.rules.text.passages import passages, relevance
from bot.rules.text.sections import Paragraph, Span, sections

_SHORTEST_PIECE, _CUT_PIECE, _LONGEST_PIECE = 80, 900, 2_400
_HEADER_CHARS = 1_500
_SPACE = re.compile(r"\s{0,40}")


@dataclass(frozen=True)
class Excerpt:
    """What a model is shown of one piece of evidence. Each passage is verbatim."""

    evidence: str
    passages: tuple[str, ...]
    whole: bool


@dataclass(frozen=True, eq=False)
class _Piece:
    """What is shown whole or not at all, and only under its headings."""

    span: Span
    headings: tuple[Span, ...]
    has_example: bool

    @property
    def length(self) -> int:
        return self.span[1] - self.span[0]


def choose(query: str, sources: Mapping[str, str], budget: int) -> tuple[Excerpt, ...]:
    """Fit `sources` into `budget` characters. Short ones stay whole; long ones share the rest equally."""
    chosen: dict[str, Excerpt] = {}
    for label in sorted(sources, key=lambda label: len(sources[label])):
        share, text = budget // (len(sources) - len(chosen)), sources[label]
        kept = (text,) if len(text) <= share else _fitted(text, _ranked(query, text, share), share)
        chosen[label] = Excerpt(label, kept, whole=len(text) <= share)
        budget -= sum(map(len, kept))
    return tuple(chosen[label] for label in sources)


def _ranked(query: str, text: str, budget: int) -> list[_Piece]:
    """The document's header, then its most relevant examples, then everything by its worth.

    The header and the examples get up to a fifth of the budget each.
    """
    pieces = _pieces(text, max(_SHORTEST_PIECE, budget // 3))
    own = dict(zip(pieces, _scaled(relevance(query, [text[slice(*p.span)] for p in pieces])), strict=True))
    first = [piece for piece in pieces if piece.span[1] <= min(_HEADER_CHARS, budget // 5)]
    room = budget // 5
    for piece in sorted((p for p in pieces if p.has_example and own[p]), key=own.__getitem__, reverse=True):
        if piece.length <= room:
            first.append(piece)
            room -= piece.length
    section = _section_worth(query, text, own, budget)
    return first + sorted(pieces, key=lambda piece: own[piece] + section[piece.headings], reverse=True)


def _section_worth(
    query: str, text: str, own: Mapping[_Piece, float], budget: int
) -> dict[tuple[Span, ...], float]:
    """Rate each section by its heading and its paragraphs.

    The fact that decides seldom repeats the question's words, but it stands in a section that does.
    """
    members: dict[tuple[Span, ...], list[_Piece]] = {}
    for piece in own:
        members.setdefault(piece.headings, []).append(piece)
    titles = _scaled(relevance(query, [text[slice(*spans[-1])] if spans else "" for spans in members]))
    bodies = _scaled([fmean(own[piece] for piece in pieces) for pieces in members.values()])
    worth = {}
    for (headings, pieces), title, body in zip(members.items(), titles, bodies, strict=True):
        # A very long section counts for less, or its filler would crowd out every other.
        worth[headings] = 2 * (title + body) * min(1, budget / 2 / sum(piece.length for piece in pieces))
    return worth


def _fitted(text: str, ranked: Sequence[_Piece], budget: int) -> tuple[str, ...]:
    """Take each piece that fits with its headings, and join those that are neighbours."""
    kept: dict[int, int] = {}
    for piece in ranked:
        # A span takes the blank space after it, and so ends where its neighbour's words begin.
        spans = {_past_space(text, a): _past_space(text, b) for a, b in (*piece.headings, piece.span)}
        cost = sum(end - start for start, end in spans.items() if start not in kept)
        if cost <= budget:
            kept |= spans
            budget -= cost
    runs: list[Span] = []
    for start, end in sorted(kept.items()):
        runs.append((runs.pop()[0] if runs and runs[-1][1] == start else start, end))
    return tuple(text[start:end].rstrip() for start, end in runs)


def _past_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _pieces(text: str, most: int) -> list[_Piece]:
    """Each paragraph, in parts if it is longer than `most`. What a section repeats is taken once."""
    pieces: dict[tuple[tuple[Span, ...], str], _Piece] = {}
    for section in sections(text):
        for paragraph in section.paragraphs:
            parts = list(_parts(text, paragraph, most))
            for start, end in parts:
                piece = _Piece((start, end), section.headings, paragraph.has_example and len(parts) == 1)
                pieces.setdefault((section.headings, text[start:end]), piece)
    return list(pieces.values())


def _parts(text: str, paragraph: Paragraph, most: int) -> Iterator[Span]:
    start, end = paragraph.start, paragraph.end
    if end - start <= min(most, _LONGEST_PIECE):
        yield start, end
        return
    for part in passages(text[start:end], min(most, _CUT_PIECE)):
        start = text.index(part, start)
        yield start, start + len(part)
        start += len(part)


def _scaled(scores: Sequence[float]) -> list[float]:
    best = max(scores, default=0) or 1
    return [score / best for score in scores]
