"""The Share button of a record."""

from bot.commands.grammar import Command


class ShareRecord(Command, words="share", typed=False):
    """Post a record in brief where the button was pressed."""

    record: str
