"""Imports and reconciliations, as cards and as JSON."""

from typing import Any

from bot.cards.blocks import Block, Bold, Card, Typed, heading, small, text
from bot.cards.rendering import content, reply_card
from bot.results.exchange import Imported, Reconciled
from bot.rules.values import counted, listed, shorten

_TITLE_CHARS = 80


def amount(topics: int, records: int) -> str:
    parts = [counted(number, noun) for number, noun in ((topics, "debate"), (records, "record")) if number]
    return listed(parts) or "nothing new"


def remarks(title: str, sentences: tuple[str, ...]) -> list[Block]:
    return [heading(title), *map(small, sentences)] if sentences else []


@reply_card.register
def _imported_card(result: Imported, *, roomy: bool = False) -> Card:
    summary = f"Imported {amount(len(result.topics), len(result.records))}."
    lines = [text(Bold(a.id), " ", shorten(a.title, _TITLE_CHARS)) for a in (*result.topics, *result.records)]
    hints = [f"status {topic.id}" for topic in result.topics[:1]] + [
        "record list",
        "record ask QUESTION",
    ] * bool(result.records)
    blocks = [
        *lines,
        *remarks("Skipped", result.skipped),
        *remarks("To check", result.doubts),
        heading(summary),
    ]
    return Card(summary, (*blocks, *(small("Try: ", Typed(hint)) for hint in hints)))


@reply_card.register
def _reconciled_card(result: Reconciled, *, roomy: bool = False) -> Card:
    moved = (*result.topics, *result.records)
    lines = [text(f"{a.was} → ", Bold(a.id), " ", shorten(a.title, _TITLE_CHARS)) for a in moved]
    return Card(amount(len(result.topics), len(result.records)), (*lines, *remarks("Left", result.skipped)))


@content.register
def _imported_document(result: Imported) -> dict[str, Any]:
    return _arrivals(result)


@content.register
def _reconciled_document(result: Reconciled) -> dict[str, Any]:
    return _arrivals(result) | {"ids": dict(result.ids)}


def _arrivals(result: Imported | Reconciled) -> dict[str, Any]:
    return {
        "topics": [arrival.id for arrival in result.topics],
        "records": [arrival.id for arrival in result.records],
        "skipped": list(result.skipped),
    }
