"""One topic inside one transaction: its rows, and the ways to add to it and to post about it."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache, cached_property, lru_cache
from itertools import starmap
from typing import Any, TypeVar

from sqlalchemy import Executable, Row, Select, Text, bindparam, cast, event, func, inspect, union
from sqlalchemy.orm import class_mapper, object_session
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from bot.ports.chat import Place
from bot.rules.arguing.turns import Sources
from bot.rules.course.post_subjects import About, Subject
from bot.rules.deciding import votes
from bot.rules.deciding.ballots.single import Cast
from bot.rules.identity import Identity, Workspace
from bot.rules.ids import topic_id
from bot.rules.records.record import precedent_number
from bot.rules.topic.debate import FROZEN_PHASES, TURN_PHASES, Course, Debate, Escalation, Spend, listens
from bot.rules.topic.policy import Plan
from bot.rules.topic.roles import Binding, Role
from bot.rules.topic.transcript import (
    BODY,
    Answer,
    Body,
    Challenge,
    ChallengeDecided,
    Comment,
    Entry,
    Evidence,
    EvidenceAdded,
    Question,
)
from storage import tasks
from storage.tables.base import TopicPart
from storage.tables.content import CitationRow, MessageRow, TopicRow
from storage.tables.topics import (
    MICRODOLLARS,
    BindingRow,
    EscalationRow,
    HeldTurnRow,
    ModelCallRow,
    ReactionRow,
    RoleRow,
    ViewRow,
)
from storage.tables.work import PostRow, TaskRow
from storage.tables.workspaces import DocumentRow
from storage.vocabulary import Cause, IdentityKind, Lane, Phase, TaskState

P = TypeVar("P", bound=TopicPart)


def holder(row: BindingRow) -> Identity:
    return Identity(kind=row.holder_kind, key=row.holder_key, name=row.holder_name)


def searchable(body: Body) -> str:
    """The text in which a search looks, before it is case-folded."""
    return "\n".join(filter(None, body.words()))


# These run in nearly every transaction, and building a statement takes longer than running it.
_MESSAGE = inspect(MessageRow).columns
_MESSAGES = (
    Select[Any](
        *(_MESSAGE[name] for name in ("id", "seq", "at", "role", "judged")),
        *(cast(_MESSAGE[name], Text) for name in ("author", "body")),
    )
    .where(_MESSAGE.topic_id == bindparam("topic"))
    .order_by(_MESSAGE.id)
)
_ALL_BUT_REMARKS = _MESSAGES.where(col(MessageRow.kind) != "remark")
_LAST_SEQ = select(func.max(MessageRow.seq)).filter_by(topic_id=bindparam("topic"))
_TEXTS = select(DocumentRow.sha256, DocumentRow.text).where(
    DocumentRow.workspace_id == bindparam("workspace"), col(DocumentRow.sha256).in_(bindparam("hashes"))
)
_CASTS = Select[Any](
    *(inspect(ReactionRow).columns[name] for name in ("person", "choice", "at", "change", "ordered", "mark"))
).filter_by(topic_id=bindparam("topic"), ballot=bindparam("ballot"), present=True)
_REACHED = union(
    select(PostRow.recipient).filter_by(topic_id=bindparam("topic"), subject=bindparam("subject")),
    select(inspect(TaskRow).columns.payload["to"].as_string()).filter_by(
        topic_id=bindparam("topic"), kind=bindparam("subject"), state=TaskState.PENDING
    ),
)
_CALL = inspect(ModelCallRow).columns
_SPEND = (
    Select[Any](
        _CALL.model,
        func.count().label("calls"),
        func.count(_CALL.microdollars).label("priced"),
        func.sum(
            _CALL.input_tokens + _CALL.output_tokens + _CALL.cache_read_tokens + _CALL.cache_write_tokens
        ).label("tokens"),
        func.sum(_CALL.microdollars).label("microdollars"),
    )
    .where(_CALL.topic_id == bindparam("topic"))
    .group_by(_CALL.model)
    .order_by(_CALL.model)
)


@cache
def _parts_of_topic(table: type[TopicPart]) -> SelectOfScalar[Any]:
    return select(table).where(col(table.topic_id) == bindparam("topic")).order_by(col(table.id))


_LISTS: Mapping[type[TopicPart], str] = {
    RoleRow: "roles",
    BindingRow: "bindings",
    EscalationRow: "escalations",
    HeldTurnRow: "held_turns",
    ViewRow: "all_views",
}
_EDITS = "edits"


def _note_edit(row: object, *_: object) -> None:
    if session := object_session(row):
        session.info[_EDITS] = session.info.get(_EDITS, 0) + 1


# Assigning to a column of any row that `Scope.debate` is built from makes it out of date.
for _mapper in (inspect(TopicRow), inspect(ReactionRow), *map(class_mapper, _LISTS)):
    for _column in _mapper.column_attrs:
        event.listen(_column.class_attribute, "set", _note_edit)


class Scope:
    """An open topic. Add and remove its rows through it, so that `debate` stays up to date."""

    def __init__(self, session: Session, row: TopicRow, workspace: Workspace, now: datetime) -> None:
        self.session = session
        self.row = row
        self.workspace = workspace
        self.now = now
        self.course = Course.model_validate(row.course)
        self.plan = Plan.model_validate(row.plan)
        self.first_course = self.course
        self._debate: Debate | None = None
        self._edits = 0

    # Reading

    def rows(self, table: type[P], *conditions: Any) -> list[P]:
        query = _parts_of_topic(table)
        query = query.where(*conditions) if conditions else query
        return list(self.session.exec(query, params={"topic": self.row.id}))

    def _values(self, query: Executable, **values: Any) -> Sequence[Row[Any]]:
        """Plain rows, for what is only read. They cost a fraction of what tracked ones do."""
        self.session.flush()
        return self.session.connection().execute(query, {"topic": self.row.id, **values}).all()

    @cached_property
    def roles(self) -> list[RoleRow]:
        return self.rows(RoleRow)

    @cached_property
    def bindings(self) -> list[BindingRow]:
        """Every binding, the retired ones too."""
        return self.rows(BindingRow)

    @property
    def active_bindings(self) -> list[BindingRow]:
        return [binding for binding in self.bindings if binding.retired_at is None]

    @cached_property
    def escalations(self) -> list[EscalationRow]:
        return self.rows(EscalationRow)

    @cached_property
    def held_turns(self) -> list[HeldTurnRow]:
        return self.rows(HeldTurnRow) if self.first_course.phase in TURN_PHASES else []

    @cached_property
    def entries(self) -> list[Entry]:
        return list(starmap(_stored_entry, self._values(_MESSAGES)))

    @property
    def debate(self) -> Debate:
        """The topic as a frozen value. It is built again whenever one of its rows has changed."""
        edits = self.session.info.get(_EDITS, 0)
        if self._debate is None or edits != self._edits:
            self._debate, self._edits = self._freeze(self.entries), edits
        return self._debate

    def without_remarks(self) -> Debate:
        """The topic at a cost that no busy thread raises. Its entries cannot be looked up by number."""
        return self._freeze(list(starmap(_stored_entry, self._values(_ALL_BUT_REMARKS))))

    @property
    def listens(self) -> bool:
        return listens(self.plan, self.course, self.workspace)

    def sources(self, evidence: Mapping[str, Evidence] | None = None) -> Sources:
        """The text of `evidence`; by default of all that may be quoted."""
        evidence = self.debate.usable_evidence if evidence is None else evidence
        if not evidence:
            return {}
        wanted = {"workspace": self.row.workspace_id, "hashes": [item.sha256 for item in evidence.values()]}
        texts = dict(self.session.exec(_TEXTS, params=wanted).all())
        return {key: texts[item.sha256] for key, item in evidence.items()}

    @cached_property
    def all_views(self) -> list[ViewRow]:
        return self.rows(ViewRow)

    def views(self) -> list[ViewRow]:
        return [view for view in self.all_views if view.sitting == self.course.sitting]

    # Writing

    def add(self, row: TopicPart) -> None:
        """Store a new part of the topic."""
        self._loaded(row).append(row)
        self.session.add(row)
        _note_edit(row)

    def remove(self, row: TopicPart) -> None:
        self._loaded(row).remove(row)
        self.session.delete(row)
        _note_edit(row)

    def _loaded(self, row: TopicPart) -> list[Any]:
        """The list in which this scope keeps rows of that kind. Other kinds are read afresh each time."""
        return getattr(self, _LISTS[type(row)]) if type(row) in _LISTS else [row]

    def set_course(self, course: Course) -> None:
        self.course = course
        self.row.course, self.row.state = course.model_dump(mode="json"), course.state

    def set_plan(self, **changes: Any) -> None:
        self.plan = self.plan.model_copy(update=changes)
        self.row.plan = self.plan.model_dump(mode="json")

    def append(
        self,
        body: Body,
        role: str = "",
        author: Identity | None = None,
        *,
        judged: bool = True,
        quiet: bool = False,
    ) -> Entry:
        """Add to the transcript, and post it unless it is `quiet`."""
        late = False
        if self.course.phase in FROZEN_PHASES:
            late = isinstance(body, Question | Answer | Challenge | ChallengeDecided)
            late = late and not self.debate.awaited_answers
            if isinstance(body, Comment | EvidenceAdded):  # These count until the judge's views are frozen.
                late = self.course.phase is not Phase.RULING or bool(self.views())
        row = MessageRow(
            topic_id=self.row.id,
            seq=(self._values(_LAST_SEQ)[0][0] or 0) + 1,
            role=role,
            author=author.model_dump(mode="json") if author else None,
            kind=body.kind,
            body=body.model_dump(mode="json"),
            folded=searchable(body).casefold(),
            judged=judged and not late,
            at=self.now,
        )
        self.add(row)
        self.session.flush()
        entry = _entry(row, body)
        if "entries" in vars(self):  # They have been read.
            self.entries.append(entry)
        if isinstance(body, EvidenceAdded):
            self.cite(body.items)
        if not quiet:  # It is new, so no earlier post or task of it need be looked for.
            subject = str(Subject(About.MESSAGE, row.seq))
            for reader in self._readers():
                tasks.enqueue(self.session, self.outbox_task(subject, reader, self.now, edits=False))
        return entry

    def amend(self, entry: Entry, body: Body) -> Entry:
        """Rewrite what a person said outside a turn. The rest of the transcript is append-only."""
        row = self.session.get_one(MessageRow, entry.id)
        row.body, row.folded = body.model_dump(mode="json"), searchable(body).casefold()
        self.entries[entry.seq - 1] = _entry(row, body)
        _note_edit(row)
        return self.entries[entry.seq - 1]

    def cite(self, items: Iterable[Evidence]) -> None:
        """Let a search find admitted evidence. An earlier record is found as a record instead."""
        for item in items:
            if not precedent_number(item):
                self.session.add(CitationRow(topic_id=self.row.id, sha256=item.sha256))

    def publish(self, subject: Subject) -> None:
        """Show something to the topic: in its thread, or for a sealed topic in every member's DM."""
        self.tell(self._readers(), subject)

    def _readers(self) -> list[str]:
        return self.people() if self.row.sealed else [""]

    def tell(self, people: Iterable[str], subject: Subject) -> None:
        """Show something in DMs. Each has a stream of its own, so a closed one delays nobody else."""
        reached = self._reached(subject)
        for person in people:
            task = self.outbox_task(str(subject), person, self.now, edits=person in reached)
            tasks.enqueue_once(self.session, task)

    def outbox_task(
        self, kind: str, recipient: str, due_at: datetime, *, edits: bool = True, **payload: Any
    ) -> TaskRow:
        """A task for `recipient`. People wait to read a new post, so it waits only for earlier new posts.

        One that `edits` waits for all that is on its way, so no older text can land on top of its own.
        """
        stream = f"{self.row.id}/{recipient}"
        return TaskRow(
            topic_id=self.row.id,
            platform=self.workspace.platform,
            lane=Lane.OUTBOX,
            kind=kind,
            stream=tasks.trailing(stream) if edits else stream,
            payload={"to": recipient, **payload},
            due_at=due_at,
        )

    def redraw(self, subject: Subject) -> None:
        """Bring the posts of `subject` up to date, wherever it has been shown."""
        self.tell(sorted(self._reached(subject)), subject)

    def _reached(self, subject: Subject) -> set[str]:
        """The recipients who have been shown `subject`, or to whom it is on its way."""
        return {recipient for (recipient,) in self._values(_REACHED, subject=str(subject))}

    def place(self, recipient: str) -> Place:
        """Where posts for `recipient` go: their DM, or if it is empty the topic's thread."""
        if recipient:
            return Place(self.workspace, person=recipient)
        return Place(self.workspace, self.row.channel, self.row.thread)

    def people(self, role: str | None = None) -> list[str]:
        """The ids of the people who hold `role`, or any role."""
        held = (
            b for b in self.active_bindings if b.holder_kind is IdentityKind.PERSON and role in (None, b.role)
        )
        return list(dict.fromkeys(binding.holder_key for binding in held))

    def _freeze(self, entries: Sequence[Entry]) -> Debate:
        row, course = self.row, self.course
        views = self.views() if course.phase is Phase.RULING else []
        held = [Binding(b.id, b.role, holder(b), b.bound_at) for b in self.active_bindings]
        parts: dict[str, Any] = {
            "key": row.id,
            "id": topic_id(row.number),
            "alias": row.alias,
            "workspace": self.workspace,
            "channel": row.channel,
            "thread": row.thread,
            "link": row.link,
            "sealed": row.sealed,
            "question": row.question,
            "plan": self.plan,
            "course": course,
            "lane": row.lane,
            "active_at": row.active_at,
            "roles": tuple(_role(role, held) for role in self.roles),
            "entries": tuple(entries),
            "handed_in": frozenset(turn.role for turn in self.held_turns),
            "unjudged_views": tuple(v.rotation for v in views if v.verdict is None) if views else None,
            "escalations": tuple(
                Escalation(e.number, e.cause, e.work, e.role, e.detail, e.level, e.asked_at)
                for e in self.escalations
                if e.closed_at is None
            ),
        }
        if any(escalation.cause is Cause.BUDGET_SPENT for escalation in parts["escalations"]):
            parts["priced_dollars"] = self.priced_dollars()
        debate = Debate(**parts)
        if debate.ballot is None:
            return debate
        tally, known = votes.shown(debate, self.casts(debate.ballot))
        return Debate(**parts, tally=tally, votes=known, spend=self.spend())

    def casts(self, ballot: Entry) -> Iterator[Cast]:
        """Every vote in place, the secret ones too."""
        return starmap(Cast, self._values(_CASTS, ballot=ballot.seq))

    def priced_dollars(self) -> float:
        return sum(row.microdollars or 0 for row in self._values(_SPEND)) / MICRODOLLARS

    def spend(self) -> Spend:
        rows = self._values(_SPEND)
        priced = all(row.priced == row.calls for row in rows)
        return Spend(
            models=tuple(row.model for row in rows),
            calls=sum(row.calls for row in rows),
            tokens=sum(row.tokens for row in rows),
            dollars=sum(row.microdollars for row in rows) / MICRODOLLARS if priced else None,
        )


def _role(row: RoleRow, bindings: Iterable[Binding]) -> Role:
    name = row.name
    return Role(name, row.kind, row.option, tuple(binding for binding in bindings if binding.role == name))


# Nearly every transaction reads its transcript again. The key is the whole row, so an edit or an erasure,
# by any process, is never answered from here.
@lru_cache(maxsize=2048)
def _stored_entry(
    key: int, seq: int, at: datetime, role: str, judged: bool, author: str | None, body: str
) -> Entry:
    who = Identity.model_validate(named) if (named := json.loads(author or "null")) else None
    return Entry(key, seq, at, role, who, BODY.validate_python(json.loads(body)), judged)


def _entry(row: MessageRow, body: Body) -> Entry:
    author = Identity.model_validate(row.author) if row.author else None
    return Entry(row.id, row.seq, row.at, row.role, author, body, row.judged)
