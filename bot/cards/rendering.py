"""The two renderings of a result. Each area registers its own results with both."""

from functools import singledispatch
from typing import Any

from pydantic_core import to_jsonable_python

from bot.cards.blocks import Card
from bot.results.base import Result

Document = dict[str, Any]


@singledispatch
def reply_card(result: Result, *, roomy: bool = False) -> Card | None:
    """The private reply. A `roomy` reader, such as a terminal, gets transcripts and lists in full."""
    raise TypeError(f"{type(result).__name__} has no card.")


@singledispatch
def content(result: Result) -> Document:
    """A result's JSON content. Programs depend on its keys: add to them, never rename or remove."""
    raise TypeError(f"{type(result).__name__} has no document.")


def document(result: Result) -> Document:
    plain: Document = to_jsonable_python(content(result))
    return plain
