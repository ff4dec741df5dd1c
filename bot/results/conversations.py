"""What is shown of a conversation's draft."""

from dataclasses import dataclass

from bot.results.base import Result
from bot.rules.arguing.conversations import Draft


@dataclass(frozen=True)
class DraftShown(Result):
    key: str
    draft: Draft


@dataclass(frozen=True)
class DraftFormWanted(Result):
    """`use` is what the form does with the draft: "edit", "record", or the mode that it starts."""

    key: str
    draft: Draft
    use: str
