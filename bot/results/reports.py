"""Results that come with files."""

from dataclasses import dataclass

from bot.results.base import Result
from bot.rules.records.record import Record
from bot.rules.reports.report import Format, Report


@dataclass(frozen=True, kw_only=True)
class Exported(Result):
    """A result with files, which `runtime.exporting` makes. The terminal sets `paths` after writing them."""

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
