"""Making a result's files, after its transaction and off the event loop."""

import asyncio
from collections.abc import Iterable

from bot.cards.blocks import File
from bot.ports.exporter import Exporter
from bot.results.base import Result
from bot.results.reports import LogExported, RecordExported, Reported
from bot.rules.reports.report import Format, Report


async def files_of(exporter: Exporter, result: Result) -> list[File]:
    if isinstance(result, Reported):
        return await report_files(exporter, result.report, result.formats)
    if isinstance(result, RecordExported):
        return [await asyncio.to_thread(exporter.record, result.record, as_json=result.as_json)]
    if isinstance(result, LogExported):
        return [await asyncio.to_thread(exporter.log, result)]
    return []


async def report_files(exporter: Exporter, report: Report, formats: Iterable[Format]) -> list[File]:
    return [await asyncio.to_thread(exporter.report, report, kind) for kind in formats]
