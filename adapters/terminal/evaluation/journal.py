"""A model's answers on disk, so that a run can resume."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any


class Journal:
    """One line for each answer, written as it arrives. With `fresh`, earlier answers are dropped."""

    def __init__(self, path: Path, *, fresh: bool = False) -> None:
        self._path = path
        self._answers: dict[str, Any] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        if fresh:
            path.unlink(missing_ok=True)
        # The answers repeat what the cases say, which may be private.
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, TypeError):  # A run that was killed can leave half a line.
                self._answers.update(json.loads(line))

    def get(self, key: str) -> Any:
        return self._answers.get(key)

    def __setitem__(self, key: str, answer: Any) -> None:
        self._answers[key] = answer
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"\n{json.dumps({key: answer})}")
