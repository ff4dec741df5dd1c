"""The schema. Change it together with a migration in `migrations/versions`."""

from storage.tables import (  # noqa: F401 (declares the tables)
    agents,
    content,
    hosting,
    records,
    topics,
    work,
    workspaces,
)
