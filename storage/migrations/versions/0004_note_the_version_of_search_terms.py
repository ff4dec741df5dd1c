"""Note the version of each record's search terms. Moot remakes older terms when it starts."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("record", sa.Column("terms_version", sa.Integer(), nullable=False, server_default="0"))
    op.create_index(op.f("ix_record_terms_version"), "record", ["terms_version"])
