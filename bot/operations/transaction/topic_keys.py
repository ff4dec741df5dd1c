"""Look-ups across topics that need no access check, since they return only keys, numbers and counts.

Nothing that anybody wrote may be returned from here: that goes through `gate.py`.
"""

from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam, func
from sqlmodel import Session, col, select

from bot.operations.transaction.gate import IS_OPEN, has_binding
from bot.ports.chat import Place, Posted
from bot.rules.identity import Identity, Workspace
from bot.rules.ids import topic_id
from bot.rules.topic.debate import VOTE_PHASES
from bot.rules.topic.policy import Listening
from bot.rules.topic.roles import CONDUCTOR
from storage.tables.content import TopicRow
from storage.tables.topics import BindingRow, SignalRow
from storage.tables.work import PostRow
from storage.tables.workspaces import WorkspaceRow
from storage.vocabulary import IdentityKind, Phase, Platform

_ADDRESS = select(TopicRow.workspace_id, TopicRow.number).where(TopicRow.id == bindparam("topic"))


def address(session: Session, topic: int) -> tuple[int, str]:
    """A topic's workspace, and its id there, such as D-12."""
    workspace, number = session.exec(_ADDRESS, params={"topic": topic}).one()
    return workspace, topic_id(number)


def is_name_taken(session: Session, workspace: int, alias: str) -> bool:
    namesake = select(TopicRow.id).filter_by(workspace_id=workspace, alias=alias)
    return session.exec(namesake).first() is not None


def count_started(session: Session, workspace: int, who: Identity, since: datetime) -> int:
    """How many topics somebody has started. One that was handed to them later does not count."""
    started = select(func.count()).select_from(BindingRow).join(TopicRow)
    started = started.where(
        BindingRow.holder_key == who.key,
        BindingRow.role == CONDUCTOR,
        BindingRow.bound_at == TopicRow.created_at,
        BindingRow.bound_at > since,
        TopicRow.workspace_id == workspace,
    )
    return session.exec(started).one()


def of_post(session: Session, workspace: Workspace | None, posted: Posted) -> int | None:
    """The open topic in which Moot posted this message. A DM may not say which workspace it is from."""
    query = select(PostRow.topic_id).join(TopicRow).join(WorkspaceRow).where(IS_OPEN)
    query = query.where(PostRow.channel == posted.channel, PostRow.message == posted.message)
    if workspace:
        query = query.where(WorkspaceRow.platform == workspace.platform, WorkspaceRow.key == workspace.key)
    return session.exec(query).first()


def in_thread(session: Session, place: Place, *, only_open: bool = False) -> list[int]:
    """The topics that were held in a thread, the oldest first."""
    query = select(TopicRow.id).join(WorkspaceRow).where(TopicRow.thread == place.thread)
    query = query.where(
        WorkspaceRow.platform == place.workspace.platform, WorkspaceRow.key == place.workspace.key
    )
    if place.channel:
        query = query.where(TopicRow.channel == place.channel)
    return sorted(session.exec(query.where(IS_OPEN) if only_open else query))


def listening(session: Session, platform: Platform, workspaces: Collection[str] | None) -> list[int]:
    """The open topics that keep replies, the most recently active first."""
    rows = _open_on(session, platform, workspaces, col(TopicRow.plan)["listening"].as_string())
    return [key for key, kept in rows if kept not in (None, Listening.OFF)]


def with_open_votes(session: Session, platform: Platform, workspaces: Collection[str] | None) -> list[int]:
    """The most recently active first. `workspaces` are keys, or None for all."""
    rows = _open_on(session, platform, workspaces, col(TopicRow.course)["phase"].as_string())
    return [key for key, phase in rows if Phase(phase) in VOTE_PHASES]


def _open_on(
    session: Session, platform: Platform, workspaces: Collection[str] | None, detail: ColumnElement[str]
) -> Iterable[tuple[int, str]]:
    query = select(TopicRow.id, detail).join(WorkspaceRow).where(IS_OPEN, WorkspaceRow.platform == platform)
    if workspaces is not None:
        query = query.where(col(WorkspaceRow.key).in_(workspaces))
    return session.exec(query.order_by(col(TopicRow.active_at).desc()))


def with_agents(session: Session, platforms: Collection[Platform]) -> set[int]:
    """The open topics in which some agent has a seat."""
    seated = has_binding(col(BindingRow.holder_kind) == IdentityKind.AGENT)
    query = select(TopicRow.id).join(WorkspaceRow).where(col(WorkspaceRow.platform).in_(platforms))
    return set(session.exec(query.where(IS_OPEN, seated)))


def workspaces_of(session: Session, platform: Platform, person: str) -> list[Workspace]:
    """Where somebody has held a role or been written to, the most recently active first."""
    bound = select(BindingRow.topic_id).where(BindingRow.holder_key == person)
    signalled = select(SignalRow.topic_id).where(SignalRow.to_person == person)
    query = select(WorkspaceRow.key).join(TopicRow).where(WorkspaceRow.platform == platform)
    query = query.where(col(TopicRow.id).in_(bound) | col(TopicRow.id).in_(signalled))
    latest_first = query.group_by(WorkspaceRow.key).order_by(func.max(TopicRow.active_at).desc())
    return [Workspace(platform, key) for key in session.exec(latest_first)]
