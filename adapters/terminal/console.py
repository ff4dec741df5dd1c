"""The terminal's two streams. Text on them stays text, and a reader who leaves early stops nothing."""

import json
import os
from typing import Any

import rich.console


class Console(rich.console.Console):
    def __init__(self, *, stderr: bool = False, soft_wrap: bool = False) -> None:
        super().__init__(stderr=stderr, soft_wrap=soft_wrap, markup=False, emoji=False, highlight=False)

    def on_broken_pipe(self) -> None:
        """Rich would exit here, in the middle of whatever work is printing. The rest goes nowhere instead."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())

    def write(self, text: str) -> None:
        """Print `text` exactly as it is."""
        try:
            self.file.write(text)
            self.file.flush()
        except BrokenPipeError:
            self.on_broken_pipe()


def print_json(content: dict[str, Any]) -> None:
    Console().write(json.dumps(content, ensure_ascii=False, indent=2) + "\n")
