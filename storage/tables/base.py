"""What every table is made from."""

from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Enum, text
from sqlmodel import Field, SQLModel

Json = dict[str, Any]

# SQLite rebuilds a table to alter it, which works only if every constraint has a name.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "ck": "ck_%(table_name)s_%(constraint_name)s",
}


def word_column(words: type[StrEnum], **options: Any) -> Any:
    column: Any = Enum(words, native_enum=False, length=32, values_callable=lambda e: [m.value for m in e])
    return Field(sa_type=column, **options)


def json_column() -> Any:
    return Field(default_factory=dict, sa_type=JSON)


def only_where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": text(condition), "postgresql_where": text(condition)}


class Row(SQLModel):
    id: int = Field(default=None, primary_key=True)


class TopicPart(Row):
    topic_id: int = Field(foreign_key="topic.id")
