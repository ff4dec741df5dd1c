"""Write the next migration from the difference between storage/tables and the existing migrations.

Usage: scripts/python scripts/new_migration.py "Add tiers"
"""

import sys
import tempfile

from alembic import command
from alembic.config import Config

from storage.database import Database
from storage.migrate import MIGRATIONS, revisions

config = Config()
config.set_main_option("script_location", str(MIGRATIONS))
with (
    tempfile.TemporaryDirectory() as folder,
    Database(f"sqlite:///{folder}/moot.db").engine.begin() as connection,
):
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
    command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{len(revisions()) + 1:04}")
