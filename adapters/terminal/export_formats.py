"""The formats that `moot export` writes."""

from enum import StrEnum, auto


class Format(StrEnum):
    MADR = auto()
    JSON = auto()
    MDAN = auto()
    DIALECTIC = auto()
    HTML = auto()
    CSV = auto()
