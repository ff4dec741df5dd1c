"""The schema. Change it together with a migration in `migrations/versions`."""

from storage.tables import agents, content, records, topics, work, workspaces  # noqa: F401 (declares the tables)
