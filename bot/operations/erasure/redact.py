"""Erasing part of a topic: one person's words, or the copies of a record. The debate itself goes on."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import cast

from sqlalchemy import and_, delete, func, or_, true
from sqlmodel import Session, col, select

from bot.operations.records import decision_log
from bot.operations.tasks.seeds import SEED
from bot.operations.transaction import ungated
from bot.operations.transaction.advance import apply, settle
from bot.operations.transaction.documents import keep
from bot.operations.transaction.scope import Scope, searchable
from bot.rules.course.events import Happened
from bot.rules.course.post_subjects import ADMINS, STATUS, VOTE_DMS, About, Subject
from bot.rules.erasure import (
    Passage,
    Redaction,
    all_of,
    quoted_from,
    sourced,
    within,
    without_lines,
    words_in,
)
from bot.rules.identity import Identity
from bot.rules.ids import record_id
from bot.rules.judging import blind_views
from bot.rules.records.record import Record, precedent_number, without_remarks
from bot.rules.topic.moves import Ground
from bot.rules.topic.remarks import remarks
from bot.rules.topic.transcript import BODY, Comment, Evidence, Snapshot, Turn
from bot.rules.values import ERASED, Value
from storage import erasure, tasks
from storage.tables.base import Json
from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.topics import EscalationRow, HeldTurnRow, SignalRow, ViewRow
from storage.tables.work import PostRow, TaskRow
from storage.tables.workspaces import DocumentRow
from storage.vocabulary import Lane

BLANK = "blank"
"""The kind of outbox task that turns posts into tombstones."""

IS_COMMENT = col(MessageRow.kind).in_(("post", "remark"))

_WORDLESS = and_(
    IS_COMMENT,
    col(MessageRow.folded) == ERASED,
    func.coalesce(col(MessageRow.body)["read_from"].as_string(), "").in_(("", ERASED)),
)
"""Comments with nothing left to erase. There may be thousands, so they are not read again."""

_SHA256 = re.compile(r"[0-9a-f]{64}")


@dataclass
class Erasing:
    """One transaction's erasures. `documents` are the hashes to delete if nothing else uses them."""

    session: Session
    workspace_id: int
    now: datetime
    documents: set[str] = field(default_factory=set)

    def open(self, topic: int) -> Scope:
        """Lock and reload a topic, so that the scope sees the rewrites made so far."""
        self.session.flush()
        self.session.expire_all()
        return ungated.system_scope(self.session, topic, self.now, lock=True)

    def release(self, values: object) -> None:
        """Mark every document hash found in `values` for deletion by `finish`."""
        self.documents |= {v for _, v in within(values) if isinstance(v, str) and _SHA256.fullmatch(v)}

    def finish(self) -> frozenset[str]:
        """Delete the documents that nothing uses any more, and return the hashes of those that stay."""
        self.session.flush()
        mine = col(DocumentRow.workspace_id) == self.workspace_id
        stored = select(DocumentRow.sha256).where(mine, col(DocumentRow.sha256).in_(self.documents))
        used = {sha256: self._is_used(sha256) for sha256 in self.session.exec(stored).all()}
        unused = [sha256 for sha256 in used if not used[sha256]]
        self.session.exec(delete(DocumentRow).where(mine, col(DocumentRow.sha256).in_(unused)))
        return frozenset(used).difference(unused)

    def _is_used(self, sha256: str) -> bool:
        uses = (
            select(table.id)
            .join(TopicRow)
            .where(TopicRow.workspace_id == self.workspace_id, erasure.mentions(table.body, sha256))
            for table in (MessageRow, HeldTurnRow)
        )
        return any(self.session.exec(use.limit(1)).first() for use in uses)


def blank(scope: Scope, posts: Iterable[PostRow]) -> None:
    """Queue the editing of posts into tombstones, behind anything already queued for the same recipient."""
    by_recipient: dict[str, list[int]] = {}
    for post in posts:
        by_recipient.setdefault(post.recipient, []).append(post.id)
    for recipient, keys in by_recipient.items():
        blank_for(scope, recipient, keys, scope.now)


def blank_for(scope: Scope, recipient: str, posts: list[int] | None, when: datetime) -> None:
    """Queue the blanking of one recipient's posts. None means all that exist when the task runs."""
    if scope.workspace.traits.keeps_posts:  # Terminal output cannot be edited.
        tasks.enqueue(scope.session, scope.outbox_task(BLANK, recipient, when, posts=posts))


def erase_words(erasing: Erasing, topic: int, who: Identity, gone: set[Passage]) -> None:
    """Erase what a person wrote or added in a topic, and the copies of words that are `gone` already."""
    scope = erasing.open(topic)
    debate, wordless = scope.debate, {(ERASED, ""), (ERASED, ERASED)}
    written = [
        (author, body)
        for author, body in all_written(scope)
        if not (isinstance(body, Comment) and (body.text, body.read_from) in wordless)
    ]
    own = [body for author, body in written if who.same(author)]
    items, brought = all_of(Evidence, [body for _, body in written]), all_of(Evidence, own)
    evidence = [item for item in items if (who.same(item.added_by) if item.added_by else item in brought)]
    evidence = [item for item in evidence if not precedent_number(item)]  # Precedents are team records.
    team = {debate.question, *(side.option for side in debate.sides)}
    passages = gone | {passage for body in own for passage in words_in(body) if passage[1] not in team}
    passages -= words_in([item for item in brought if item not in evidence])
    quoted = {text for _, text in words_in(all_of(Ground, own))}  # Quotes are not the person's words.
    signals = [row for row in scope.rows(SignalRow) if who.same(Identity.model_validate(row.sender))]
    phrases = ({text for _, text in passages} - quoted) | {signal.text for signal in signals}
    bodies, said = [body for _, body in written], {r.id for r in remarks(debate) if who.same(r.who)}
    everywhere = frozenset(sourced(evidence, bodies) | quoted_from(said, bodies))
    phrases |= {text for name, text in everywhere if name == "quote"}  # A claim or a reason may repeat one.
    phrases -= {text for text in phrases if text in debate.subject}
    for entry, snapshot in debate.said(Snapshot):
        summary = erasing.session.get_one(MessageRow, entry.id)
        summary.body = summary.body | {"text": without_lines(snapshot.text, phrases)}
    raised = scope.rows(EscalationRow, EscalationRow.raised_by == who.key)
    for row in raised:
        row.detail = ERASED
    private = [Subject(About.SIGNAL, row.number) for row in signals]
    private += [Subject(about, row.number) for row in raised for about in (About.ESCALATION, About.REPEAT)]
    blank(scope, scope.rows(PostRow, col(PostRow.subject).in_(map(str, private))))

    theirs = Redaction(everywhere | passages, frozenset(phrases))
    erasing.release(evidence)
    erasing.session.flush()
    for table in (erasure.table_of(MessageRow), erasure.table_of(HeldTurnRow)):
        rows = erasure.written_by(table, who.kind, who.key)
        _rewrite(erasing.session, (table, (table.c.topic_id == topic) & rows), theirs)
    erase_everywhere(erasing, topic, Redaction(everywhere, frozenset(phrases)), theirs, said)


def erase_everywhere(
    erasing: Erasing, topic: int, said: Redaction, derived: Redaction, remark_ids: Collection[str]
) -> None:
    """Redact a topic, its record and that record's copies. The record also loses the remarks named."""
    if record := _redact(erasing, topic, said, derived, remark_ids):
        erase_copies(erasing, record)


def erase_copies(erasing: Erasing, record: RecordRow) -> None:
    """Erase a record wherever another topic shows it as a precedent, or quotes it as evidence."""
    key, home = record_id(record.number), record.topic_id
    naming = (
        select(table.topic_id).where(erasure.mentions(table.body, key)) for table in (MessageRow, HeldTurnRow)
    )
    others = select(TopicRow.id).where(
        TopicRow.workspace_id == erasing.workspace_id, true() if home is None else TopicRow.id != home
    )
    others = others.where(or_(*map(col(TopicRow.id).in_, naming))).order_by(col(TopicRow.id))
    for topic in erasing.session.exec(others).all():
        bodies = [body for _, body in all_written(erasing.open(topic))]
        copies = [value for value in all_of(Value, bodies) if _stands_for(value, key)]
        passages: set[Passage] = words_in(copies) | sourced(all_of(Evidence, copies), bodies)
        erasing.release(copies)
        redaction = Redaction(frozenset(passages))
        _redact(erasing, topic, redaction, redaction)


def _stands_for(value: Value, record: str) -> bool:
    """Whether `value` refers to the record with this id."""
    return any(getattr(value, name, None) == record for name in ("id", "locator", "record"))


def all_written(scope: Scope) -> list[tuple[Identity | None, Value]]:
    """Return the author and body of every entry and hidden turn in the topic."""
    held = (
        (Identity.model_validate(row.author), Turn.model_validate(row.body))
        for row in scope.rows(HeldTurnRow)
    )
    return [*((entry.author, entry.body) for entry in scope.entries), *held]


def _redact(
    erasing: Erasing, topic: int, said: Redaction, derived: Redaction, remark_ids: Collection[str] = ()
) -> RecordRow | None:
    """Apply `said` to the topic's rows and `derived` to its record. Return the record if it changed."""
    session = erasing.session
    session.flush()
    for part in erasure.parts(TopicRow, topic, but=(RecordRow, TaskRow, PostRow)):
        _rewrite(session, part, said)
    keep(session, erasing.workspace_id, ERASED, ERASED)

    scope = erasing.open(topic)
    for view in scope.rows(ViewRow):
        _refreeze(scope, view)
    _show_again(scope)

    row = session.exec(select(RecordRow).filter_by(topic_id=topic)).first()
    if row is None:
        return None
    for part in erasure.parts(RecordRow, row.id):
        erasure.rewrite(session, part, said.apply)
    body: Json = derived.apply(row.body) | {"question": row.body["question"]}
    left = without_remarks(Record.model_validate(body), remark_ids)
    if left == Record.model_validate(row.body):
        return None
    decision_log.fill(session, row, left, erasing.now)
    return row


def _rewrite(session: Session, part: erasure.Part, redaction: Redaction) -> None:
    table, rows = part
    if table is erasure.table_of(MessageRow):
        rows &= ~_WORDLESS
    erasure.rewrite(session, (table, rows), partial(redacted, redaction))


def redacted(redaction: Redaction, row: Json) -> Json:
    """A row's text after a redaction. What a search looks in is made afresh from what is left."""
    if "folded" not in row:
        return cast(Json, redaction.apply(row))
    left: Json = redaction.apply(row | {"folded": ""})
    return left | {"folded": searchable(BODY.validate_python(left["body"])).casefold()}


def _refreeze(scope: Scope, row: ViewRow) -> None:
    """Rebuild a view that awaits its verdict from the redacted debate. Empty others, keeping the hash."""
    if row.verdict is None and row.sitting == scope.course.sitting:
        view = blind_views.build_view(scope.debate, row.rotation)
        row.text, row.sha256 = view.serialised(), view.sha256
    else:
        row.text = blind_views.View(question=ERASED, sides=()).serialised()


def _show_again(scope: Scope) -> None:
    """Redraw the topic's posts after a redaction, and blank those that cannot be redrawn."""
    if scope.debate.is_open:
        apply(scope, Happened.SEATS_CHANGED)  # A new revision refuses drafts made from the old words.
        settle(scope)
    if not scope.workspace.traits.keeps_posts:
        return
    members, lost, shown = {"", *scope.people()}, [], defaultdict[str, list[str]](list)
    posts = select(PostRow.id, PostRow.subject, PostRow.recipient).filter_by(topic_id=scope.row.id)
    for key, name, recipient in scope.session.exec(posts.where(PostRow.digest != ERASED).order_by("id")):
        subject = Subject.parse(name)
        shared = subject == STATUS or subject.about in (About.MESSAGE, *VOTE_DMS)
        if shared and recipient in members:
            shown[recipient].append(name)
        elif shared or subject.about is About.REPORT:  # Its reader has left, or it has files.
            lost.append(scope.session.get_one(PostRow, key))
    for recipient, subjects in shown.items():
        tasks.enqueue_each(
            scope.session, scope.outbox_task("", recipient, scope.now), dict.fromkeys(subjects)
        )
    # A post that is being sent just now was drawn from the old words, and has no row yet.
    sending = TaskRow.lane == Lane.OUTBOX, col(TaskRow.owner).is_not(None)
    for task in scope.rows(TaskRow, *sending, col(TaskRow.kind).not_in((BLANK, SEED))):
        if task.payload["to"] != ADMINS:
            scope.tell([task.payload["to"]], Subject.parse(task.kind))
    blank(scope, lost)
