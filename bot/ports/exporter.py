"""What draws pictures and writes files."""

from typing import Protocol

from bot.cards.blocks import File
from bot.results.reports import LogExported
from bot.rules.records.record import Record
from bot.rules.reports.report import Format, Report


class Exporter(Protocol):
    """Turns reports and records into files. It blocks, so call it on a thread, outside any transaction."""

    def report(self, report: Report, kind: Format) -> File: ...

    def record(self, record: Record, *, as_json: bool) -> File: ...

    def log(self, log: LogExported) -> File: ...
