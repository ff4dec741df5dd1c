"""`admin …`: workers, the audit trail and erasure."""

from typing import Annotated

from bot.commands.catalog.shared import NAME_SHAPE, Count
from bot.commands.grammar import Arg, Command, TopicCommand


class Workers(Command, words="admin workers"):
    """Show or mend queued work."""

    action: Annotated[str, Arg("Default: list.", "word", choices=("list", "reclaim", "reap", "retry"))] = (
        "list"
    )


class Wake(TopicCommand, words="admin wake"):
    """Say who a trigger would reach. Nothing is sent."""

    role: Annotated[str, Arg("Default: every role.", "word", shape=NAME_SHAPE, most=200)] = ""


class ShowAudit(Command, words="admin audit"):
    """Show who used special powers."""

    page: Annotated[Count, Arg("1 is the newest.", value="N")] = 1


class Forget(Command, words="admin forget"):
    """Erase a debate, or a person's words."""

    what: Annotated[str, Arg("D-12, DR-007 or @person.", "word", required=True, person=True, most=200)] = ""
    confirm: Annotated[bool, Arg("It cannot be undone.")] = False
