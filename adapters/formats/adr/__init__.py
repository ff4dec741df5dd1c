"""Architecture decision records: Nygard's and MADR in, MADR out."""

from adapters.formats.adr.writing import file_name, write

__all__ = ["file_name", "write"]
