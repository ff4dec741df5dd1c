"""What the runtime asks of a model, whichever way the model is driven."""

from collections.abc import Callable, Sequence
from typing import Protocol

from bot.ports.models import Usage
from bot.rules.arguing.turns import Duties
from bot.rules.course.briefs import FacilitatorBrief, FrameBrief, JudgeBrief, SideBrief
from bot.rules.topic.drafts import (
    AnswerDraft,
    FrameDraft,
    ProposalDraft,
    ReviewDraft,
    StanceDraft,
    TurnDraft,
    VerdictDraft,
)
from bot.rules.topic.transcript import Question

Meter = Callable[[Usage], None]
"""Told of every call that was answered."""

Problems = Sequence[str]
"""Why the validator rejected the previous draft; empty on the first try."""


class Strategy(Protocol):
    """Makes drafts. It checks nothing: the operations do. One serves a job and its retries."""

    async def frame(self, brief: FrameBrief, problems: Problems) -> FrameDraft: ...

    async def argue(self, brief: SideBrief, owed: Duties, problems: Problems) -> TurnDraft: ...

    async def take_stance(self, brief: SideBrief, problems: Problems) -> StanceDraft: ...

    async def propose(self, brief: FacilitatorBrief, problems: Problems) -> ProposalDraft: ...

    async def answer(self, brief: SideBrief, question: Question, problems: Problems) -> AnswerDraft: ...

    async def review(self, brief: JudgeBrief, problems: Problems) -> ReviewDraft: ...

    async def rule(self, brief: JudgeBrief, problems: Problems) -> VerdictDraft: ...
