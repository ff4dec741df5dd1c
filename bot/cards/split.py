"""Splitting a card into as many messages as a platform needs, dropping nothing."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.cards.blocks import Block, Bold, Card, Fields, Link, Look, Span, Text, Typed

Fits = Callable[[Card], bool]


def split(card: Card, fits: Fits) -> list[Card]:
    """Return cards that each satisfy `fits`. The last one carries the reactions."""
    if fits(card):
        return [card]

    def holds(*blocks: Block) -> bool:
        return fits(Card(card.summary, blocks))

    pages: list[list[Block]] = [[]]
    for block in card.blocks:
        for piece in _pieces(block, holds):
            if pages[-1] and not holds(*pages[-1], piece):
                pages.append([])
            pages[-1].append(piece)
    cards = [replace(card, blocks=tuple(page), reactions=()) for page in pages]
    return [*cards[:-1], replace(cards[-1], reactions=card.reactions)]


def _pieces(block: Block, holds: Callable[[Block], bool]) -> Iterator[Block]:
    if holds(block):
        yield block
    elif isinstance(block, Fields):
        for label, spans in block.items:
            yield from _pieces(Text((Bold(f"{label}: "), *spans)), holds)
    elif isinstance(block, Text) and block.look is Look.HEADING:
        yield from _pieces(Text(tuple(Bold(s) if isinstance(s, str) else s for s in block.spans)), holds)
    elif isinstance(block, Text) and (halves := _halves(block.spans)):
        for half in halves:
            yield from _pieces(Text(half, block.look), holds)
    else:
        yield block


def _halves(spans: tuple[Span, ...]) -> tuple[tuple[Span, ...], tuple[Span, ...]] | None:
    """Cut near the middle, at a line end or a space if there is one close by."""
    sizes = [len(_words(span)) or 1 for span in spans]
    middle, index = sum(sizes) // 2, 0
    while middle >= sizes[index]:
        middle -= sizes[index]
        index += 1
    span, words = spans[index], _words(spans[index])
    breaks = (words.rfind(gap, middle // 2, middle) + 1 for gap in "\n ")
    cut = next(filter(None, breaks), middle)
    if not cut:
        return (spans[:index], spans[index:]) if index else None
    return (*spans[:index], _saying(span, words[:cut])), (_saying(span, words[cut:]), *spans[index + 1 :])


def _words(span: Span) -> str:
    if isinstance(span, str):
        return span
    return span.text if isinstance(span, Bold | Typed | Link) else ""


def _saying(span: Span, words: str) -> Span:
    return replace(span, text=words) if isinstance(span, Bold | Typed | Link) else words
