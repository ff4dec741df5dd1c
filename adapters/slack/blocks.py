"""Cards as Block Kit.

Text goes into `rich_text`, whose elements are shown as they are. `mrkdwn` has no way to escape `*` or `_`,
so it is never used.
"""

import json
from collections.abc import Iterable, Sequence
from datetime import UTC

from adapters.slack.api import Json
from bot.cards.blocks import (
    Actions,
    Block,
    Bold,
    Button,
    Card,
    Fields,
    File,
    Link,
    Look,
    Mention,
    Moment,
    Span,
    Text,
    Typed,
    joined,
    small,
)
from bot.cards.split import split
from bot.rules.values import shorten

COMMAND = "/debate"

_MESSAGE_BLOCKS, _VIEW_BLOCKS = 50, 100
_MESSAGE_CHARS = 12_000  # Undocumented: Slack refuses at about 13,200.
_BLOCK_CHARS = 3_000
_HEADER_CHARS, _LABEL_CHARS, _SUMMARY_CHARS = 150, 75, 300


def fits(card: Card) -> bool:
    blocks = render(card.blocks)
    return (
        len(blocks) <= _MESSAGE_BLOCKS
        and length(json.dumps(blocks, ensure_ascii=False)) <= _MESSAGE_CHARS
        and all(length("".join(map(_words, _spans(block)))) <= _BLOCK_CHARS for block in card.blocks)
    )


def message(card: Card) -> Json:
    """The arguments that every way of posting shares. `text` is only what a notification shows."""
    summary = clipped(card.summary, _SUMMARY_CHARS)
    return {
        "text": summary.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
        "blocks": render(card.blocks) or render([Text((summary,))]),
        "mrkdwn": False,
        "parse": "none",
        "link_names": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }


def home(card: Card, news: Card | None = None) -> Json:
    """The Home tab, with the answer to a button that was pressed there on top."""
    blocks = [*render(news.blocks), {"type": "divider"}] if news else []
    blocks += [block for part in split(card, fits) for block in render(part.blocks)]
    if len(blocks) > _VIEW_BLOCKS:
        more = small("There is more: ", Typed("inbox"), ", ", Typed("list"), ", ", Typed("record list"))
        blocks[_VIEW_BLOCKS - 1 :] = render([more])
    return {"type": "home", "blocks": blocks}


def render(blocks: Iterable[Block]) -> list[Json]:
    return [drawn for block in blocks if (drawn := _block(block))]


def label(words: str, most: int) -> Json:
    return _plain(clipped(words, most))


def clipped(words: str, most: int) -> str:
    """One line of at most `most` units, and never empty, which Slack refuses."""
    line, room = shorten(words, most), most
    while length(line) > most:
        room -= (length(line) - most + 1) // 2
        line = shorten(words, room)
    return line or "…"


def length(words: str) -> int:
    """In UTF-16 units, the stricter of the ways in which a limit may be counted."""
    return len(words.encode("utf-16-le", "surrogatepass")) // 2


def _block(block: Block) -> Json | None:
    if isinstance(block, Actions):
        buttons = [_button(button, number) for number, button in enumerate(block.buttons)]
        return {"type": "actions", "elements": buttons} if buttons else None
    spans = _spans(block)
    look = block.look if isinstance(block, Text) else Look.SMALL if isinstance(block, File) else Look.PLAIN
    words = "".join(map(_words, spans))
    if not words.strip():
        return None
    # Headers and contexts take no rich text. They serve only where plain text cannot be misread.
    if not any(map(_is_live, spans)) and not set(words) & set("&<>\n"):
        if look is Look.HEADING and length(words) <= _HEADER_CHARS:
            return {"type": "header", "text": _plain(words)}
        if look is Look.SMALL:
            return {"type": "context", "elements": [_plain(words)]}
    style = {Look.HEADING: {"bold": True}, Look.SMALL: {"italic": True}}.get(look, {})
    kind = "rich_text_quote" if look is Look.QUOTE else "rich_text_section"
    return {"type": "rich_text", "elements": [{"type": kind, "elements": _elements(spans, style)}]}


def _spans(block: Block) -> Sequence[Span]:
    match block:
        case Text():
            return block.spans
        case Fields():
            return joined(([Bold(f"{name}: "), *spans] for name, spans in block.items), "\n")
        case File():
            about = "" if block.is_picture else f": {clipped(block.description, _SUMMARY_CHARS)}"
            return (f"📎 {clipped(block.name, _LABEL_CHARS)}{about}",)
    return ()


def _is_live(span: Span) -> bool:
    return isinstance(span, Link | Moment) or (isinstance(span, Mention) and span.ping)


def _words(span: Span) -> str:
    match span:
        case Typed():
            return f"{COMMAND} {span.text}"
        case Bold() | Link():
            return span.text
        case Mention():
            return f"@{span.who.called}"
        case Moment():
            return span.at.astimezone(UTC).strftime("%Y-%m-%d %H:%M UTC")
    return span


def _elements(spans: Sequence[Span], style: dict[str, bool]) -> list[Json]:
    elements: list[Json] = []
    for span in filter(_words, spans):
        element, last = _element(span, style), elements[-1] if elements else {}
        if element["type"] == last.get("type") == "text" and element.get("style") == last.get("style"):
            last["text"] += element["text"]
        else:
            elements.append(element)
    return elements


def _element(span: Span, style: dict[str, bool]) -> Json:
    match span:
        case Mention(ping=True):  # A real mention always notifies, so the others are written as names.
            return {"type": "user", "user_id": span.who.key}
        case Link():
            return {"type": "link", "url": span.url, "text": span.text}
        case Moment():
            when = {"timestamp": int(span.at.timestamp()), "format": "{date_short_pretty} at {time}"}
            return {"type": "date", **when, "fallback": _words(span)}
        case Bold():
            style = style | {"bold": True}
        case Typed():
            style = {"code": True}
    return {"type": "text", "text": _words(span), **({"style": style} if style else {})}


def _button(button: Button, number: int) -> Json:
    drawn = {"type": "button", "text": label(button.label, _LABEL_CHARS), "value": button.action}
    return drawn | {"action_id": f"press-{number}"} | ({"style": "primary"} if button.primary else {})


def _plain(words: str) -> Json:
    return {"type": "plain_text", "text": words, "emoji": False}
