"""The DMs about an action. Its record may have no topic, so their tasks belong to the record.

Every such task brings all of the action's DMs up to date. It may also ask for a new one.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from bot.cards.actions import GONE, owner_card
from bot.cards.blocks import Card
from bot.operations.records.action_rows import as_action
from bot.operations.records.find import workspace_of
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call
from bot.ports.chat import Place, Posted
from bot.results.actions import Assigned
from bot.rules.identity import Workspace
from bot.rules.ids import record_id
from bot.rules.values import ERASED
from storage import tasks
from storage.tables.content import RecordRow
from storage.tables.records import ActionPostRow, ActionRow
from storage.tables.work import TaskRow
from storage.tables.workspaces import WorkspaceRow
from storage.tasks import Lease
from storage.vocabulary import Lane

_ANNOUNCE, _REMIND, _REDRAW = "action", "action reminder", "action edit"


@dataclass(frozen=True)
class Letter:
    """A DM as it should read now. If it has been `posted`, `digest` is of what it shows."""

    card: Card
    reminder: bool
    salt: str
    posted: Posted | None = None
    digest: str = ""


def announce(session: Session, workspace: Workspace, row: ActionRow, now: datetime, remind: datetime) -> None:
    _enqueue(session, workspace, row, _ANNOUNCE, now)
    _enqueue(session, workspace, row, _REMIND, remind)


def redraw(session: Session, workspace: Workspace, row: ActionRow, now: datetime) -> None:
    _enqueue(session, workspace, row, _REDRAW, now)


def erase(session: Session, workspace: int, now: datetime, *which: ColumnElement[bool]) -> None:
    """Erase the words of a workspace's actions, and of their DMs. Their numbers stay taken."""
    for row in _in_workspace(session, workspace, *which):
        row.text = ERASED
    redraw_all(session, workspace, now, *which)


def redraw_all(session: Session, workspace: int, now: datetime, *which: ColumnElement[bool]) -> None:
    home = session.get_one(WorkspaceRow, workspace)
    for row in _in_workspace(session, workspace, *which):
        redraw(session, Workspace(home.platform, home.key), row, now)


def record_address(session: Session, record: int) -> tuple[int, str]:
    """A record's workspace, and its id there."""
    row = session.get_one(RecordRow, record)
    return row.workspace_id, record_id(row.number)


def address(session: Session, lease: Lease) -> Place:
    """The DM of the action's owner."""
    row = session.get_one(ActionRow, lease.payload["action"])
    return Place(workspace_of(session, row.record_id), person=row.to_person)


def letters(session: Session, lease: Lease, owner: Call | None) -> list[Letter]:
    """The action's DMs, with the new one if it is still wanted. `owner` is None if they have left."""
    row, record = session.get_one(ActionRow, lease.payload["action"]), None
    if owner and row.text != ERASED:
        readable = select(RecordRow).filter_by(id=row.record_id).where(gate.visible_records(owner))
        record = session.exec(readable).first()

    def letter(reminder: bool, posted: Posted | None = None, digest: str = "") -> Letter:
        card = GONE
        if record:
            assigned = Assigned(record_id(record.number), record.title, as_action(row))
            card = owner_card(assigned, reminder=reminder)
        return Letter(card, reminder, f"action/{row.id}/{row.at.timestamp()}/{reminder}", posted, digest)

    posts = session.exec(select(ActionPostRow).filter_by(action_id=row.id)).all()
    found = {
        post.reminder: letter(post.reminder, Posted(post.channel, post.message), post.digest)
        for post in posts
    }
    if lease.kind != _REDRAW and record and not row.closed_at:
        found.setdefault(lease.kind == _REMIND, letter(lease.kind == _REMIND))
    return list(found.values())


def note_post(session: Session, lease: Lease, letter: Letter, posted: Posted, digest: str) -> None:
    which = {"action_id": lease.payload["action"], "reminder": letter.reminder}
    row = session.exec(select(ActionPostRow).filter_by(**which)).first() or ActionPostRow(**which)
    session.add(row.sqlmodel_update({"channel": posted.channel, "message": posted.message, "digest": digest}))


def _in_workspace(session: Session, workspace: int, *which: ColumnElement[bool]) -> list[ActionRow]:
    query = select(ActionRow).join(RecordRow).where(col(RecordRow.workspace_id) == workspace, *which)
    return list(session.exec(query))


def _enqueue(session: Session, workspace: Workspace, row: ActionRow, kind: str, when: datetime) -> None:
    if not workspace.traits.hosted:  # The terminal has no DMs. Its inbox shows the action.
        return
    task = TaskRow(
        record_id=row.record_id,
        platform=workspace.platform,
        lane=Lane.OUTBOX,
        kind=kind,
        # A reminder waits for days, and in the stream it would hold up every edit meanwhile.
        stream=None if kind == _REMIND else f"action/{row.id}",
        payload={"action": row.id},
        due_at=when,
    )
    tasks.enqueue(session, task)
