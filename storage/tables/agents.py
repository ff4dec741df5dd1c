"""Outside agents' tokens, and their claims on triggers."""

from datetime import datetime

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field

from storage.tables.base import Json, Row, TopicPart, json_column, only_where


class TokenRow(Row, table=True):
    """One agent. Revoked rows stay, so that a later agent of the same name is somebody else."""

    __tablename__ = "agent_token"
    __table_args__ = (
        UniqueConstraint("sha256"),
        Index("ix_agent_token_name", "workspace_id", "name", unique=True, **only_where("revoked_at IS NULL")),
    )

    workspace_id: int = Field(foreign_key="workspace.id")
    name: str
    sha256: str
    channel: str = Field(description="Where its debates are posted. Empty: it starts only sealed ones.")
    sponsor: Json = json_column()
    created_at: datetime
    revoked_at: datetime | None = None
    records: bool = Field(default=False, description="It may read the records of public channels.")
    public: list[str] | None = Field(
        default=None, sa_type=JSON, description="Those channels, at `public_at`."
    )
    public_at: datetime | None = None


class ClaimRow(TopicPart, table=True):
    """Which of an agent's workers has a trigger. The trigger itself follows from the topic's state."""

    __tablename__ = "agent_claim"
    __table_args__ = (UniqueConstraint("agent", "topic_id", "trigger"), Index(None, "topic_id"))

    agent: str
    trigger: str
    worker: str
    attempt: int = 0
    claimed_at: datetime
    leased_until: datetime
    declined: bool = False
