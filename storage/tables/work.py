"""Tasks, the posts that they have made, and their turns at a platform's rate limits."""

from datetime import datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Json, Row, TopicPart, json_column, word_column
from storage.vocabulary import (
    Lane,
    Platform,
    TaskState,
)


class TaskRow(TopicPart, table=True):
    """A job, a deadline or an outbox item. It is a topic's, or else a record's, which may have no topic."""

    __tablename__ = "task"
    __table_args__ = (
        UniqueConstraint("topic_id", "key"),
        Index(None, "state", "lane", "due_at"),
        Index(None, "stream", "state", "id"),
        {"sqlite_autoincrement": True},  # A reused id could revive a lease that was withdrawn.
    )

    topic_id: int | None = Field(default=None, foreign_key="topic.id")  # type: ignore[assignment]
    record_id: int | None = Field(default=None, foreign_key="record.id")
    platform: Platform = word_column(Platform)
    lane: Lane = word_column(Lane)
    kind: str
    key: str | None = None
    stream: str | None = Field(
        default=None, description="Tasks of one stream run in order. See `tasks.trailing`."
    )
    version: int = 1
    payload: Json = json_column()
    state: TaskState = word_column(TaskState, default=TaskState.PENDING)
    due_at: datetime
    attempt: int = 0
    failures: int = 0
    owner: str | None = None
    taken_from: str | None = Field(default=None, description="Whose lease had run out at the last claim.")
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


class PaceRow(Row, table=True):
    """One rate limit, which every process shares. Its times are seconds since 1970."""

    __tablename__ = "pace"
    __table_args__ = (UniqueConstraint("key"),)

    key: str
    spent_at: float
    spent_until: float
