"""How topics and records are numbered and typed: D-12, DR-007."""

import re

TOPIC_ID = re.compile(r"#?d[-–—]?0*(\d{1,9})", re.IGNORECASE)


RECORD_ID = re.compile(r"(?:dr[-–—]?)?0*(\d{1,9})", re.IGNORECASE)


def topic_id(number: int) -> str:
    return f"D-{number}"


def names_a_record(typed: object) -> bool:
    """Whether `typed` is a record id with its prefix, such as DR-7, and not a bare number."""
    return isinstance(typed, str) and not typed.isdigit() and bool(RECORD_ID.fullmatch(typed))


def record_numbers_in(text: str) -> list[int]:
    """The numbers of the records that a sentence names by id, such as DR-7."""
    return [int(number) for number in re.findall(r"\bdr[-–—]?(\d{1,9})\b", text, re.IGNORECASE)]


def record_id(number: int) -> str:
    return f"DR-{number:03}"
