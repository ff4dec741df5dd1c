"""`record …`: past decisions."""

from typing import Annotated

from pydantic import Field

from bot.commands.catalog.shared import NAME_SHAPE
from bot.commands.grammar import Arg, Command


class ShowRecord(Command, words="record show"):
    """Show a decision with its reasons."""

    record: Annotated[
        str, Arg("Such as DR-007, or its debate's id.", "word", "DR-007", True, shape=NAME_SHAPE, most=80)
    ] = ""


class ListRecords(Command, words="record list"):
    """List decisions, the newest first."""

    page: Annotated[int, Field(ge=1, le=10**6), Arg("The page to show, from 1.", value="N")] = 1
