"""`record action` and `record done`, and somebody's open actions."""

from sqlalchemy import func
from sqlmodel import col, select

from bot.commands.catalog.actions import AddAction, CloseAction
from bot.operations.records import action_posts, action_rows
from bot.operations.records.action_rows import NOT_ERASED, as_action
from bot.operations.records.find import find_record, owns
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, lock_workspace, operation
from bot.operations.workspace.due_dates import read_by
from bot.results.actions import ActionChanged, Assigned
from bot.rules.identity import Identity, person_named
from bot.rules.ids import record_id
from bot.rules.records.actions import MAX_ACTIONS, Action, reminder_time
from bot.rules.refusal import Refusal
from bot.rules.values import ERASED, listed, shorten, typed_id
from storage.tables.content import RecordRow
from storage.tables.records import ActionRow

_MOST_OPEN = 200


@operation(AddAction)
def add_action(call: Call, command: AddAction) -> ActionChanged:
    lock_workspace(call.session, call.workspace_id)  # Actions are numbered under it.
    record = check_may_add(call, command.record)
    owner, text = _owner(call, record, command.who), " ".join(command.text.split())
    due = read_by(call, command.by) if command.by else None
    last = call.session.exec(select(func.max(ActionRow.number)).filter_by(record_id=record.id)).one() or 0
    if last >= MAX_ACTIONS:
        message = f"{record_id(record.number)} has {MAX_ACTIONS} actions, which is the limit."
        raise Refusal(
            "too_many", f"{message} Keep the rest in a tracker, and link to it.", hint="record link"
        )
    action = Action(
        id=f"A{last + 1}",
        text=text,
        owner=owner,
        due_at=due and due.at,
        due_on=due and due.day,
        added_by=call.actor.identity,
        added_at=call.now,
    )
    [row] = action_rows.store(call.session, record.id, [action])
    action_posts.announce(call.session, call.actor.workspace, row, call.now, reminder_time(action))
    told = "get a DM and one reminder" if call.actor.workspace.traits.hosted else "find it in their inbox"
    news = "is added" if owner.same(call.actor.identity) else f"is added. Its owner will {told}"
    return ActionChanged(_assigned(call, record, row), news)


def check_may_add(call: Call, reference: str) -> RecordRow:
    record = find_record(call, reference)
    key = record_id(record.number)
    if record.title == ERASED:
        raise Refusal("not_found", f"{key} has been erased.", hint="record list")
    if not (call.actor.admin or gate.at_home(call, record)):
        raise Refusal("not_in_channel", f"{key} belongs to another channel. Join it to add an action.")
    return record


@operation(CloseAction)
def close_action(call: Call, command: CloseAction) -> ActionChanged:
    if command.drop and command.undo:
        raise Refusal("bad_value", "Give --drop or --undo, not both.", field="undo")
    lock_workspace(call.session, call.workspace_id)
    record = find_record(call, command.record)
    row = _named(call, record, command)
    action = as_action(row)
    if not (any(map(call.actor.identity.same, (action.owner, action.added_by))) or owns(call, record)):
        if not call.actor.admin:
            who = f"{action.owner.called}, whoever added it, the record's owner or an admin"
            raise Refusal("not_owner", f"Only {who} can change {action.id}.")
        call.audit("change an action", f"{record_id(record.number)} {action.id}")
    wanted = "dropped" if command.drop else "done"
    if command.undo:
        wanted = "open"
    if action.status == wanted:
        return ActionChanged(_assigned(call, record, row), f"is {wanted} already")
    row.closed_at, row.dropped = None if command.undo else call.now, command.drop
    action_posts.redraw(call.session, call.actor.workspace, row, call.now)
    return ActionChanged(_assigned(call, record, row), "is open again" if command.undo else f"is {wanted}")


def own_open(call: Call) -> tuple[Assigned, ...]:
    """The actor's open actions on the records that they may read now, the most urgent first."""
    who = call.actor.identity
    if not who.is_person:
        return ()
    query = select(RecordRow, ActionRow).join(ActionRow).filter_by(to_person=who.key, closed_at=None)
    query = query.where(NOT_ERASED, gate.visible_records(call.in_private(), by_id=True))
    query = query.order_by(col(ActionRow.due_at).nulls_last(), col(ActionRow.id)).limit(_MOST_OPEN)
    return tuple(_assigned(call, record, row) for record, row in call.session.exec(query))


def _assigned(call: Call, record: RecordRow, row: ActionRow) -> Assigned:
    action = as_action(row)
    return Assigned(record_id(record.number), record.title, action, action.is_overdue(call.now))


def _owner(call: Call, record: RecordRow, typed: str) -> Identity:
    """The person that `typed` names, who must be able to read the record."""
    if typed.casefold() in ("me", "@me"):
        return call.actor.identity
    key, person = record_id(record.number), person_named(typed, call.actor.workspace.platform)
    if person is None:
        message = f"“{shorten(typed, 40)}” is not a person. Name the owner first, with @, or write me."
        raise Refusal("unknown_person", message, hint=f"record action {key} @sam TEXT", field="who")
    found = call.people.get(person.key)
    if found is None:
        raise Refusal("unknown_person", f"{person.called} is not a person in this workspace.", field="who")
    readable = (
        select(RecordRow.id).filter_by(id=record.id).where(gate.visible_records(call, found.in_private()))
    )
    if call.session.exec(readable).first() is None:
        sealed = gate.home(call, record)[1]
        way_out = "Choose somebody who took part" if sealed else "Add them to its channel first"
        raise Refusal("no_access", f"{found.identity.called} cannot see {key}. {way_out}.", field="who")
    return found.identity


def _named(call: Call, record: RecordRow, command: CloseAction) -> ActionRow:
    """The action that the command names, or else the actor's only one that it could mean."""
    key = record_id(record.number)
    query = select(ActionRow).filter_by(record_id=record.id).where(NOT_ERASED).order_by(col(ActionRow.number))
    rows = {f"A{row.number}": row for row in call.session.exec(query)}
    if command.action:
        meant = ["A" + typed_id(command.action).removeprefix("A")]
    else:
        own = (name for name, row in rows.items() if row.to_person == call.actor.identity.key)
        meant = [name for name in own if bool(rows[name].closed_at) == command.undo]
    if len(meant) == 1 and meant[0] in rows:
        return rows[meant[0]]
    which = f"Say which action of {key}: {listed(list(rows), 'or')}." if rows else f"{key} has no actions."
    raise Refusal("not_found", which, hint=f"record show {key}", field="action")
