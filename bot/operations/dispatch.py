"""Running a command's operation, once for each platform event."""

from sqlalchemy import func
from sqlmodel import Session, col, select

from bot.commands.grammar import Command
from bot.operations import forms, reports
from bot.operations.arguing import challenges, evidence, messages, questions, turns
from bot.operations.course import admin, escalations, next_and_pause, start, status
from bot.operations.deciding import decisions, rulings, votes
from bot.operations.erasure import forget
from bot.operations.outcomes import review
from bot.operations.outside_agents import moves, oversight, triggers
from bot.operations.records import find, links, search
from bot.operations.seats import roster
from bot.operations.tasks import workers
from bot.operations.transaction.call import OPERATIONS, Call, workspace_id
from bot.operations.workspace import audit, personas, settings
from bot.results.base import Result
from bot.results.debates import Repeated
from bot.rules.identity import Workspace
from storage.database import insert_new
from storage.tables.content import TopicRow
from storage.tables.topics import BindingRow, SignalRow
from storage.tables.workspaces import EventRow, WorkspaceRow
from storage.vocabulary import Platform

MODULES = (
    personas,
    challenges,
    decisions,
    escalations,
    evidence,
    forget,
    forms,
    links,
    review,
    rulings,
    messages,
    moves,
    questions,
    status,
    find,
    reports,
    roster,
    settings,
    oversight,
    start,
    next_and_pause,
    triggers,
    turns,
    workers,
    admin,
    audit,
    search,
    votes,
)
"""Every module that declares an operation. Importing one registers its operations."""


def writes(command: Command) -> bool:
    return OPERATIONS[type(command)].writes(command)


def run(call: Call, command: Command, event: str | None) -> Result:
    """The event is noted in the same transaction as its effect, so neither is ever stored alone."""
    if writes(command):
        workspace = workspace_id(call.session, call.actor.workspace, create=True)
        if event and not insert_new(call.session, EventRow(workspace_id=workspace, key=event, at=call.now)):
            return Repeated()
    return OPERATIONS[type(command)].run(call, command)


def has_happened(call: Call, event: str) -> bool:
    seen = select(EventRow.id).filter_by(workspace_id=call.workspace_id, key=event)
    return call.session.exec(seen).first() is not None


def workspaces_of(session: Session, platform: Platform, person: str) -> list[Workspace]:
    """Where somebody has held a role or been written to, the most recently active first."""
    bound = select(BindingRow.topic_id).where(BindingRow.holder_key == person)
    signalled = select(SignalRow.topic_id).where(SignalRow.to_person == person)
    query = select(WorkspaceRow.key).join(TopicRow).where(WorkspaceRow.platform == platform)
    query = query.where(col(TopicRow.id).in_(bound) | col(TopicRow.id).in_(signalled)).group_by(
        WorkspaceRow.key
    )
    return [
        Workspace(platform, key) for key in session.exec(query.order_by(func.max(TopicRow.active_at).desc()))
    ]
