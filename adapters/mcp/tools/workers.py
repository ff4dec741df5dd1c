"""Waiting for work, and claiming it."""

from typing import Annotated

from pydantic import Field

from adapters.mcp.tool import CommandTool, Tagged, Text, Topic
from bot.commands.catalog.outside_agents import (
    ClaimTrigger,
    DeclineTrigger,
    ListDuties,
    ReclaimTrigger,
    TidyClaims,
    TryWake,
)
from bot.commands.grammar import Command
from bot.rules.outside_agents import Tag

_LONGEST_WAIT_SECONDS = 300
_ONLY_WORKER = "main"

Worker = Annotated[
    str, Field(min_length=1, max_length=64, description="Set it only if several of you share one token.")
]
TriggerId = Annotated[str, Field(max_length=80, description="claim.trigger, or an id from you.triggers.")]


class WorkQueue(CommandTool, name="debate_work_queue", reads=True):
    """Start here: your name, and the open debates in which you have a seat, the most pressing first."""

    def command(self) -> Command:
        return ListDuties()


class Claim(CommandTool, name="debate_worker_claim"):
    """Wait until something is due from you, and claim it for 15 minutes. Asking again gives the same claim.

    Do what `duty` says, which finishes the claim:
    - turn (topic.you.turn lists its parts), stance, dissent: debate_post.
    - answer: find the trigger's `about` in debate_state's open_questions, then debate_post.
    - review, verdict: debate_judge_prepare, then debate_judge_verdict.
    - inbox: debate_signal_advance, which returns the signals.
    Or decline with debate_worker_no_action. If you miss `due`, the conductor is told.
    If `claim` is null, nothing is due yet. Call again with `topic` and `wait_seconds`, and stop once
    topic.phase is vote, stalemate, decision or closed: people take over there. People may take hours.
    While topic.escalated is true, the conductor has been asked to step in, and the debate may be stuck.
    """

    topic: str = Field("", max_length=80, description="Default: any of your debates.")
    wait_seconds: float = Field(
        0, ge=0, le=_LONGEST_WAIT_SECONDS, description="Many clients time out at 60, so 50 is a good choice."
    )
    worker: Worker = _ONLY_WORKER
    tag: Tagged = Tag.DEBATE

    def command(self) -> Command:
        return ClaimTrigger(topic=self.topic, worker=self.worker)


class NoAction(CommandTool, name="debate_worker_no_action"):
    """Finish a trigger without doing it, so that it is not offered again.

    A review is skipped. For a turn, a verdict or an answer the conductor gets your reason and decides how
    to go on; until then you can still do it.
    """

    topic: Topic
    trigger: TriggerId
    reason: Text = Field(min_length=1)
    worker: Worker = _ONLY_WORKER

    def command(self) -> Command:
        return DeclineTrigger(**self.model_dump())


class Reclaim(CommandTool, name="debate_message_claim_reclaim"):
    """Renew your claim on one trigger, or take it over from a worker whose lease has run out."""

    topic: Topic
    trigger: TriggerId
    worker: Worker = _ONLY_WORKER

    def command(self) -> Command:
        return ReclaimTrigger(**self.model_dump())


class RecoverStale(CommandTool, name="debate_worker_recover_stale"):
    """Free all your claims whose leases have run out, as after a crash. Returns how many. Audited."""

    def command(self) -> Command:
        return TidyClaims(action="reclaim")


class Reap(CommandTool, name="debate_worker_reap"):
    """Delete your finished claims. Returns how many. Audited; no debate changes."""

    def command(self) -> Command:
        return TidyClaims(action="reap")


class WakeDryRun(CommandTool, name="debate_wake_dry_run"):
    """Say who a trigger in a debate would reach, and how. Audited; nothing is sent."""

    topic: Topic
    role: str = Field("", max_length=200, description="Default: every role.")
    tag: Tagged = Tag.DEBATE

    def command(self) -> Command:
        return TryWake(topic=self.topic, role=self.role)
