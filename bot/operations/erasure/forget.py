"""Erasing content, by `admin forget` or retention. Nothing else may rewrite a transcript or a record."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import delete, exists
from sqlmodel import Session, col, select

from bot.commands.catalog.admin import Forget
from bot.operations.erasure import people, redact
from bot.operations.erasure.redact import Erasing
from bot.operations.records import action_posts, decision_log
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import apply
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.operations.workspace import agent_tokens
from bot.operations.workspace.audit import audit_own
from bot.results.admin import Erasure, Forgetting
from bot.results.base import Result
from bot.rules.course.events import Happened
from bot.rules.deciding.decisions import Decision
from bot.rules.identity import Identity, person_named
from bot.rules.ids import RECORD_ID, TOPIC_ID, record_id, topic_id
from bot.rules.records.record import Record
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import Plan, Policy
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.topic.transcript import Resolved
from bot.rules.values import ERASED, counted, listed
from storage import erasure, tasks
from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.records import ActionRow, ShareRow
from storage.tables.topics import BindingRow, ModelCallRow, RoleRow
from storage.tables.work import PostRow, TaskRow
from storage.tables.workspaces import FormDraftRow
from storage.vocabulary import RoleKind, State

_SPARED = (RecordRow, RoleRow, BindingRow, PostRow, ModelCallRow)
"""Rows kept when a topic is erased: its tombstone's, and model calls, which count against the caps."""

_MOST_NAMED = 10
_ANYWHERE = (
    "Backups, exports, and whatever was sent to a model or an agent.",
    "What has been retyped elsewhere, and the question of a debate that reopened a record.",
)
_ON_THE_PLATFORM = (
    "People's own messages and uploads, Moot's private replies to commands, "
    "its files on Slack, and a thread's name on Discord."
)


@operation(Forget, writes=lambda command: command.confirm)
def forget(call: Call, command: Forget) -> Result:
    permissions.require_admin(call, "erase things")
    if who := person_named(command.what, call.actor.workspace.platform):
        return _forget_person(call, who, confirmed=command.confirm)
    topic, record = _find(call, command.what)
    names = [topic_id(topic.number)] if topic else []
    names += [record_id(record.number)] if record else []
    beyond = _beyond(call)
    if command.confirm:
        erasing = Erasing(call.session, call.workspace_id, call.now)
        if topic:
            _erase_topic(erasing, topic.id, "An admin erased its content.")
        elif record:
            _erase_record(erasing, record)
        beyond = [*shared_note(erasing.finish()), *beyond]
        erasure.purge_traces(call.session)
        call.audit("forget", listed(names))
    return Erasure(names[0], listed(names), command.confirm, tuple(beyond))


def expired(session: Session, now: datetime, kept: timedelta, most: int) -> list[int]:
    """Return the keys of up to `most` finished, unerased topics that have been idle longer than `kept`."""
    recent = exists().where(col(MessageRow.topic_id) == TopicRow.id, col(MessageRow.at) > now - kept)
    old = select(TopicRow.id).where(~gate.IS_OPEN, TopicRow.active_at <= now - kept, ~recent)
    return list(session.exec(old.where(TopicRow.question != ERASED).order_by(col(TopicRow.id)).limit(most)))


def expire(scope: Scope) -> None:
    """Erase a topic that is past its retention period."""
    if scope.row.question == ERASED:  # Another process has already erased it.
        return
    erasing = Erasing(scope.session, scope.row.workspace_id, scope.now)
    _erase_topic(erasing, scope.row.id, "Its content was older than Moot may keep.")
    erasing.finish()
    audit_own(
        scope.session, erasing.workspace_id, "forget (retention)", topic_id(scope.row.number), scope.now
    )


def _find(call: Call, typed: str) -> tuple[TopicRow | None, RecordRow | None]:
    """Look up a topic and its record by id. Skips the gate: admins may erase what they cannot read."""
    session, mine = call.session, {"workspace_id": call.workspace_id}
    if number := TOPIC_ID.fullmatch(typed):
        if topic := session.exec(select(TopicRow).filter_by(number=int(number[1]), **mine)).first():
            return topic, session.exec(select(RecordRow).filter_by(topic_id=topic.id)).first()
    elif not typed.isdigit() and (number := RECORD_ID.fullmatch(typed)):
        if record := session.exec(select(RecordRow).filter_by(number=int(number[1]), **mine)).first():
            return session.get(TopicRow, record.topic_id) if record.topic_id else None, record
    else:
        raise Refusal(
            "bad_value", "Name a debate (D-12), a record (DR-007) or a person (@sam).", field="what"
        )
    raise gate.not_found(typed)


def _erase_topic(erasing: Erasing, topic: int, why: str) -> None:
    """Delete a topic's content, archive it as a tombstone, and queue the blanking of its posts."""
    scope, session = erasing.open(topic), erasing.session
    if record := session.exec(select(RecordRow).filter_by(topic_id=topic)).first():
        _erase_record(erasing, record)
    scope = erasing.open(topic)
    recipients = {post.recipient for post in scope.rows(PostRow)}
    sending = {task.payload.get("to") for task in scope.rows(TaskRow, col(TaskRow.owner).is_not(None))} - {
        None
    }
    parts = erasure.parts(TopicRow, topic, but=_SPARED)
    erasing.release([row for part in parts for _, row in erasure.texts(session, part)])
    erasure.remove(session, *parts)
    drafted = col(FormDraftRow.form).contains(f"topic={topic_id(scope.row.number)}&")
    session.exec(delete(FormDraftRow).filter_by(workspace_id=erasing.workspace_id).where(drafted))
    session.expunge_all()  # SQLite may give a new row the id of one that has just gone.

    _leave_tombstone(erasing.open(topic))
    scope = erasing.open(topic)
    if scope.debate.is_open:
        apply(scope, Happened.RESOLVE)
    if scope.course.state is not State.ARCHIVED:
        apply(scope, Happened.ARCHIVE)
    scope.append(Resolved(text=ERASED, reason=why), quiet=True)
    for recipient in recipients | sending:
        # A post that is being sent just now must have arrived before it can be blanked.
        redact.blank_for(scope, str(recipient), None, scope.now + tasks.LEASE * (recipient in sending))


def _leave_tombstone(scope: Scope) -> None:
    """Clear a topic's question, plan and options, and remove every binding but the conductor's."""
    row = scope.row
    row.question, row.folded, row.alias, row.lane = ERASED, "", None, None
    needed = {name: row.plan[name] for name, field in Plan.model_fields.items() if field.is_required()}
    row.plan = Plan.model_validate(needed | {"policy": Policy()}).model_dump(mode="json")
    for binding in list(scope.bindings):
        if binding.role != CONDUCTOR or binding.retired_at:
            scope.remove(binding)
    for role in list(scope.roles):
        role.option = ERASED if role.option else ""
        if role.kind is RoleKind.ADDED:
            scope.remove(role)


def _erase_record(erasing: Erasing, row: RecordRow) -> None:
    """Replace a record with a tombstone. It keeps its number, so other records' edges still resolve."""
    erasing.release(row.body)
    redact.erase_copies(erasing, row)
    erasure.remove(erasing.session, *erasure.parts(RecordRow, row.id, but=(ActionRow, ShareRow, TaskRow)))
    action_posts.erase(erasing.session, erasing.workspace_id, erasing.now, col(ActionRow.record_id) == row.id)
    old = Record.model_validate(row.body)
    decision = Decision(text=ERASED, option=None, status=old.decision.status)
    left = Record(id=old.id, topic=old.topic, question=ERASED, decided_at=old.decided_at, decision=decision)
    decision_log.fill(erasing.session, row, left, erasing.now)
    row.origin_sha256 = row.review_on = None


def _forget_person(call: Call, who: Identity, *, confirmed: bool) -> Result:
    """Begin to erase what a person wrote or, unless `confirmed`, only say what would be erased."""
    session, in_workspace = call.session, select(TopicRow.id).filter_by(workspace_id=call.workspace_id)
    seats = session.exec(
        select(BindingRow)
        .filter_by(holder_kind=who.kind, holder_key=who.key)
        .where(col(BindingRow.topic_id).in_(in_workspace))
    ).all()
    topics = people.topics_of(call, who)
    led = sorted(
        {session.get_one(TopicRow, seat.topic_id).number for seat in seats if seat.role == CONDUCTOR}
    )
    beyond = [
        "Their name on seats, votes, records, actions and the audit trail, and paraphrases of their words."
    ]
    if agents := [
        row.name for row in agent_tokens.live(call) if who.same(agent_tokens.described(row).sponsor)
    ]:
        beyond.append(f"Their name on the tokens of {listed(agents)}, which still work. Revoke those.")
    if led:
        ids = _some(list(map(topic_id, led)))
        beyond.append(f"The question, options and decision of {ids}, which they led. Forget those by id.")
    if logged := people.logged_by(call, who):
        ids = _some([record_id(row.number) for row in logged])
        beyond.append(f"The title, options and decision of {ids}, which they logged. Forget those by id.")
    typed = f"<@{who.key}>" if call.actor.workspace.traits.mentions_by_id else f"@{who.key}"
    what = f"what {who.called} wrote or added, in {counted(len(topics), 'debate')}"
    if reasons := sum(map(people.has_reason, logged)):
        what += f", and their reason for {counted(reasons, 'logged decision')}"
    shown = Erasure(typed, what, confirmed, (*beyond, *_beyond(call)))
    if not confirmed:
        return shown
    people.begin(call, who, topics)
    return Forgetting(who, tuple(topics), shown)


def _some(ids: list[str]) -> str:
    rest = [f"{len(ids) - _MOST_NAMED} more"] if ids[_MOST_NAMED:] else []
    return listed([*ids[:_MOST_NAMED], *rest])


def shared_note(documents: Collection[str]) -> list[str]:
    """Tell the admin of any documents that must stay."""
    return [f"{counted(len(documents), 'document')} also added as evidence elsewhere."] if documents else []


def _beyond(call: Call) -> list[str]:
    """List the places that erasure cannot reach, to tell the admin."""
    return [*([_ON_THE_PLATFORM] if call.actor.workspace.traits.keeps_posts else []), *_ANYWHERE]
