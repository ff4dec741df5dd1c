"""The closed set of blocks that every card is made of. Adapters render and escape these, nothing else."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum, auto

from bot.commands.button_ids import encode
from bot.commands.grammar import Command
from bot.rules.identity import Identity
from bot.rules.values import listed


@dataclass(frozen=True)
class Bold:
    text: str


@dataclass(frozen=True)
class Typed:
    """A command without its prefix, which the adapter supplies: `/debate` or `moot debate`."""

    text: str


@dataclass(frozen=True)
class Link:
    """A hyperlink. `url` must come from the platform, never from a user or a model."""

    text: str
    url: str


@dataclass(frozen=True)
class Mention:
    """A person's name. It notifies them only if `ping` is set."""

    who: Identity
    ping: bool = False


@dataclass(frozen=True)
class Moment:
    """A time, shown in the reader's own time zone."""

    at: datetime


Span = str | Bold | Typed | Link | Mention | Moment
"""A plain string is literal text: whatever markup it contains must be shown, not obeyed."""


class Look(StrEnum):
    PLAIN = auto()
    HEADING = auto()
    QUOTE = auto()
    SMALL = auto()


@dataclass(frozen=True)
class Text:
    spans: tuple[Span, ...]
    look: Look = Look.PLAIN


@dataclass(frozen=True)
class Fields:
    """Short labelled values, at most ten."""

    items: tuple[tuple[str, tuple[Span, ...]], ...]


@dataclass(frozen=True)
class Button:
    label: str
    command: Command
    primary: bool = False

    @property
    def action(self) -> str:
        """The id to give back to `ChatEntry.press`."""
        return encode(self.command)


@dataclass(frozen=True)
class Actions:
    """One row of at most five buttons."""

    buttons: tuple[Button, ...]


@dataclass(frozen=True)
class File:
    """An attachment. `description` is a picture's alt text."""

    name: str
    content: bytes
    description: str

    @property
    def is_picture(self) -> bool:
        return self.name.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp"))


class Entering(StrEnum):
    """The kind of input that a form's blank takes."""

    LINE = auto()
    PARAGRAPH = auto()
    CHOICE = auto()
    PERSON = auto()
    FILES = auto()


@dataclass(frozen=True)
class Blank:
    """One input of a form. `choices` are pairs of value and label. A person's value is `<@id>`.

    Where `several` choices or people can be picked, the value has commas between them.
    """

    name: str
    label: str
    entering: Entering = Entering.LINE
    required: bool = False
    hint: str = ""
    value: str = ""
    choices: tuple[tuple[str, str], ...] = ()
    several: bool = False


@dataclass(frozen=True)
class Form:
    """A dialog. Its `action` goes back to `ChatEntry.submit` with the values by name."""

    action: str
    title: str
    submit: str
    blanks: tuple[Blank, ...]
    intro: str = ""


Block = Text | Fields | Actions | File


@dataclass(frozen=True)
class Card:
    """One message.

    Attributes:
        summary: The line for notifications.
        reactions: The emoji that Moot adds to it, for people to vote with.
        in_transcript: It shows an entry of the transcript, rather than a status or a notice to one person.
    """

    summary: str
    blocks: tuple[Block, ...]
    reactions: tuple[str, ...] = ()
    in_transcript: bool = False

    @property
    def files(self) -> list[File]:
        return [block for block in self.blocks if isinstance(block, File)]

    def without_files(self, cause: str) -> "Card":
        """Return the card with a note in place of its files, for a platform that has refused them."""
        note = small(f"{listed([file.name for file in self.files])} could not be attached. {cause}")
        first = self.blocks.index(self.files[0])
        rest = [block for block in self.blocks[first:] if not isinstance(block, File)]
        return replace(self, blocks=(*self.blocks[:first], note, *rest))

    def with_files(self, files: Sequence[File]) -> "Card":
        """Return the card with `files` inserted above its closing buttons."""
        end = len(self.blocks)
        while end and isinstance(self.blocks[end - 1], Actions):
            end -= 1
        return replace(self, blocks=(*self.blocks[:end], *files, *self.blocks[end:]))


def text(*spans: Span) -> Text:
    return Text(spans)


def heading(*spans: Span) -> Text:
    return Text(spans, Look.HEADING)


def quote(*spans: Span) -> Text:
    return Text(spans, Look.QUOTE)


def small(*spans: Span) -> Text:
    return Text(spans, Look.SMALL)


def actions(*buttons: Button) -> list[Actions]:
    """Lay buttons out in rows."""
    return [Actions(buttons[at : at + 5]) for at in range(0, len(buttons), 5)]


def line(*spans: Span) -> tuple[Span, ...]:
    return spans


def joined(parts: Iterable[Iterable[Span]], separator: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    for part in parts:
        spans += [separator, *part] if spans else part
    return tuple(spans)


def named(who: Identity | None, *, ping: bool = False) -> Span:
    if who is None:
        return "nobody"
    return Mention(who, ping) if who.is_person else who.called
