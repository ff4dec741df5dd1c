"""Workspaces, and what belongs to one without belonging to a topic."""

from datetime import datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Json, Row, json_column, word_column
from storage.vocabulary import (
    Platform,
)


class WorkspaceRow(Row, table=True):
    __tablename__ = "workspace"
    __table_args__ = (UniqueConstraint("platform", "key"),)

    platform: Platform = word_column(Platform)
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


class DocumentRow(Row, table=True):
    __tablename__ = "document"
    __table_args__ = (UniqueConstraint("workspace_id", "sha256"),)

    workspace_id: int = Field(foreign_key="workspace.id")
    sha256: str
    text: str
    folded: str = Field(default="", description="The text as seen, case-folded for literal search.")
    folded_version: int = Field(default=0, index=True, description="Which version of the rules folded it.")


class FormDraftRow(Row, table=True):
    """What somebody typed into a form that has not been accepted yet."""

    __tablename__ = "form_draft"
    __table_args__ = (UniqueConstraint("workspace_id", "person", "form"),)

    workspace_id: int = Field(foreign_key="workspace.id")
    person: str
    form: str
    typed: Json = json_column()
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


class PersonaRow(Row, table=True):
    __tablename__ = "persona"
    __table_args__ = (UniqueConstraint("workspace_id", "key"),)

    workspace_id: int = Field(foreign_key="workspace.id")
    key: str
    body: Json = json_column()
