"""The schema. Change it together with a migration in `migrations/versions`."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Enum, Index, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from storage.vocabulary import (
    Cause,
    IdentityKind,
    Lane,
    Platform,
    Priority,
    RecordStatus,
    RoleKind,
    SignalKind,
    State,
    TaskState,
)

Json = dict[str, Any]
MICRODOLLARS = 1_000_000

# SQLite rebuilds a table to alter it, which works only if every constraint has a name.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "ck": "ck_%(table_name)s_%(constraint_name)s",
}


def _word(words: type[StrEnum], **options: Any) -> Any:
    column: Any = Enum(words, native_enum=False, length=32, values_callable=lambda e: [m.value for m in e])
    return Field(sa_type=column, **options)


def _json() -> Any:
    return Field(default_factory=dict, sa_type=JSON)


def _only_where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": text(condition), "postgresql_where": text(condition)}


class Row(SQLModel):
    id: int = Field(default=None, primary_key=True)


class TopicPart(Row):
    topic_id: int = Field(foreign_key="topic.id")


class WorkspaceRow(Row, table=True):
    __tablename__ = "workspace"
    __table_args__ = (UniqueConstraint("platform", "key"),)

    platform: Platform = _word(Platform)
    key: str
    topics: int = 0
    records: int = 0


class SettingRow(Row, table=True):
    """One setting of a channel, or of the whole workspace where `channel` is empty."""

    __tablename__ = "setting"
    __table_args__ = (UniqueConstraint("workspace_id", "channel", "name"),)

    workspace_id: int = Field(foreign_key="workspace.id")
    channel: str
    name: str
    value: str


class EventRow(Row, table=True):
    """A platform event that has taken effect."""

    __tablename__ = "event"
    __table_args__ = (UniqueConstraint("workspace_id", "key"),)

    workspace_id: int = Field(foreign_key="workspace.id")
    key: str
    at: datetime = Field(index=True)


class TopicRow(Row, table=True):
    __tablename__ = "topic"
    __table_args__ = (
        UniqueConstraint("workspace_id", "number"),
        UniqueConstraint("workspace_id", "alias"),
        Index(None, "workspace_id", "state"),
        Index(None, "workspace_id", "thread"),
    )

    workspace_id: int = Field(foreign_key="workspace.id")
    number: int
    alias: str | None = None
    channel: str
    thread: str | None = None
    link: str | None = None
    sealed: bool
    question: str
    folded: str = Field(description="The question, case-folded for literal search.")
    state: State = _word(State)
    lane: int | None = None
    plan: Json = _json()
    course: Json = _json()
    created_at: datetime
    active_at: datetime


class RoleRow(TopicPart, table=True):
    __tablename__ = "role"
    __table_args__ = (UniqueConstraint("topic_id", "name"),)

    name: str
    kind: RoleKind = _word(RoleKind)
    option: str = ""


class BindingRow(TopicPart, table=True):
    __tablename__ = "binding"
    __table_args__ = (
        Index(None, "topic_id"),
        Index(None, "holder_key"),
        Index(
            "ix_binding_one_holder",
            "topic_id",
            "role",
            unique=True,
            **_only_where("sole AND retired_at IS NULL"),
        ),
    )

    role: str
    sole: bool
    holder_kind: IdentityKind = _word(IdentityKind)
    holder_key: str
    holder_name: str
    inbox_start: int = Field(description="Signals to the role up to this number are not for this holder.")
    inbox_cursor: int
    bound_at: datetime
    retired_at: datetime | None = None


class MessageRow(TopicPart, table=True):
    """One entry of the append-only transcript."""

    __tablename__ = "message"
    __table_args__ = (UniqueConstraint("topic_id", "seq"),)

    seq: int
    role: str
    author: Json | None = Field(default=None, sa_type=JSON)
    kind: str
    body: Json = _json()
    folded: str = Field(description="The entry's words, case-folded for literal search.")
    judged: bool
    at: datetime


class HeldTurnRow(TopicPart, table=True):
    """A turn that nobody may see until its round is revealed."""

    __tablename__ = "held_turn"
    __table_args__ = (UniqueConstraint("topic_id", "role"),)

    role: str
    author: Json = _json()
    body: Json = _json()


class DocumentRow(Row, table=True):
    __tablename__ = "document"
    __table_args__ = (UniqueConstraint("workspace_id", "sha256"),)

    workspace_id: int = Field(foreign_key="workspace.id")
    sha256: str
    text: str


class ViewRow(TopicPart, table=True):
    """The debate frozen in one order of the sides, and the verdict on it."""

    __tablename__ = "judge_view"
    __table_args__ = (UniqueConstraint("topic_id", "sitting", "rotation"),)

    sitting: int
    rotation: int
    sha256: str
    text: str
    verdict: Json | None = Field(default=None, sa_type=JSON)


class ReactionRow(TopicPart, table=True):
    """One person's reaction or typed vote on the ballot that message `ballot` opened."""

    __tablename__ = "reaction"
    __table_args__ = (UniqueConstraint("topic_id", "ballot", "person", "mark"),)

    ballot: int
    person: str
    mark: str
    choice: str
    present: bool
    ordered: bool
    change: int
    at: datetime


class SignalRow(TopicPart, table=True):
    """An inbox item for a role or for a person; the other of the two columns is empty."""

    __tablename__ = "signal"
    __table_args__ = (UniqueConstraint("topic_id", "number"), Index(None, "to_person"))

    number: int
    kind: SignalKind = _word(SignalKind)
    to_role: str
    to_person: str
    sender: Json = _json()
    priority: Priority = _word(Priority)
    text: str
    at: datetime


class CursorRow(TopicPart, table=True):
    """A forward-only position: a reading watermark, or a person's place in their inbox."""

    __tablename__ = "cursor"
    __table_args__ = (UniqueConstraint("topic_id", "name"),)

    name: str
    position: int


class EscalationRow(TopicPart, table=True):
    __tablename__ = "escalation"
    __table_args__ = (UniqueConstraint("topic_id", "number"),)

    number: int
    cause: Cause = _word(Cause)
    work: str | None = Field(description="The key of the task whose end also ends this.")
    role: str
    detail: str
    level: int = 0
    asked_at: datetime
    closed_at: datetime | None = None


class RecordRow(Row, table=True):
    __tablename__ = "record"
    __table_args__ = (UniqueConstraint("workspace_id", "number"), UniqueConstraint("topic_id"))

    workspace_id: int = Field(foreign_key="workspace.id")
    number: int
    topic_id: int | None = Field(foreign_key="topic.id")
    title: str
    status: RecordStatus = _word(RecordStatus)
    body: Json = _json()
    folded: str
    at: datetime


class ModelCallRow(TopicPart, table=True):
    __tablename__ = "model_call"
    __table_args__ = (Index(None, "topic_id"), Index(None, "workspace_id", "at"))

    workspace_id: int = Field(foreign_key="workspace.id")
    purpose: str
    model: str
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    microdollars: int | None
    at: datetime


class TaskRow(TopicPart, table=True):
    """A job, a deadline or an outbox item."""

    __tablename__ = "task"
    __table_args__ = (
        UniqueConstraint("topic_id", "key"),
        Index(None, "state", "lane", "due_at"),
        Index(None, "stream", "state", "id"),
        {"sqlite_autoincrement": True},  # A reused id could revive a lease that was withdrawn.
    )

    platform: Platform = _word(Platform)
    lane: Lane = _word(Lane)
    kind: str
    key: str | None = None
    stream: str | None = Field(default=None, description="Tasks of one stream run strictly in order.")
    version: int = 1
    payload: Json = _json()
    state: TaskState = _word(TaskState, default=TaskState.PENDING)
    due_at: datetime
    attempt: int = 0
    failures: int = 0
    owner: str | None = None
    leased_until: datetime | None = None


class PostRow(TopicPart, table=True):
    """A message that Moot has posted on a platform: one part of the card for `subject`."""

    __tablename__ = "post"
    __table_args__ = (UniqueConstraint("topic_id", "subject", "recipient", "part"), Index(None, "message"))

    subject: str
    recipient: str
    part: int
    channel: str
    message: str
    digest: str


class FormDraftRow(Row, table=True):
    """What somebody typed into a form that has not been accepted yet."""

    __tablename__ = "form_draft"
    __table_args__ = (UniqueConstraint("workspace_id", "person", "form"),)

    workspace_id: int = Field(foreign_key="workspace.id")
    person: str
    form: str
    typed: Json = _json()
    at: datetime


class AuditRow(Row, table=True):
    """Who used a special power, and on what. Holds no debate content."""

    __tablename__ = "audit"
    __table_args__ = (Index(None, "workspace_id", "id"),)

    workspace_id: int = Field(foreign_key="workspace.id")
    actor: str
    action: str
    subject: str
    at: datetime
