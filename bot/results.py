"""What operations return. Cards and JSON are both renderings of these."""

from dataclasses import dataclass
from datetime import datetime

from bot.rules.briefs import Signal
from bot.rules.debate import Debate
from bot.rules.identity import Identity
from bot.rules.queue import Queued
from bot.rules.records import Record
from bot.rules.transcript import Entry, Move
from storage.vocabulary import RecordStatus


@dataclass(frozen=True)
class Done:
    """A change was committed. `entry` is the message that it added, and `moves` a turn as it was checked."""

    message: str
    debate: Debate | None = None
    entry: Entry | None = None
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True)
class Repeated:
    """The platform sent an event that has already taken effect."""


@dataclass(frozen=True)
class Standing:
    debate: Debate


@dataclass(frozen=True)
class Menu:
    debate: Debate


@dataclass(frozen=True)
class Ending:
    """The conductor wants to end a debate, and must say how."""

    debate: Debate


@dataclass(frozen=True)
class Page:
    """Part of a transcript. `after` continues it; it is None at the end."""

    debate: Debate
    entries: tuple[Entry, ...]
    after: int | None


@dataclass(frozen=True)
class InFull:
    debate: Debate
    entry: Entry


@dataclass(frozen=True)
class WorkQueue:
    topics: tuple[Queued, ...]
    more: bool


@dataclass(frozen=True)
class Hit:
    """`id` is a topic's or a record's. `seq` is the message, if the text was in one."""

    id: str
    title: str
    seq: int | None
    excerpt: str


@dataclass(frozen=True)
class Found:
    text: str
    hits: tuple[Hit, ...]
    more: bool


@dataclass(frozen=True)
class Mail:
    """One topic's part of an inbox."""

    debate: Debate
    signals: tuple[Signal, ...]


@dataclass(frozen=True)
class InboxShown:
    reader: Identity
    mail: tuple[Mail, ...]
    acknowledged: bool


@dataclass(frozen=True)
class Retired:
    role: str
    holder: Identity
    at: datetime


@dataclass(frozen=True)
class Roster:
    debate: Debate
    retired: tuple[Retired, ...]


@dataclass(frozen=True)
class RecordShown:
    record: Record


@dataclass(frozen=True)
class RecordLine:
    id: str
    title: str
    status: RecordStatus
    decision: str
    at: datetime


@dataclass(frozen=True)
class RecordList:
    records: tuple[RecordLine, ...]
    page: int
    more: bool


@dataclass(frozen=True)
class Setting:
    """`source` is "default", "workspace" or "channel"."""

    name: str
    value: str
    source: str
    description: str


@dataclass(frozen=True)
class SettingsShown:
    settings: tuple[Setting, ...]


@dataclass(frozen=True)
class HelpShown:
    about: str


@dataclass(frozen=True)
class FormWanted:
    """What is needed to draw a form. `about` is a role or a question."""

    name: str
    debate: Debate | None
    about: str = ""
    signals: tuple[Signal, ...] = ()


@dataclass(frozen=True)
class HomeShown:
    inbox: InboxShown
    queue: WorkQueue
    records: RecordList


Result = (
    Done
    | Repeated
    | Standing
    | Menu
    | Ending
    | Page
    | InFull
    | WorkQueue
    | Found
    | InboxShown
    | Roster
    | RecordShown
    | RecordList
    | SettingsShown
    | HelpShown
    | FormWanted
    | HomeShown
)
