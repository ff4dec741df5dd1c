"""Results that come with files."""

from dataclasses import dataclass
from datetime import date

from bot.results.base import Result
from bot.results.records import RecordShown
from bot.rules.records.record import Record
from bot.rules.records.selection import EVERYTHING, Selection
from bot.rules.reports.report import Format, Report


@dataclass(frozen=True, kw_only=True)
class Exported(Result):
    """A result with files, which `runtime.files` makes. The terminal sets `paths` after writing them."""

    paths: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reported(Exported):
    """A report for whoever asked.

    Attributes:
        formats: The files that go with the reply.
        posted: The report goes to the topic's thread, or to its members' DMs.
        mermaid: The map's source, where the caller has had it made.
    """

    report: Report
    formats: tuple[Format, ...] = ()
    posted: bool = False
    mermaid: str | None = None


@dataclass(frozen=True)
class RecordExported(Exported):
    record: Record
    as_json: bool


@dataclass(frozen=True)
class LogExported(Exported):
    """Records for one page or one table.

    Attributes:
        day: When they were exported.
        holds: Whose records they are, where that is not simply all that were asked for.
    """

    records: tuple[RecordShown, ...]
    as_csv: bool
    day: date
    chosen: Selection = EVERYTHING
    holds: str = ""
