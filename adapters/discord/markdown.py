"""Spans as Discord's Markdown, in which nobody's text is obeyed."""

import re
from collections.abc import Iterable

from bot.cards.blocks import Bold, Link, Look, Mention, Moment, Span, Text, Typed

# A colon is escaped too. That stops :emoji: codes, and links, inside which backslashes would show.
_MARKUP = re.compile(r"[\\*_~`|\[\]<>@#]|:(?!\s)")
_LIST_ITEM = re.compile(r"^(\s*\d*)([-+.])", re.MULTILINE)
_WORDS_OF_LINE = re.compile(r"\S(?:[^\n]*\S)?")
# Discord does not show a masked link whose label has an escape, an emoji or an address in it as written.
_SAFE_LABEL = re.compile(r"[^\W_](?:[^\W_]|[ ,;?!'’“”·…-])*")
_PREFIXES = {Look.PLAIN: "", Look.HEADING: "### ", Look.QUOTE: "> ", Look.SMALL: "-# "}


def width(text: str) -> int:
    """The length in UTF-16 units, which is never less than what Discord counts."""
    return len(text.encode("utf-16-le", "replace")) // 2


def cut(text: str, most: int) -> str:
    """Return `text`, or as much of it as fits in `most` with an ellipsis."""
    if width(text) <= most:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"


def label(text: str, most: int) -> str:
    """Text for a place that takes one plain line, and refuses an empty one."""
    return cut(" ".join(text.split()), most) or "…"


def literal(text: str) -> str:
    return _LIST_ITEM.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def paragraph(block: Text) -> str:
    prefix = _PREFIXES[block.look]
    lines = inline(block.spans).strip().split("\n")
    # An empty line keeps a quote together, but would show the other prefixes as they are.
    return "\n".join(prefix + line if line.strip() or block.look is Look.QUOTE else "" for line in lines)


def inline(spans: Iterable[Span]) -> str:
    """Neighbours of one kind are joined first, since markup can form across their border."""
    runs: list[Span] = []
    for span in spans:
        last = runs[-1] if runs else None
        if isinstance(span, str) and isinstance(last, str):
            runs[-1] = last + span
        elif isinstance(span, Bold) and isinstance(last, Bold):
            runs[-1] = Bold(last.text + span.text)
        elif span not in ("", Bold("")):
            runs.append(span)
    return "".join(map(_span, runs))


def _span(span: Span) -> str:
    match span:
        case Bold(text):
            return _WORDS_OF_LINE.sub(r"**\g<0>**", literal(text))
        case Typed(text):
            command = f"/debate {text}".rstrip()
            return literal(command) if re.search(r"[`\n\\]|<@", command) else f"`{command}`"
        case Link(text, url):
            safe = _SAFE_LABEL.fullmatch(text)
            return f"[{text}](<{url}>)" if safe else f"{literal(text)} ([open](<{url}>))"
        case Mention(who):
            return f"<@{who.key}>" if who.key.isdecimal() else literal(who.called)
        case Moment(at):
            return f"<t:{int(at.timestamp())}:f>"
        case _:
            return literal(span)
