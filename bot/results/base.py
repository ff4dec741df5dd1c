"""The base of every result."""

from dataclasses import dataclass

from bot.rules.refusal import Refusal


class Result:
    """What an operation returns. Register its card with `reply_card` and its JSON with `content`."""


@dataclass(frozen=True)
class Refused(Result):
    """A refusal that keeps what the operation wrote on its way. It is raised once that is committed."""

    refusal: Refusal
