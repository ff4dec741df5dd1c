"""The `Exporter` port. Drawing libraries are imported only when something is drawn."""


class FileExporter:
    """Turns reports and records into files."""
