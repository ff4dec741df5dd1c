"""Decision records."""

from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Json, Row, json_column, word_column
from storage.vocabulary import (
    RecordStatus,
)


class RecordRow(Row, table=True):
    __tablename__ = "record"
    __table_args__ = (UniqueConstraint("workspace_id", "number"), UniqueConstraint("topic_id"))

    workspace_id: int = Field(foreign_key="workspace.id")
    number: int
    topic_id: int | None = Field(foreign_key="topic.id")
    title: str
    status: RecordStatus = word_column(RecordStatus)
    body: Json = json_column()
    folded: str
    at: datetime
