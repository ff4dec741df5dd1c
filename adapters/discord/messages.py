"""Cards as messages.

They are Components V2 messages: those hold twice the text of a plain one, never show link previews, and have
numeric component ids that nobody sees, which can carry the outbox's marker.
"""

import re
import zlib
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import count

import discord
from discord import ui

from adapters.discord.failures import explained
from adapters.discord.markdown import cut, inline, label, literal, paragraph, width
from bot.cards.blocks import Actions, Bold, Button, Card, Fields, File, Mention, Span, Text
from bot.cards.split import split
from bot.ports.chat import ChatError

MAX_TEXT = 4000
MAX_COMPONENTS = 40
MAX_FILES = 10
MAX_FILE_BYTES = 10 * 1024 * 1024

_BUTTON_CHARS = 80
_FILE_NAME_CHARS = 100
_FILE_DESCRIPTION_CHARS = 256
_FIRST_MARKER = 2**30

_Part = str | Actions | File


@dataclass(frozen=True)
class Rendered:
    view: ui.LayoutView
    files: list[discord.File]
    mentions: discord.AllowedMentions


def custom_id(server: str, action: str, number: int = 0) -> str:
    """A DM does not say which server it is about, and two buttons of one message may not share an id."""
    return f"{server}:{number}:{action}"


def read_custom_id(given: str) -> tuple[str, str]:
    """The server and the action."""
    server, _, rest = given.partition(":")
    return server, rest.partition(":")[2]


def marker(key: str) -> int:
    """A component id for `key`, above those that Discord hands out and within 31 bits."""
    return _FIRST_MARKER + zlib.crc32(key.encode()) % _FIRST_MARKER


def fits(card: Card) -> bool:
    parts = _parts(card)
    files = [part for part in parts if isinstance(part, File)]
    buttons = sum(len(part.buttons) for part in parts if isinstance(part, Actions))
    return (
        sum(width(part) for part in parts if isinstance(part, str)) <= MAX_TEXT
        and 1 + len(parts) + buttons <= MAX_COMPONENTS
        and len(files) <= MAX_FILES
        and sum(len(file.content) for file in files) <= MAX_FILE_BYTES
    )


def render(card: Card, server: str, mark: int | None = None) -> Rendered:
    """Draw a card that `fits`."""
    box: ui.Container[ui.LayoutView] = ui.Container(id=mark)
    files: list[discord.File] = []
    numbers = count()
    for part in _parts(card):
        if isinstance(part, str):
            box.add_item(ui.TextDisplay(part))
        elif isinstance(part, Actions):
            box.add_item(ui.ActionRow(*(_button(button, server, next(numbers)) for button in part.buttons)))
        else:
            files.append(_file(part, [file.filename for file in files]))
            box.add_item(_showing(files[-1], picture=part.is_picture))
    view = ui.LayoutView(timeout=None).add_item(box)
    view.stop()  # Or discord.py would keep it for ever. Presses are routed by their id alone.
    return Rendered(view, files, _mentions(card))


async def reply(card: Card, server: str, send: Callable[[int, Rendered], Awaitable[object]]) -> None:
    """Send a reply's parts, each with its number. A part whose files are refused goes without them."""
    for number, part in enumerate(split(card, fits)):
        try:
            with explained():
                await send(number, render(part, server))
        except ChatError as error:
            if not (part.files and error.permanent):
                raise
            with explained():
                await send(number, render(part.without_files(str(error)), server))


def _parts(card: Card) -> list[_Part]:
    parts: list[_Part] = []
    for block in card.blocks:
        match block:
            case Text() if inline(block.spans).strip():
                parts.append(paragraph(block))
            case Fields(items) if items:
                parts.append("\n".join(inline((Bold(f"{name}: "), *spans)) for name, spans in items))
            case File() if len(block.content) > MAX_FILE_BYTES:
                parts.append(
                    literal(f"{label(block.name, _FILE_NAME_CHARS)} is over Discord's 10 MiB limit.")
                )
            case File() | Actions(buttons=[_, *_]):
                parts.append(block)
    return parts or [literal(label(card.summary, MAX_TEXT // 2))]


def _button(button: Button, server: str, number: int) -> ui.Button[ui.LayoutView]:
    return ui.Button(
        label=label(button.label, _BUTTON_CHARS),
        style=discord.ButtonStyle.primary if button.primary else discord.ButtonStyle.secondary,
        custom_id=custom_id(server, button.action, number),
    )


def _file(file: File, taken: list[str]) -> discord.File:
    """Components refer to a file by name, so it must be unique, and one that Discord will not rewrite."""
    name = re.sub(r"[^A-Za-z0-9_.-]", "_", file.name)[-_FILE_NAME_CHARS:] or "file"
    while name in taken:
        name = f"{len(taken)}-{name}"
    description = cut(file.description, _FILE_DESCRIPTION_CHARS) or None
    return discord.File(BytesIO(file.content), name, description=description)


def _showing(file: discord.File, *, picture: bool) -> ui.Item[ui.LayoutView]:
    if picture:
        return ui.MediaGallery(discord.MediaGalleryItem(file.uri, description=file.description))
    return ui.File(file.uri)


def _mentions(card: Card) -> discord.AllowedMentions:
    keys = {span.who.key for span in _spans(card) if isinstance(span, Mention) and span.ping}
    users = [discord.Object(int(key)) for key in sorted(keys) if key.isdecimal()]
    return discord.AllowedMentions(everyone=False, users=users, roles=False, replied_user=False)


def _spans(card: Card) -> Iterator[Span]:
    for block in card.blocks:
        if isinstance(block, Text):
            yield from block.spans
        elif isinstance(block, Fields):
            for _, spans in block.items:
                yield from spans
