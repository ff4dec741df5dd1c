"""What draws pictures and writes files."""

from typing import Protocol


class Exporter(Protocol):
    """Turns reports and records into files."""
