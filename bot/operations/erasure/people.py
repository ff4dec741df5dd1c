"""Erasing what one person wrote, in transactions short enough to let other people's commands in.

`begin` stores a task for each debate, and `step` is then repeated until that debate is done. The command
takes the steps itself. The tasks fall due only later, so that a worker finishes what a crash cut short.
"""

from dataclasses import dataclass

from sqlalchemy import SelectBase, delete, update
from sqlmodel import Session, SQLModel, col, select

from bot.operations.conversation_drafts import FORGOT_A_PERSON
from bot.operations.erasure import redact
from bot.operations.erasure.redact import Erasing
from bot.operations.records import action_posts, decision_log
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, lock_workspace
from bot.operations.transaction.scope import Scope
from bot.operations.workspace.audit import audit_own
from bot.rules.erasure import Passage, Redaction, words_in
from bot.rules.identity import Identity
from bot.rules.records.record import Record
from bot.rules.values import ERASED
from storage import erasure, tasks
from storage.tables.base import Json
from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.records import EdgeRow
from storage.tables.topics import EscalationRow, ReactionRow
from storage.tables.work import TaskRow
from storage.tables.workspaces import FormDraftRow
from storage.vocabulary import Lane

FINISHED = "finished forgetting a person"
"""The audit trail's entry for the end. An admin whose reply was lost in a restart can find it there."""

_COMMENTS_AT_ONCE = 50


@dataclass(frozen=True)
class Finished:
    """A debate is done. These are the hashes of the documents that the person added, and those that stay."""

    added: frozenset[str] = frozenset()
    kept: frozenset[str] = frozenset()


def topics_of(call: Call, who: Identity) -> list[int]:
    """Return the keys of the topics in which a person wrote, escalated or added evidence."""
    mine = select(TopicRow.id).filter_by(workspace_id=call.workspace_id)
    queries = [
        *(select(table.c.topic_id).where(rows) for table, rows in _written(who, "topic_id", mine)),
        select(EscalationRow.topic_id)
        .filter_by(raised_by=who.key)
        .where(col(EscalationRow.topic_id).in_(mine)),
        select(MessageRow.topic_id)
        .filter_by(kind="evidence")
        .where(col(MessageRow.topic_id).in_(mine), erasure.mentions(MessageRow.body, who.key)),
    ]
    return sorted({topic for query in queries for topic in call.session.exec(query.distinct())})


def logged_by(call: Call, who: Identity) -> list[RecordRow]:
    """The records without a debate that a person wrote down, and that are not erased."""
    theirs = col(RecordRow.body)["decision"]["by"]["key"].as_string() == who.key
    query = select(RecordRow).filter_by(workspace_id=call.workspace_id, topic_id=None).where(theirs)
    return list(call.session.exec(query.order_by(col(RecordRow.number))))


def has_reason(row: RecordRow) -> bool:
    """Whether a record holds a reason that its decider typed. An imported file's is the file's."""
    record = Record.model_validate(row.body)
    return bool(record.logged_at) and record.decision.reason not in ("", ERASED)


def begin(call: Call, who: Identity, topics: list[int]) -> None:
    """Erase what is outside the debates' transcripts, and store a task for each debate."""
    session, workspace = call.session, call.workspace_id
    for part in _written(who, "record_id", select(RecordRow.id).filter_by(workspace_id=workspace)):
        _erase_rows(session, part)
    for row in filter(has_reason, logged_by(call, who)):
        _erase_reason(Erasing(session, workspace, call.now), row)
    action_posts.redraw_all(session, workspace, call.now)
    in_workspace = col(ReactionRow.topic_id).in_(select(TopicRow.id).filter_by(workspace_id=workspace))
    session.exec(update(ReactionRow).filter_by(person=who.key).where(in_workspace).values(reason=""))
    # Somebody else's draft of a conversation may quote them.
    drafts = (col(FormDraftRow.person) == who.key) | erasure.mentions(FormDraftRow.typed, who.key)
    session.exec(delete(FormDraftRow).filter_by(workspace_id=workspace).where(drafts))
    call.audit(FORGOT_A_PERSON, who.key)
    for topic in topics:
        task = TaskRow(
            topic_id=topic,
            platform=call.actor.workspace.platform,
            lane=Lane.DEADLINE,  # These need no platform token, so any process can finish it.
            kind=gate.FORGET,
            stream=gate.erasures(workspace),
            payload={"who": who.model_dump(mode="json"), "after": 0, "words": []},
            due_at=call.now + tasks.LEASE,
        )
        session.add(task)
    if not topics:
        _finish(Erasing(session, workspace, call.now), who)


def step(scope: Scope, who: Identity) -> Finished | None:
    """Erase some of a person's posts and remarks or, once few are left, all the rest of their part."""
    session, workspace = scope.session, scope.row.workspace_id
    theirs = (
        TaskRow.stream == gate.erasures(workspace),
        col(TaskRow.payload)["who"]["key"].as_string() == who.key,
    )
    here = select(TaskRow).filter_by(topic_id=scope.row.id).where(*theirs)
    latest = session.exec(here.order_by(col(TaskRow.id).desc()).limit(1)).first()
    if latest is None:  # Another process has finished it, or the whole debate has been erased.
        return Finished()
    if _erase_comments(scope, who, latest):
        return None

    stored = session.exec(here).all()
    words = {(name, text) for task in stored for name, text in task.payload["words"]}
    session.exec(delete(TaskRow).where(col(TaskRow.id).in_([task.id for task in stored])))
    erasing, topic = Erasing(session, workspace, scope.now), scope.row.id
    redact.erase_words(erasing, topic, who, words)
    for part in _written(who, "topic_id", select(TopicRow.id).filter_by(id=topic)):
        _erase_rows(session, part)
    lock_workspace(session, workspace)  # Of two last steps at once, the second must see the first.
    finished = Finished(frozenset(erasing.documents), erasing.finish())
    if not session.exec(select(TaskRow.id).where(*theirs).limit(1)).first():
        _finish(erasing, who)
    return finished


def _erase_comments(scope: Scope, who: Identity, latest: TaskRow) -> bool:
    """Erase the next batch, if there is a full one.

    Its words move into a new task, which nobody can read, because the last step needs them to find copies.
    """
    table = erasure.table_of(MessageRow)
    onward = select(MessageRow.id, MessageRow.seq).filter_by(topic_id=scope.row.id)
    onward = onward.where(MessageRow.seq > latest.payload["after"], redact.IS_COMMENT)
    onward = onward.where(erasure.written_by(table, who.kind, who.key))
    batch = scope.session.exec(onward.order_by(col(MessageRow.seq)).limit(_COMMENTS_AT_ONCE)).all()
    if len(batch) < _COMMENTS_AT_ONCE:
        return False
    team, words = {scope.row.question, *(role.option for role in scope.roles)}, set[Passage]()

    def erase(row: Json) -> Json:
        own = frozenset(passage for passage in words_in(row["body"]) if passage[1] not in team)
        words.update(own)
        return redact.redacted(Redaction(own), row)

    erasure.rewrite(scope.session, (table, table.c.id.in_([key for key, _ in batch])), erase)
    payload = {"who": latest.payload["who"], "after": batch[-1][1], "words": sorted(words)}
    same = latest.model_dump(include={"topic_id", "platform", "lane", "kind", "stream", "due_at"})
    scope.session.add(TaskRow(**same, payload=payload))
    return True


def _erase_reason(erasing: Erasing, row: RecordRow) -> None:
    """Erase the reason of a decision that a person logged. The decision stays, since it is the team's."""
    record = Record.model_validate(row.body)
    left = record.model_copy(update={"decision": record.decision.model_copy(update={"reason": ERASED})})
    decision_log.fill(erasing.session, row, left, erasing.now)
    redact.erase_copies(erasing, row)
    erasing.finish()


def _finish(erasing: Erasing, who: Identity) -> None:
    erasure.purge_traces(erasing.session)
    audit_own(erasing.session, erasing.workspace_id, FINISHED, who.key, erasing.now)


def _written(who: Identity, owner: str, among: SelectBase) -> list[erasure.Part]:
    """A person's rows in every table that has the column `owner`, where its value is one of `among`."""
    return [
        (table, erasure.written_by(table, who.kind, who.key) & table.c[owner].in_(among))
        for table in SQLModel.metadata.sorted_tables
        if owner in table.c and erasure.has_author(table)
    ]


def _erase_rows(session: Session, part: erasure.Part) -> None:
    """Erase a person's signals, reviews, links and actions. Rows with a `body` are `erase_words`'s."""
    if part[0] is erasure.table_of(EdgeRow):
        erasure.remove(session, (part[0], part[1] & part[0].c.target_id.is_(None)))
    elif "body" not in part[0].c:
        erasure.rewrite(session, part, lambda row: Redaction(frozenset(words_in(row))).apply(row))
