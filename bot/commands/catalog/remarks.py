"""The button with which anybody backs an option."""

import hashlib

from bot.commands.grammar import TopicCommand


class Back(TopicCommand, words="back", typed=False):
    """Back the option with this `option_key`, or with none take the backing away."""

    option: str = ""


def option_key(option: str) -> str:
    """A short name for an option's text. A side's name would outlive an edit of the options."""
    return hashlib.sha256(option.encode()).hexdigest()[:8]
