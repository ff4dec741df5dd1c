"""`record action` and `record done`: what people are to do about a decision."""

from typing import Annotated

from bot.commands.catalog.records import RecordName
from bot.commands.grammar import Arg, Command
from bot.rules.records.actions import MAX_ACTION_CHARS


class AddAction(Command, words="record action", prose=True):
    """Give somebody an action from a decision."""

    record: RecordName = ""
    who: Annotated[str, Arg("Its owner, or me.", "word", required=True, person=True, most=200)] = ""
    text: Annotated[str, Arg("What is to be done.", "rest", required=True, most=MAX_ACTION_CHARS)] = ""
    by: Annotated[str, Arg("When, such as Friday.", value="WHEN", runs_on=True, most=100)] = ""


class CloseAction(Command, words="record done"):
    """Mark an action as done."""

    record: RecordName = ""
    action: Annotated[str, Arg("Such as A1. Default: your only one.", "word", "A1", most=10)] = ""
    drop: Annotated[bool, Arg("It will not be done.")] = False
    undo: Annotated[bool, Arg("Open it again.")] = False
