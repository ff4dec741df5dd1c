"""Searching a document as its reader sees it: across markup and line breaks, without struck-out text."""

import re
from bisect import bisect_right

from bot.rules.text.markup import seen
from bot.rules.text.quotes import Span

FOLDED_VERSION = 1
"""Raise it when `folded` would give another text, so that stored documents are folded again."""


def folded(text: str) -> str:
    """The form of a document in which a search looks."""
    return folded_query(seen(text).text)


def folded_query(typed: str) -> str:
    return " ".join(typed.casefold().split())


def first_match(text: str, typed: str, margin: int) -> Span | None:
    """Where a document first says `typed`. The span is shown with `margin` characters on either side."""
    view = seen(text)
    found = re.search(r"\s++".join(map(re.escape, typed.casefold().split())), view.text.casefold())
    if not found:
        return None
    # Folding can lengthen a text ("ß" becomes "ss"), so the match's place is counted back.
    at = (
        bisect_right(range(found.start() + 1), found.start(), key=lambda n: len(view.text[:n].casefold())) - 1
    )
    begin, length = max(0, at - margin), found.end() - found.start()
    end = at + length + margin
    words = " ".join(view.text[begin:end].split())
    shown = ("…" if begin else "") + words + ("…" if end < len(view.text) else "")
    start = view.written_at(at)
    line, page = (text.count(mark, 0, start) + 1 for mark in "\n\f")
    return Span(start, start + length, line, page, shown)
