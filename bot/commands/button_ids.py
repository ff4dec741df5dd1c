"""Commands as short strings, so that a button still works after a restart."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from bot.commands.catalog.buttons import OpenForm
from bot.commands.grammar import COMMANDS, Command
from bot.rules.refusal import Refusal

MAX_ACTION_CHARS = 76
"""Discord allows 100, and its adapter adds the server's id."""


def encode(command: Command) -> str:
    values = command.model_dump(mode="json", exclude_defaults=True)
    return f"{command.words}?{urlencode({k: int(v) if v is True else v for k, v in values.items()})}"


def decode(action: str) -> tuple[type[Command], dict[str, Any]]:
    words, _, query = action.partition("?")
    if words not in COMMANDS:
        raise Refusal("unknown_button", "That button is from another version of Moot.", hint="status")
    return COMMANDS[words], dict(parse_qsl(query))


def opens_form(action: str) -> bool:
    """Whether pressing this may answer with a form, which platforms need to know beforehand."""
    return action.partition("?")[0] == OpenForm.words
