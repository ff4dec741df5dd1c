"""Commands about outside agents, and those that only they give. The latter have no words to type."""

from typing import Annotated, Literal

from bot.commands.catalog.debating import Read, Start
from bot.commands.catalog.shared import Count
from bot.commands.grammar import Arg, Command, Fetch, TopicCommand, Upload
from bot.rules.topic.drafts import AnswerDraft, ReviewDraft, StanceDraft, TurnDraft, VerdictDraft

Manoeuvre = Literal["continue", "hold", "jump_to_ruling", "add_round"]


class Tokens(Command, words="admin token", confidential=True):
    """Outside agents' tokens."""

    action: Annotated[str, Arg("Default: list.", "word", choices=("create", "list", "revoke"))] = "list"
    name: Annotated[str, Arg("The agent.", "word", most=80)] = ""
    records: Annotated[bool, Arg("With create: it may read public channels' records.")] = False


class Convene(Start):
    """Open a debate that the agent's sponsor conducts, with the agent as deputy."""


class Maintain(TopicCommand):
    """Steer as deputy."""

    action: Manoeuvre
    note: str = ""


class ShowDuties(TopicCommand):
    """See what a topic asks of the agent. In `full`, with as much of the debate as it may know."""

    full: bool = False


class ListDuties(Command):
    """See every open topic in which the agent has a seat."""


class PlayTurn(TopicCommand):
    """Hand in a whole turn, with the evidence that it brings."""

    draft: TurnDraft | StanceDraft
    evidence: tuple[str, ...] = ()
    uploads: tuple[Upload, ...] = ()

    fetches = (Fetch.EVIDENCE,)

    def sources(self) -> tuple[Upload | str, ...]:
        return (*self.uploads, *self.evidence)


class GiveAnswer(TopicCommand):
    """Answer a question, with grounds that name their evidence."""

    said: AnswerDraft


class GiveDissent(TopicCommand):
    """Dissent from a stalemate."""

    said: AnswerDraft


class ReadUnread(Read):
    """Read from the watermark, without moving it."""


class ReadEvidence(TopicCommand):
    """Read part of a source's text."""

    evidence: str
    offset: Count = 0


class MoveWatermark(TopicCommand):
    """Mark the transcript as read up to a message."""

    through: Count


class PrepareJudging(TopicCommand):
    """Get the views that are to be judged; with `order`, only that one."""

    order: Count = 0


class GiveVerdict(TopicCommand):
    """Judge the view with this hash, once."""

    view: str
    draft: VerdictDraft


class GiveReview(TopicCommand):
    """Review the latest round."""

    draft: ReviewDraft


class ClaimTrigger(TopicCommand):
    """Take the most pressing trigger, in one topic or in any. A worker that has one gets it again."""

    worker: str


class ReclaimTrigger(TopicCommand):
    """Renew a worker's own claim, or take over a stale one."""

    trigger: str
    worker: str


class DeclineTrigger(TopicCommand):
    """Finish a trigger with no action."""

    trigger: str
    worker: str
    reason: str


class TidyClaims(Command):
    """Remove the agent's finished claims, or free its stale ones."""

    action: Literal["reap", "reclaim"]


class TryWake(TopicCommand):
    """A wake dry run, in a topic where the agent has a seat."""

    role: str = ""
