"""The parts of a topic: seats, hidden turns, views, votes, signals, escalations and model calls."""

from datetime import datetime

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Json, TopicPart, json_column, only_where, word_column
from storage.vocabulary import (
    Cause,
    IdentityKind,
    Priority,
    RoleKind,
    SignalKind,
)

MICRODOLLARS = 1_000_000


class RoleRow(TopicPart, table=True):
    __tablename__ = "role"
    __table_args__ = (UniqueConstraint("topic_id", "name"),)

    name: str
    kind: RoleKind = word_column(RoleKind)
    option: str = ""


class BindingRow(TopicPart, table=True):
    __tablename__ = "binding"
    __table_args__ = (
        Index(None, "topic_id"),
        Index(None, "holder_key", "unread"),
        Index(
            "ix_binding_one_holder",
            "topic_id",
            "role",
            unique=True,
            **only_where("sole AND retired_at IS NULL"),
        ),
    )

    role: str
    sole: bool
    holder_kind: IdentityKind = word_column(IdentityKind)
    holder_key: str
    holder_name: str
    inbox_start: int = Field(description="Signals to the role up to this number are not for this holder.")
    inbox_cursor: int
    unread: bool = Field(default=False, description="A signal to the role is past the cursor.")
    bound_at: datetime
    retired_at: datetime | None = None


class HeldTurnRow(TopicPart, table=True):
    """A turn that nobody may see until its round is revealed."""

    __tablename__ = "held_turn"
    __table_args__ = (UniqueConstraint("topic_id", "role"),)

    role: str
    author: Json = json_column()
    body: Json = json_column()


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
    reason: str = Field(default="", description="Given with a secret vote. Others are in the transcript.")


class SignalRow(TopicPart, table=True):
    """An inbox item for a role or for a person; the other of the two columns is empty."""

    __tablename__ = "signal"
    __table_args__ = (UniqueConstraint("topic_id", "number"), Index(None, "to_person", "unread"))

    number: int
    kind: SignalKind = word_column(SignalKind)
    to_role: str
    to_person: str
    sender: Json = json_column()
    priority: Priority = word_column(Priority)
    text: str
    unread: bool = Field(default=False, description="It is to a person, and past their cursor.")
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
    cause: Cause = word_column(Cause)
    work: str | None = Field(description="The key of the task whose end also ends this.")
    role: str
    detail: str
    raised_by: str = ""
    level: int = 0
    asked_at: datetime
    closed_at: datetime | None = None


class ModelCallRow(TopicPart, table=True):
    __tablename__ = "model_call"
    __table_args__ = (Index(None, "topic_id"), Index(None, "workspace_id", "at"))

    # Reading a conversation comes before any topic.
    topic_id: int | None = Field(default=None, foreign_key="topic.id")  # type: ignore[assignment]
    workspace_id: int = Field(foreign_key="workspace.id")
    purpose: str
    model: str
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    microdollars: int | None
    at: datetime
