"""Architecture decision records: Nygard's and MADR in, MADR out."""

from adapters.formats.adr.reading import read
from adapters.formats.adr.writing import file_name, folder, write

__all__ = ["file_name", "folder", "read", "write"]
