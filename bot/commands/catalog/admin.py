"""`admin …`: settings, personas, the work queue, the audit trail and erasure."""

from typing import Annotated

from bot.commands.catalog.shared import NAME_SHAPE, Count
from bot.commands.grammar import Arg, Command, Fetch, TopicCommand, Upload


class ChangeSettings(Command, words="admin settings"):
    """Show the settings; as an admin, change one."""

    name: Annotated[str, Arg("The setting.", "word", shape=NAME_SHAPE, most=80)] = ""
    value: Annotated[str, Arg("Its new value, or “default”.", "rest", most=200)] = ""
    here: Annotated[bool, Arg("For this channel only.")] = False


class LoadPersonas(Command, words="admin personas"):
    """List the personas; as an admin, load a manifest."""

    source: Annotated[str, Arg("In the terminal: the manifest's file.", "rest", "FILE")] = ""
    reset: Annotated[bool, Arg("Remove the loaded personas.")] = False
    uploads: tuple[Upload, ...] = ()

    fetches = (Fetch.PERSONAS,)

    def sources(self) -> tuple[Upload | str, ...]:
        return self.uploads


class SetPriority(TopicCommand, words="admin priority"):
    """Put a debate in a lane of the work queue."""

    lane: Annotated[
        str, Arg("P0 comes first.", "word", required=True, choices=(*(f"P{n}" for n in range(8)), "none"))
    ] = ""


class Compact(TopicCommand, words="admin compact", prose=True):
    """Append a snapshot for readers to start from. Nothing is deleted."""

    text: Annotated[str, Arg("Your own summary. Default: where the debate stands.", "rest")] = ""


class Archive(TopicCommand, words="admin archive"):
    """Archive a finished debate."""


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
