"""A file that is being imported."""

import hashlib
import json
import math
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from bot.rules.records.record import Origin
from bot.rules.values import clean, tidy


class Malformed(Exception):
    """A file cannot be used. The message says why, as a clause that follows its name."""


@dataclass(frozen=True)
class File:
    """`name` is its path inside the folder that is imported."""

    name: str
    text: str

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    def origin(self, kind: str, *, status: str = "", number: str = "") -> Origin:
        sha256 = hashlib.sha256(self.text.encode()).hexdigest()
        return Origin(
            format=kind, name=self.name, sha256=sha256, text=self.text, status=status, number=number
        )


def leading_json(text: str) -> tuple[Any, str]:
    """The JSON value that `text` starts with, and the rest. Escapes cannot bring in control characters."""
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(text, len(text) - len(text.lstrip()))
        return _cleaned(value), text[end:]
    except json.JSONDecodeError as error:
        raise Malformed(f"its JSON is broken at line {error.lineno}, column {error.colno}") from None
    except (RecursionError, ValueError):
        raise Malformed("its JSON is nested too deeply, or holds a number that is too long") from None


def whole_json(text: str) -> Any:
    value, rest = leading_json(text)
    if rest.strip():
        raise Malformed("there is more text after its JSON")
    return value


def as_json(value: Any) -> str:
    """`value` as JSON. Text that an import would tidy is escaped, so that it comes back the same."""
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return (text if tidy(text) == text else json.dumps(value, indent=2)) + "\n"


def _cleaned(value: Any) -> Any:
    # Python reads NaN and Infinity; JSON has neither.
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, dict):
        return {clean(key): _cleaned(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_cleaned(part) for part in value]
    return clean(value) if isinstance(value, str) else value
