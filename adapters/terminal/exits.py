"""How a command ends: its exit code, and the report of a failure."""

import logging
from collections.abc import Iterable

from adapters.settings import SettingsError
from adapters.terminal.console import print_json
from adapters.terminal.screen import Screen
from bot.cards.json_results import error_document
from bot.cards.replies import refusal_card
from bot.rules.refusal import Refusal
from storage.database import StorageError

OK, FAILED, REFUSED, INTERRUPTED = 0, 1, 2, 130


def explain(error: Exception) -> tuple[Refusal, int]:
    """What to tell the user about an error, and the exit code. An unexpected one is also logged."""
    if isinstance(error, Refusal):
        return error, REFUSED
    if isinstance(error, SettingsError | StorageError):
        return Refusal("not_set_up", str(error)), FAILED
    logging.getLogger(__name__).error("The command failed", exc_info=error)
    return Refusal("internal", f"Moot failed: {type(error).__name__}."), FAILED


def fail(refusal: Refusal, code: int, *, as_json: bool, flags: Iterable[str] = ()) -> int:
    """Report a failure and return `code`. `flags` are added to the command that the refusal suggests."""
    if as_json:
        print_json(error_document(refusal))
    else:
        Screen(stderr=True, flags=flags).show(refusal_card(refusal))
    return code
