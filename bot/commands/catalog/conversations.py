"""The buttons and forms of a draft that was made from a conversation."""

from bot.commands.grammar import Command, Fetch
from bot.rules.topic.policy import Depth, Mode


class DraftCommand(Command):
    """A command about the actor's own draft, which is kept under `key`."""

    key: str


class EditDraft(DraftCommand, words="revise", typed=False):
    """Change a draft. `leave_out` is the id of a person whose line was misread."""

    question: str = ""
    option: tuple[str, ...] = ()
    leave_out: str = ""
    depth: Depth | None = None


class StartFromDraft(DraftCommand, words="begin", typed=False):
    """Open a debate or a vote from a draft. The question and options are for a draft that lacks them."""

    mode: Mode = Mode.DEBATE
    question: str = ""
    option: tuple[str, ...] = ()

    fetches = (Fetch.CONVERSATION,)


class RecordFromDraft(DraftCommand, words="keep", typed=False):
    """Log a draft's decision: as typed, as `picked` among the options from 1, or as it was settled."""

    picked: int = 0
    decision: str = ""
    reason: str = ""
    option: tuple[str, ...] = ()
    date: str = ""

    fetches = (Fetch.THREAD_LINK,)
