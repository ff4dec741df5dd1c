"""Logs that hold no token, and nothing that a person or a model wrote.

An exception's message or a library's own may quote anything, so neither is written. What is written
instead says where to look: the exception's type and frames, or the line of the library that logged.
"""

import json
import logging
import re
import traceback
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).parent.parent
_PACKAGES = ("adapters", "bot", "storage")
_WORDED_BY_MOOT = {
    "ChatError",
    "StorageError",
}  # By name: every command loads this module, so it loads no other.
_TOKEN = re.compile(r"\b(?:xox[a-z]|xapp|sk)-[\w-]{8,}|(?<=://)[^/\s:@]*:[^/\s@]+(?=@)")
_SHORTEST_SECRET = 6
_HIDDEN = "[hidden]"


def configure(level: str, *, as_json: bool = False, secrets: Sequence[str] = ()) -> None:
    """Log Moot's own messages from `level` up, and libraries' warnings, to stderr."""
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet(as_json=as_json, secrets=secrets))
    threshold = logging.getLevelNamesMapping()[level.upper()]
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or _is_moots(record))
    logging.basicConfig(level=max(threshold, logging.WARNING), handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # A record that cannot be formatted would be printed whole.
    for package in _PACKAGES:
        logging.getLogger(package).setLevel(threshold)


class Discreet(logging.Formatter):
    """A record's `about`, given as `extra`, adds fields. They must be ids and numbers."""

    def __init__(self, *, as_json: bool, secrets: Sequence[str]) -> None:
        super().__init__()
        self._as_json = as_json
        self._secrets = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]

    def format(self, record: logging.LogRecord) -> str:
        head = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._without_secrets(_message(record)),
        }
        about: dict[str, Any] = getattr(record, "about", {})
        errors = list(_errors(record.exc_info[1] if record.exc_info else None, set()))
        if self._as_json:
            return json.dumps(head | about | ({"errors": errors} if errors else {}), ensure_ascii=False)
        lines = [" ".join([*head.values(), *(f"{name}={value}" for name, value in about.items())])]
        for error in errors:
            lines += [f"  {error['type']}", *(f"    {frame}" for frame in error["frames"])]
        return "\n".join(lines)

    def _without_secrets(self, message: str) -> str:
        for secret in self._secrets:
            message = message.replace(secret, _HIDDEN)
        return _TOKEN.sub(_HIDDEN, message)


def _is_moots(record: logging.LogRecord) -> bool:
    """By the file that logged, since Slack's SDKs log under the names that Moot hands them."""
    return any(Path(record.pathname).is_relative_to(_ROOT / package) for package in _PACKAGES)


def _message(record: logging.LogRecord) -> str:
    if not _is_moots(record):
        return f"A library logged at {_place(record.pathname, record.lineno, record.funcName)}."
    if not record.args or not isinstance(record.args, tuple):
        return record.getMessage()
    return str(record.msg) % tuple(
        _name(arg) if isinstance(arg, BaseException) else arg for arg in record.args
    )


def _name(error: BaseException) -> str:
    kind = type(error)
    if _WORDED_BY_MOOT.intersection(base.__name__ for base in kind.__mro__):
        return str(error)
    codes = (getattr(error, name, None) for name in ("sqlstate", "sqlite_errorname", "errno"))
    return " ".join([kind.__qualname__, *(f"({code})" for code in codes if code)])


def _errors(error: BaseException | None, seen: set[int]) -> Iterator[dict[str, Any]]:
    """An exception, and then those that led to it."""
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    frames = traceback.walk_tb(error.__traceback__)
    yield {
        "type": _name(error),
        "frames": [_place(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in frames],
    }
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for cause in (*members, error.__cause__ or error.__context__):
        yield from _errors(cause, seen)


def _place(file: str, line: int, function: str) -> str:
    return f"{'/'.join(Path(file).parts[-3:])}:{line} in {function}"
