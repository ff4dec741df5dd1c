"""Commands that make reports and files."""

from typing import Annotated

from bot.commands.catalog.records import Since, Until, WithStatus
from bot.commands.catalog.shared import NAME_SHAPE
from bot.commands.grammar import Arg, Command, TopicCommand
from bot.rules.reports.report import Format


class MakeReport(TopicCommand, words="report"):
    """Map the arguments: what stands, what fell, and what the lead rests on."""

    without: Annotated[
        str, Arg("What if this evidence or claim is wrong? Such as E2, or E2,C3.", value="E2", most=200)
    ] = ""
    format: Annotated[Format | None, Arg("Send only this file, and only to you.", choices=tuple(Format))] = (
        None
    )


class ExportRecord(Command, words="record export"):
    """Get a decision as a file, or the whole log as a page or as CSV."""

    record: Annotated[
        str, Arg("Such as DR-007. Default: the whole log.", "word", "DR-007", shape=NAME_SHAPE, most=80)
    ] = ""
    format: Annotated[
        str,
        Arg("Default: md (MADR) for one record, html for the log.", choices=("md", "json", "html", "csv")),
    ] = ""
    since: Since = ""
    until: Until = ""
    status: WithStatus = ""
