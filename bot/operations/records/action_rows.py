"""Storing a record's actions, and reading them back. The caller has passed the record through the gate."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlmodel import Session, col, select

from bot.rules.identity import Identity
from bot.rules.records.actions import Action, ActionStatus
from bot.rules.records.record import Record
from bot.rules.values import ERASED
from storage.tables.records import ActionRow

NOT_ERASED = col(ActionRow.text) != ERASED

_KEYS_AT_ONCE = 5_000


def with_actions(session: Session, key: int, record: Record) -> Record:
    """The record that is stored under `key`, with its actions as they stand now."""
    return record.model_copy(update={"actions": actions_by_record(session, [key])[key]})


def actions_by_record(session: Session, records: Collection[int]) -> dict[int, tuple[Action, ...]]:
    found, keys = defaultdict[int, tuple[Action, ...]](tuple), list(records)
    for at in range(0, len(keys), _KEYS_AT_ONCE):
        query = select(ActionRow).where(
            col(ActionRow.record_id).in_(keys[at : at + _KEYS_AT_ONCE]), NOT_ERASED
        )
        for row in session.exec(query.order_by(col(ActionRow.number))):
            found[row.record_id] += (as_action(row),)
    return found


def as_action(row: ActionRow) -> Action:
    status: ActionStatus = "open"
    if row.closed_at:
        status = "dropped" if row.dropped else "done"
    return Action(
        id=f"A{row.number}",
        text=row.text,
        owner=Identity.model_validate(row.owner),
        status=status,
        due_at=row.due_at,
        due_on=row.due_on,
        added_by=Identity.model_validate(row.author) if row.author else None,
        added_at=row.at,
        closed_at=row.closed_at,
    )


def store(session: Session, record: int, actions: Iterable[Action]) -> list[ActionRow]:
    rows = [
        ActionRow(
            record_id=record,
            number=int(action.id.removeprefix("A")),
            text=action.text,
            owner=action.owner.model_dump(mode="json"),
            to_person=action.owner.key,
            author=action.added_by.model_dump(mode="json") if action.added_by else None,
            at=action.added_at,
            due_at=action.due_at,
            due_on=action.due_on,
            closed_at=None if action.is_open else action.closed_at or action.added_at,
            dropped=action.status == "dropped",
        )
        for action in {action.id: action for action in actions}.values()
    ]
    session.add_all(rows)
    session.flush()
    return rows
