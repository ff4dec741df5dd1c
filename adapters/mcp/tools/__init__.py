"""Every tool, in the order in which they are listed."""

# isort: off
from adapters.mcp.tools import topics, transcript, judging, inbox, workers, decisions  # noqa: F401
