"""Running a command's operation, once for each platform event."""

from collections.abc import Sequence

from sqlmodel import select

from bot.commands.grammar import Command
from bot.operations import conversation_drafts, forms, reports
from bot.operations.arguing import challenges, evidence, messages, questions, turns
from bot.operations.course import admin, escalations, next_and_pause, start, status
from bot.operations.deciding import decisions, rulings, votes
from bot.operations.erasure import forget
from bot.operations.outcomes import review
from bot.operations.outside_agents import moves, oversight, triggers
from bot.operations.records import actions, add, ask, find, links, search, stats
from bot.operations.remarks import backing, conversations
from bot.operations.seats import electorate, roster
from bot.operations.tasks import workers
from bot.operations.transaction.call import OPERATIONS, Call, workspace_id
from bot.operations.workspace import audit, personas, settings
from bot.results.base import Result
from bot.results.debates import Repeated
from storage.database import insert_new
from storage.tables.workspaces import EventRow

MODULES = (
    actions,
    add,
    admin,
    ask,
    audit,
    backing,
    challenges,
    conversation_drafts,
    conversations,
    decisions,
    electorate,
    escalations,
    evidence,
    find,
    forget,
    forms,
    links,
    messages,
    moves,
    next_and_pause,
    oversight,
    personas,
    questions,
    reports,
    review,
    roster,
    rulings,
    search,
    settings,
    start,
    stats,
    status,
    triggers,
    turns,
    votes,
    workers,
)
"""Every module that declares an operation. Importing one registers its operations."""


def writes(command: Command) -> bool:
    return OPERATIONS[type(command)].writes(command)


def run(call: Call, command: Command, event: str | None, fetched: Sequence[object] = ()) -> Result:
    """Run the operation, unless `event` was seen before. The event and its effect are committed together."""
    if writes(command):
        workspace = workspace_id(call.session, call.actor.workspace, create=True)
        if event and not insert_new(call.session, EventRow(workspace_id=workspace, key=event, at=call.now)):
            return Repeated()
    return OPERATIONS[type(command)].run(call, command, *fetched)


def has_happened(call: Call, event: str) -> bool:
    seen = select(EventRow.id).filter_by(workspace_id=call.workspace_id, key=event)
    return call.session.exec(seen).first() is not None
