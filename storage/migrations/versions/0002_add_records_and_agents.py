"""Add records and agents."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "agent_token",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("workspace_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("sponsor", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspace.id"], name="fk_agent_token_workspace_id"),
        sa.PrimaryKeyConstraint("id", name="pk_agent_token"),
        sa.UniqueConstraint("sha256", name="uq_agent_token_sha256"),
    )
    op.create_index(
        "ix_agent_token_name",
        "agent_token",
        ["workspace_id", "name"],
        unique=True,
        sqlite_where=sa.text("revoked_at IS NULL"),
        postgresql_where=sa.text("revoked_at IS NULL"),
    )
    op.create_table(
        "agent_claim",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("topic_id", sa.Integer(), nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("trigger", sa.String(), nullable=False),
        sa.Column("worker", sa.String(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("claimed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("leased_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("declined", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["topic_id"], ["topic.id"], name="fk_agent_claim_topic_id"),
        sa.PrimaryKeyConstraint("id", name="pk_agent_claim"),
        sa.UniqueConstraint("agent", "topic_id", "trigger", name="uq_agent_claim_agent_topic_id_trigger"),
    )
    op.create_index("ix_agent_claim_topic_id", "agent_claim", ["topic_id"])
    op.create_table(
        "record",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("workspace_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("topic_id", sa.Integer(), nullable=True),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("origin_sha256", sa.String(), nullable=True),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("folded", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("terms", sa.String(), nullable=False),
        sa.Column("figures", sa.JSON(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("review_on", sa.Date(), nullable=True),
        sa.ForeignKeyConstraint(["topic_id"], ["topic.id"], name="fk_record_topic_id"),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspace.id"], name="fk_record_workspace_id"),
        sa.PrimaryKeyConstraint("id", name="pk_record"),
        sa.UniqueConstraint("topic_id", name="uq_record_topic_id"),
        sa.UniqueConstraint("workspace_id", "number", name="uq_record_workspace_id_number"),
        sa.UniqueConstraint("workspace_id", "origin_sha256", name="uq_record_workspace_id_origin_sha256"),
    )
    op.create_table(
        "edge",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("record_id", sa.Integer(), nullable=False),
        sa.Column("relation", sa.String(32), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("target_id", sa.Integer(), nullable=True),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("locator", sa.String(), nullable=False),
        sa.Column("author", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["record_id"], ["record.id"], name="fk_edge_record_id"),
        sa.ForeignKeyConstraint(["target_id"], ["record.id"], name="fk_edge_target_id"),
        sa.PrimaryKeyConstraint("id", name="pk_edge"),
        sa.UniqueConstraint("record_id", "relation", "key", name="uq_edge_record_id_relation_key"),
    )
    op.create_index("ix_edge_target_id", "edge", ["target_id"])
    op.create_table(
        "record_review",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("record_id", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.String(), nullable=False),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("author", sa.JSON(), nullable=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["record_id"], ["record.id"], name="fk_record_review_record_id"),
        sa.PrimaryKeyConstraint("id", name="pk_record_review"),
    )
    op.create_index("ix_record_review_record_id", "record_review", ["record_id"])
