"""Results about debates."""

from dataclasses import dataclass
from datetime import datetime

from bot.results.actions import Assigned
from bot.results.base import Result
from bot.results.records import RecordList
from bot.rules.course.briefs import Signal
from bot.rules.course.work_queue import Queued
from bot.rules.identity import Identity
from bot.rules.topic.debate import Debate
from bot.rules.topic.moves import Move
from bot.rules.topic.personas import Persona
from bot.rules.topic.transcript import Entry, Turn


@dataclass(frozen=True)
class Done(Result):
    """A change was committed. `entry` is the message that it added, and `moves` a turn as it was checked.

    Attributes:
        replaceable: That turn is still hidden, so its author can replace it.
        backed: The option that the actor has just backed with a click.
        deadline: The deadline that the actor has just typed, to show them how it was read.
        opened: The actor has just opened the topic.
    """

    message: str
    debate: Debate | None = None
    entry: Entry | None = None
    moves: tuple[Move, ...] = ()
    replaceable: bool = False
    deadline: datetime | None = None
    backed: str = ""
    opened: bool = False


@dataclass(frozen=True)
class Repeated(Result):
    """The platform sent an event that has already taken effect."""


@dataclass(frozen=True)
class Standing(Result):
    """A debate's current status."""

    debate: Debate


@dataclass(frozen=True)
class Menu(Result):
    debate: Debate
    reader: Identity
    admin: bool


@dataclass(frozen=True)
class Ending(Result):
    """The conductor wants to end a debate, and must say how."""

    debate: Debate


@dataclass(frozen=True)
class Page(Result):
    """Part of a transcript. `after` is where the next page starts, or None at the end."""

    debate: Debate
    entries: tuple[Entry, ...]
    after: int | None


@dataclass(frozen=True)
class InFull(Result):
    """One transcript entry, to be shown unshortened."""

    debate: Debate
    entry: Entry


@dataclass(frozen=True)
class WorkQueue(Result):
    topics: tuple[Queued, ...]
    more: bool


@dataclass(frozen=True)
class Mail:
    """One topic's part of an inbox."""

    debate: Debate
    signals: tuple[Signal, ...]


@dataclass(frozen=True)
class InboxShown(Result):
    reader: Identity
    mail: tuple[Mail, ...]
    acknowledged: bool
    actions: tuple[Assigned, ...] = ()


@dataclass(frozen=True)
class Retired:
    role: str
    holder: Identity
    at: datetime


@dataclass(frozen=True)
class Roster(Result):
    debate: Debate
    retired: tuple[Retired, ...]


@dataclass(frozen=True)
class Setting:
    """A setting's value in force. `source` is "default", "workspace" or "channel"."""

    name: str
    value: str
    source: str
    description: str


@dataclass(frozen=True)
class SettingsShown(Result):
    settings: tuple[Setting, ...]


@dataclass(frozen=True)
class Cast(Result):
    """The personas that can take a side. `loaded` are the keys that a manifest has just added."""

    personas: tuple[Persona, ...]
    loaded: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()


@dataclass(frozen=True)
class HelpShown(Result):
    about: str


@dataclass(frozen=True)
class FormWanted(Result):
    """What is needed to draw a form. `about` is a role or a question.

    Attributes:
        hidden: The actor's own hidden turn, which the form would replace.
        remark: The id of the remark that the turn is made from.
        obstacle: Why only a sealed topic can be started from here. Empty if any can.
    """

    name: str
    debate: Debate | None
    about: str = ""
    signals: tuple[Signal, ...] = ()
    overriding: bool = False
    has_model: bool = True
    hidden: Turn | None = None
    remark: str = ""
    obstacle: str = ""


@dataclass(frozen=True)
class HomeShown(Result):
    inbox: InboxShown
    queue: WorkQueue
    records: RecordList


DebateResult = (
    Done
    | Repeated
    | Standing
    | Menu
    | Ending
    | Page
    | InFull
    | WorkQueue
    | InboxShown
    | Roster
    | SettingsShown
    | HelpShown
    | FormWanted
    | HomeShown
)
