"""Keeping and editing a conversation's draft. It is stored as a form's text is, for its asker alone."""

import secrets
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import func, or_
from sqlmodel import Session, col, select

from bot.commands.catalog.conversations import EditDraft
from bot.operations.transaction import topic_keys
from bot.operations.transaction.call import Call, operation, workspace_id
from bot.operations.workspace import settings, spending
from bot.ports.chat import Place
from bot.results.conversations import DraftShown
from bot.rules.arguing.conversations import Draft, edited, without_messages
from bot.rules.refusal import Refusal
from bot.rules.values import counted
from storage import erasure
from storage.database import insert_new
from storage.tables.base import Json
from storage.tables.workspaces import AuditRow, EventRow, FormDraftRow

FORGOT_A_PERSON = "forget a person"
"""The action that the audit trail shows for erasing a person's content."""


def begin(call: Call, event: str) -> bool:
    """Note that the actor has asked for a draft. Return False if this event was seen before."""
    check_thread_is_free(call)
    workspace = workspace_id(call.session, call.actor.workspace, create=True)
    return insert_new(call.session, EventRow(workspace_id=workspace, key=_asked(call) + event, at=call.now))


def check_thread_is_free(call: Call) -> None:
    actor = call.actor
    place = Place(actor.workspace, actor.channel, actor.thread)
    if actor.thread and topic_keys.in_thread(call.session, place, only_open=True):
        message = "A debate or a vote is already open in this thread, so nothing was done. Take part in it."
        raise Refusal("thread_taken", message, hint="status")


def why_no_model_call(call: Call) -> str:
    """Why no model may read a conversation for the actor now; empty if one may."""
    most = settings.policy_here(call).starts_per_hour
    asked = select(func.count()).where(
        EventRow.workspace_id == call.workspace_id,
        EventRow.at > call.now - timedelta(hours=1),
        col(EventRow.key).startswith(_asked(call), autoescape=True),
    )
    if 0 < most < call.session.exec(asked).one():
        return f"One person can have {counted(most, 'conversation')} read in an hour."
    return spending.capped_today(call)


def forgotten(call: Call, people: Collection[str]) -> dict[str, datetime]:
    """When an admin last erased each of these people's content, for those to whom that happened."""
    audited = select(AuditRow).filter_by(workspace_id=call.workspace_id, action=FORGOT_A_PERSON)
    rows = call.session.exec(audited.where(col(AuditRow.subject).in_(people)).order_by(col(AuditRow.id)))
    return {row.subject: row.at for row in rows}


def keep(call: Call, draft: Draft) -> DraftShown:
    key, typed = secrets.token_hex(4), _stored(draft)
    person = call.actor.identity.key
    call.session.add(
        FormDraftRow(workspace_id=call.workspace_id, person=person, form=_form(key), typed=typed, at=call.now)
    )
    return DraftShown(key, draft)


def kept(call: Call, key: str) -> Draft:
    return Draft.model_validate(_row(call, key).typed)


def take(call: Call, key: str) -> Draft:
    """Use a draft up, so that a second click does nothing. A refusal rolls this back."""
    row = _row(call, key, lock=True)
    call.session.delete(row)
    return Draft.model_validate(row.typed)


@operation(EditDraft)
def edit_draft(call: Call, command: EditDraft) -> DraftShown:
    """Store the edited draft under a new key.

    The old card's buttons then stop working. Otherwise they would start what their card does not show.
    """
    draft = take(call, command.key)
    return keep(call, edited(draft, command.question, command.option, command.leave_out, command.depth))


def quoting(
    session: Session, place: Place, messages: Collection[str], *, lock: bool = False
) -> list[FormDraftRow]:
    """Everybody's unused drafts that hold words from one of these messages."""
    rows = select(FormDraftRow).where(
        FormDraftRow.workspace_id == workspace_id(session, place.workspace),
        col(FormDraftRow.form).startswith(_form("")),
        or_(*(erasure.mentions(FormDraftRow.typed, message) for message in messages)),
    )
    found = session.exec(rows.with_for_update() if lock else rows)
    return [row for row in found if not place.channel or row.typed["channel"] == place.channel]


def erase_quotes(session: Session, place: Place, messages: Collection[str]) -> None:
    for row in quoting(session, place, messages, lock=True):
        row.typed = _stored(without_messages(Draft.model_validate(row.typed), messages))
    session.flush()
    erasure.purge_traces(session)


def _stored(draft: Draft) -> Json:
    return draft.model_dump(mode="json", exclude_defaults=True)


def _row(call: Call, key: str, *, lock: bool = False) -> FormDraftRow:
    mine = select(FormDraftRow).filter_by(
        workspace_id=call.workspace_id, person=call.actor.identity.key, form=_form(key)
    )
    row = call.session.exec(mine.with_for_update() if lock else mine).first()
    if row is None or not call.actor.is_in(row.typed["channel"]):
        message = "That draft was used or edited, or is too old. For a new one, mention Moot in the thread."
        raise Refusal("stale", message)
    return row


def _form(key: str) -> str:
    return f"conversation/{key}"


def _asked(call: Call) -> str:
    """The start of the event keys that note the actor's requests for a draft."""
    return f"draft/{call.actor.identity.key}/"
