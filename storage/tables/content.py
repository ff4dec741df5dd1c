"""Topics, their messages, and records. Few modules may import these; the list is in pyproject.toml."""

from datetime import date, datetime

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Json, Row, TopicPart, json_column, word_column
from storage.vocabulary import (
    RecordStatus,
    State,
)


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
    state: State = word_column(State)
    lane: int | None = None
    plan: Json = json_column()
    course: Json = json_column()
    created_at: datetime
    active_at: datetime


class MessageRow(TopicPart, table=True):
    """One entry of the append-only transcript."""

    __tablename__ = "message"
    __table_args__ = (UniqueConstraint("topic_id", "seq"),)

    seq: int
    role: str
    author: Json | None = Field(default=None, sa_type=JSON)
    kind: str
    body: Json = json_column()
    folded: str = Field(description="The entry's words, case-folded for literal search.")
    judged: bool
    at: datetime


class CitationRow(TopicPart, table=True):
    """Leads a search from a document to its topics. Their transcripts say whether it was withdrawn."""

    __tablename__ = "citation"
    __table_args__ = (Index(None, "topic_id"), Index(None, "sha256"))

    sha256: str


class RecordRow(Row, table=True):
    """`body` is never edited. Only `status` and `review_on` change."""

    __tablename__ = "record"
    __table_args__ = (
        UniqueConstraint("workspace_id", "number"),
        UniqueConstraint("topic_id"),
        UniqueConstraint("workspace_id", "origin_sha256"),
        Index(None, "terms_version"),
    )

    workspace_id: int = Field(foreign_key="workspace.id")
    number: int
    topic_id: int | None = Field(foreign_key="topic.id")
    channel: str = Field(description="Who may read a record without a topic. Empty: the whole workspace.")
    origin_sha256: str | None = Field(description="The hash of the file that it was imported from.")
    title: str
    status: RecordStatus = word_column(RecordStatus)
    body: Json = json_column()
    folded: str = Field(description="The question and the decision, case-folded for literal search.")
    subject: str = Field(description="The search terms of what it is about, parted by spaces.")
    terms: str = Field(description="The search terms of all its text.")
    terms_version: int = Field(default=0, description="Which version of the rules made the terms.")
    figures: Json = json_column()  # What statistics need, so that they read no bodies.
    at: datetime | None = Field(description="When it was decided, if that is known.")
    review_on: date | None = Field(description="Empty once the review is answered, or needless.")
