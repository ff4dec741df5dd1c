"""Keep the vectors of records, which Moot makes in the background, and let tokens read records."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "record_vector",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("record_id", sa.Integer(), nullable=False),
        sa.Column("workspace_id", sa.Integer(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("vectors", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["record_id"], ["record.id"], name=op.f("fk_record_vector_record_id")),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspace.id"], name=op.f("fk_record_vector_workspace_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_record_vector")),
        sa.UniqueConstraint("record_id", "model", name=op.f("uq_record_vector_record_id_model")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_record_vector_workspace_id_model_id"), "record_vector", ["workspace_id", "model", "id"]
    )
    op.add_column(
        "agent_token", sa.Column("records", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("agent_token", sa.Column("public", sa.JSON(), nullable=True))
    op.add_column("agent_token", sa.Column("public_at", sa.DateTime(timezone=True), nullable=True))
