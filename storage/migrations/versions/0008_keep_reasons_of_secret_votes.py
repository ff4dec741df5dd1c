"""Keep the reason given with a secret vote beside that vote, so that closing the vote deletes both."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("reaction", sa.Column("reason", sa.String(), nullable=False, server_default=""))
