"""`record …`: past decisions."""

from typing import Annotated

from pydantic import Field

from bot.commands.catalog.shared import NAME_SHAPE
from bot.commands.grammar import Arg, Command
from bot.rules.records.outcomes import Aftermath
from bot.rules.records.selection import STATUS_CHOICES
from bot.rules.topic.policy import MAX_QUESTION_CHARS

RecordName = Annotated[
    str, Arg("Such as DR-007, or its debate's id.", "word", "DR-007", True, shape=NAME_SHAPE, most=80)
]
Since = Annotated[
    str, Arg("From this day, month or year, such as 2026-03.", value="DATE", runs_on=True, most=60)
]
Until = Annotated[str, Arg("Up to the end of this day, month or year.", value="DATE", runs_on=True, most=60)]
WithStatus = Annotated[str, Arg("Only these; current means in force.", choices=STATUS_CHOICES)]


class AddRecord(Command, words="record add", prose=True):
    """Log a decision that is already made."""

    decision: Annotated[str, Arg("What was decided.", "rest", required=True)] = ""
    reason: Annotated[str, Arg("Why.", value="TEXT", runs_on=True)] = ""
    option: Annotated[
        tuple[str, ...], Arg("An option that was rejected.", value="TEXT", runs_on=True, most=2000)
    ] = ()
    date: Annotated[
        str, Arg("The day, such as 3 March. Default: today.", value="DATE", runs_on=True, most=60)
    ] = ""
    question: Annotated[
        str, Arg("What was to be decided, as its title.", value="TEXT", runs_on=True, most=1000)
    ] = ""
    everyone: Annotated[bool, Arg("Let the whole workspace find it. A DM needs this.")] = False


class AskRecords(Command, words="record ask", prose=True):
    """Ask what was decided, and why."""

    question: Annotated[str, Arg("In your own words.", "rest", required=True, most=MAX_QUESTION_CHARS)] = ""

    def looks_up(self) -> str:
        return self.question


class ShowRecord(Command, words="record show"):
    """Show a decision with its reasons, and what rests on it."""

    record: RecordName = ""
    details: Annotated[bool, Arg("Show all of it. The terminal always does.")] = False


class ListRecords(Command, words="record list"):
    """List decisions, the newest first."""

    page: Annotated[int, Field(ge=1, le=10**6), Arg("The page to show, from 1.", value="N")] = 1
    since: Since = ""
    until: Until = ""
    status: WithStatus = ""


class LinkRecord(Command, words="record link", prose=True):
    """Note what a decision impacts."""

    record: RecordName = ""
    target: Annotated[
        str, Arg("Another record, a link, or a few words.", "rest", required=True, most=500)
    ] = ""
    remove: Annotated[bool, Arg("Take the link away.")] = False


class Supersede(Command, words="record supersede"):
    """Let a newer decision replace an older one, for good."""

    old: Annotated[
        str, Arg("The record that no longer holds.", "word", required=True, shape=NAME_SHAPE, most=80)
    ] = ""
    new: Annotated[
        str, Arg("The record that replaces it.", "word", required=True, shape=NAME_SHAPE, most=80)
    ] = ""


class ReviewRecord(Command, words="record review"):
    """Say how a decision turned out, or see what to check."""

    record: RecordName = ""
    outcome: Annotated[str, Arg("How it turned out.", "word", choices=tuple(map(str, Aftermath)))] = ""
    note: Annotated[str, Arg("What happened. The record's readers see it.", value="TEXT", most=1000)] = ""
    reopen: Annotated[bool, Arg("Debate it again, with the record as evidence.")] = False


class RecordStats(Command, words="record stats"):
    """See how decisions turned out, and which attacks succeed."""
