"""Local files as evidence."""

import asyncio
import os
import re
from pathlib import Path

from bot.commands.catalog.admin import LoadPersonas
from bot.commands.catalog.debating import AddEvidence, Argue, Start
from bot.commands.grammar import Command, Upload
from bot.ports.chat import ChatError
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_EVIDENCE_BYTES

_LOOKS_LIKE_A_PATH = re.compile(
    r"(?!https?://)(?:\S*[/\\]\S*|[^\n]{1,200}"
    r"\.(?:txt|md|markdown|rst|[ct]sv|html?|pdf|docx?|xlsx|pptx|od[tsp]|eml))",
    re.IGNORECASE,
)


def with_files(command: Command) -> Command:
    """Turn the paths in a command into uploads. Only the terminal reads local paths."""
    if isinstance(command, Start | Argue):
        files = {typed: _upload(typed) for typed in command.evidence}
        pasted = tuple(typed for typed, upload in files.items() if upload is None)
        return command.model_copy(update={"evidence": pasted, "uploads": tuple(filter(None, files.values()))})
    if isinstance(command, AddEvidence | LoadPersonas) and (upload := _upload(command.source)):
        return command.model_copy(update={"source": "", "uploads": (upload,)})
    return command


def _upload(typed: str) -> Upload | None:
    """The file that `typed` names. Text that is no path is pasted evidence; a wrong path is a mistake."""
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (Path.expanduser raises for "~5% of jobs")
    if typed and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a long text)
        raise Refusal("unreadable", f"{typed} is a folder. Give each file its own --evidence.")
    if not typed or not os.path.exists(path):  # noqa: PTH110
        if _LOOKS_LIKE_A_PATH.fullmatch(typed):
            raise Refusal("not_found", f"There is no file {typed}.")
        return None

    def read() -> bytes:
        try:
            with path.open("rb") as file:
                return file.read(MAX_EVIDENCE_BYTES + 1)
        except OSError as error:
            raise ChatError(f"{error.strerror}.") from error

    return Upload(path.name, path.stat().st_size, lambda: asyncio.to_thread(read))
