"""Commands that make reports and files."""

from typing import Annotated

from bot.commands.catalog.records import RecordName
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
    """Get a decision as a file."""

    record: RecordName = ""
    format: Annotated[str, Arg("A MADR document, or all of it as JSON.", choices=("md", "json"))] = "md"
