"""Decision records, and the context graph between them."""

from datetime import date, datetime

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Json, Row, json_column, word_column
from storage.vocabulary import RecordStatus, Relation


class RecordRow(Row, table=True):
    """`body` is never edited. Only `status` and `review_on` change."""

    __tablename__ = "record"
    __table_args__ = (
        UniqueConstraint("workspace_id", "number"),
        UniqueConstraint("topic_id"),
        UniqueConstraint("workspace_id", "origin_sha256"),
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
    figures: Json = json_column()  # What statistics need, so that they read no bodies.
    at: datetime | None = Field(description="When it was decided, if that is known.")
    review_on: date | None = Field(description="Empty once the review is answered, or needless.")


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
