"""`admin …`: settings and upkeep."""

from typing import Annotated

from bot.commands.catalog.shared import NAME_SHAPE
from bot.commands.grammar import Arg, Command, TopicCommand, Upload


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
