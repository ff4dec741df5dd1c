"""The posts that Share makes. They go through the outbox, and are edited when a record's words are erased."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import or_
from sqlmodel import Session, col, select

from bot.cards.answers import shared_card
from bot.cards.blocks import Card
from bot.operations.records.find import latest_review, today, workspace_of
from bot.operations.transaction.call import Call
from bot.ports.chat import Place, Posted
from bot.results.answers import Answer
from bot.rules.identity import Identity
from bot.rules.values import ERASED
from storage import tasks
from storage.tables.content import RecordRow
from storage.tables.records import ShareRow
from storage.tables.work import TaskRow
from storage.tasks import Lease
from storage.vocabulary import Lane, RecordStatus

SHARE = "share"
"""The kind of outbox task that posts a shared record, or brings its post up to date."""


@dataclass(frozen=True)
class Share:
    """A share as it should read now. `card` is None if the record is erased.

    `sent` has each part that is posted, with the digest of what it shows.
    """

    place: Place
    card: Card | None
    salt: str
    sent: tuple[tuple[Posted, str], ...]


def post(call: Call, channel: str, record: RecordRow, successors: Sequence[RecordRow]) -> None:
    """Queue the post. The caller has checked that everybody in the channel may read these records."""
    row = ShareRow(
        record_id=record.id,
        channel=channel,
        thread=call.actor.thread,
        sharer=call.actor.identity.model_dump(mode="json"),
        successors=[newer.id for newer in successors],
        posts=[],
        at=call.now,
    )
    call.session.add(row)
    call.session.flush()
    _enqueue(call.session, row, call.now)


def redraw(session: Session, record: RecordRow, now: datetime) -> None:
    """Queue an edit of every post that shows a record: its own, and those of the records that it replaced."""
    may_show_it = or_(col(RecordRow.id) == record.id, col(RecordRow.status) == RecordStatus.SUPERSEDED)
    query = select(ShareRow).join(RecordRow).where(RecordRow.workspace_id == record.workspace_id, may_show_it)
    for row in session.exec(query).all():
        if record.id in (row.record_id, *row.successors):
            _enqueue(session, row, now)


def wanted(session: Session, lease: Lease) -> Share:
    row = session.get_one(ShareRow, lease.payload["share"])
    record, card = session.get_one(RecordRow, row.record_id), None
    if record.title != ERASED:
        successors = tuple(today(session.get_one(RecordRow, key)) for key in row.successors)
        answer = Answer(today(record), successors, latest_review(session, record))
        card = shared_card(answer, Identity.model_validate(row.sharer))
    sent = tuple((Posted(channel, message), digest) for channel, message, digest in row.posts)
    place = Place(workspace_of(session, row.record_id), row.channel, row.thread)
    return Share(place, card, f"share/{row.id}/{row.at.timestamp()}", sent)


def note_post(session: Session, lease: Lease, part: int, posted: Posted, digest: str) -> None:
    row = session.get_one(ShareRow, lease.payload["share"])
    row.posts = [*row.posts[:part], [posted.channel, posted.message, digest], *row.posts[part + 1 :]]


def _enqueue(session: Session, row: ShareRow, now: datetime) -> None:
    task = TaskRow(
        record_id=row.record_id,
        platform=workspace_of(session, row.record_id).platform,
        lane=Lane.OUTBOX,
        kind=SHARE,
        stream=f"share/{row.id}",
        payload={"share": row.id},
        due_at=now,
    )
    tasks.enqueue(session, task)
