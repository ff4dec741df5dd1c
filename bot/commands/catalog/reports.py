"""Commands that make reports and files."""

from typing import Annotated

from bot.commands.grammar import Arg, TopicCommand


class MakeReport(TopicCommand, words="report"):
    """Map the arguments: what stands, what fell, and what the lead rests on."""

    without: Annotated[
        str, Arg("What if this evidence or claim is wrong? Such as E2, or E2,C3.", value="E2", most=200)
    ] = ""
    format: Annotated[
        str, Arg("Send only this file, and only to you.", choices=("png", "md", "html", "mermaid"))
    ] = ""
