"""Let a model call belong to no topic, so that reading a conversation counts against the daily cap."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    with op.batch_alter_table("model_call") as table:
        table.alter_column("topic_id", existing_type=sa.Integer(), nullable=True)
