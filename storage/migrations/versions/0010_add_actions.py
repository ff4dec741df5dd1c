"""Add the actions of records, and let a task belong to a record."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "action",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("record_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("owner", sa.JSON(), nullable=False),
        sa.Column("to_person", sa.String(), nullable=False),
        sa.Column("author", sa.JSON(), nullable=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("due_on", sa.Date(), nullable=True),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("dropped", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["record_id"], ["record.id"], name=op.f("fk_action_record_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_action")),
        sa.UniqueConstraint("record_id", "number", name=op.f("uq_action_record_id_number")),
    )
    op.create_index(op.f("ix_action_to_person_closed_at"), "action", ["to_person", "closed_at"])
    op.create_table(
        "action_post",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("action_id", sa.Integer(), nullable=False),
        sa.Column("reminder", sa.Boolean(), nullable=False),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("message", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["action_id"], ["action.id"], name=op.f("fk_action_post_action_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_action_post")),
        sa.UniqueConstraint("action_id", "reminder", name=op.f("uq_action_post_action_id_reminder")),
    )
    # SQLite rebuilds the table for this, and must be told again never to reuse an id.
    with op.batch_alter_table("task", table_kwargs={"sqlite_autoincrement": True}) as task:
        task.alter_column("topic_id", existing_type=sa.Integer(), nullable=True)
        task.add_column(sa.Column("record_id", sa.Integer(), nullable=True))
        task.create_foreign_key(op.f("fk_task_record_id"), "record", ["record_id"], ["id"])
