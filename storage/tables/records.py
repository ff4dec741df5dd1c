"""The context graph between records, and their reviews, vectors and actions."""

from datetime import date, datetime

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Json, Row, json_column, word_column
from storage.vocabulary import Relation


class EdgeRow(Row, table=True):
    """An edge from a record: to another if `target_id` is set, and otherwise to evidence, a link or words."""

    __tablename__ = "edge"
    __table_args__ = (UniqueConstraint("record_id", "relation", "key"), Index(None, "target_id"))

    record_id: int = Field(foreign_key="record.id")
    relation: Relation = word_column(Relation)
    key: str = Field(description="A digest of the target, so that no edge is stored twice.")
    target_id: int | None = Field(foreign_key="record.id")
    title: str
    locator: str
    author: Json | None = Field(default=None, sa_type=JSON)


class RecordReviewRow(Row, table=True):
    """How a decision turned out. The latest one counts."""

    __tablename__ = "record_review"
    __table_args__ = (Index(None, "record_id"),)

    record_id: int = Field(foreign_key="record.id")
    outcome: str
    note: str
    author: Json | None = Field(default=None, sa_type=JSON)
    at: datetime


class VectorRow(Row, table=True):
    """What one embedding model makes of a record's passages. It can be deleted, and is then made again."""

    __tablename__ = "record_vector"
    __table_args__ = (
        UniqueConstraint("record_id", "model"),
        Index(None, "workspace_id", "model", "id"),
        {"sqlite_autoincrement": True},  # Processes remember vectors by id, so a new one needs a new id.
    )

    record_id: int = Field(foreign_key="record.id")
    workspace_id: int = Field(foreign_key="workspace.id")
    model: str
    vectors: bytes


class ActionRow(Row, table=True):
    """Something that one person is to do about a decision."""

    __tablename__ = "action"
    __table_args__ = (UniqueConstraint("record_id", "number"), Index(None, "to_person", "closed_at"))

    record_id: int = Field(foreign_key="record.id")
    number: int
    text: str
    owner: Json = json_column()
    to_person: str = Field(description="The owner's id, by which their inbox finds it.")
    author: Json | None = Field(default=None, sa_type=JSON)
    at: datetime
    due_at: datetime | None = None
    due_on: date | None = Field(default=None, description="Set if it is due on a day, at no given time.")
    closed_at: datetime | None = None
    dropped: bool = False


class ActionPostRow(Row, table=True):
    """A DM about an action: the first one, or the reminder."""

    __tablename__ = "action_post"
    __table_args__ = (UniqueConstraint("action_id", "reminder"),)

    action_id: int = Field(foreign_key="action.id")
    reminder: bool
    channel: str
    message: str
    digest: str


class ShareRow(Row, table=True):
    """A record that somebody has posted in a channel. It holds none of the record's words."""

    __tablename__ = "share"
    __table_args__ = (Index(None, "record_id"),)

    record_id: int = Field(foreign_key="record.id")
    channel: str
    thread: str | None
    sharer: Json = json_column()
    successors: list[int] = Field(sa_type=JSON, description="The keys of the newer records that it shows.")
    posts: list[list[str]] = Field(sa_type=JSON, description="Each part's channel, message and digest.")
    at: datetime
