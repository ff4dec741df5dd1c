"""The `Exporter` port. Drawing libraries are imported only when something is drawn."""

from bot.cards.blocks import File
from bot.cards.report_phrases import alt_text
from bot.results.reports import LogExported
from bot.rules.records.record import LinkedRecord, Record
from bot.rules.reports.report import Format, Report
from bot.rules.topic.transcript import Precedent


def precedent_in(name: str, text: str) -> Precedent | None:
    from adapters.formats.adr import precedents

    return precedents.precedent_in(name, text)


class FileExporter:
    def report(self, report: Report, kind: Format) -> File:
        from adapters.formats.report import documents, drawing, flowchart

        stem = "-".join([report.debate.id, *(["without", *report.without[:3]] if report.without else [])])
        match kind:
            case Format.PNG:
                return File(f"{stem}-map.png", drawing.png(report), alt_text(report))
            case Format.MERMAID:
                return File(f"{stem}-map.mmd", flowchart.source(report).encode(), "The map's Mermaid source.")
            case Format.MD:
                return File(f"{stem}-report.md", documents.markdown(report).encode(), "The whole report.")
            case Format.HTML:
                about = "The whole report. Open it in a browser, and click a claim for its quotes."
                return File(f"{stem}-report.html", documents.page(report).encode(), about)

    def record(self, record: Record, *, as_json: bool) -> File:
        from adapters.formats import adr

        if as_json:
            return File(
                f"{record.id}.json", f"{record.model_dump_json(indent=2)}\n".encode(), "The whole record."
            )
        older, newer = (
            (record.supersedes, record.superseded_by) if isinstance(record, LinkedRecord) else ((), ())
        )
        written = adr.write(record, supersedes=older, superseded_by=newer)
        return File(f"{record.id}.md", written.encode(), "The decision in the MADR format.")

    def log(self, log: LogExported) -> File:
        from adapters.formats.log import page, table

        if log.as_csv:
            return File("decision-log.csv", table.write(log.records), "A row for each record.")
        about = "Open it in a browser to search and read every record. It works offline."
        return File("decision-log.html", page.write(log), about)
