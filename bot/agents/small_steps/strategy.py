"""The small-steps strategy."""

import re

from bot.agents.small_steps import debater, judge, voices
from bot.agents.small_steps.options import distinct, read_options
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.strategy import Meter, Problems
from bot.ports.models import ModelError, SmallModel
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
from bot.rules.topic.policy import Mode
from bot.rules.topic.transcript import Question

_GUESSED_OPTIONS = 3


class SmallSteps:
    """Code builds each draft to the rules, so `problems` goes unread: a small model could not mend them."""

    def __init__(self, model: SmallModel, meter: Meter) -> None:
        self._steps = Steps(model, meter)

    async def frame(self, brief: FrameBrief, problems: Problems) -> FrameDraft:
        if brief.voices:
            return FrameDraft(question=brief.question, options=(), language=brief.language)
        options = brief.options or read_options(brief.question) or await self._guess_options(brief.question)
        return FrameDraft(question=brief.question, options=options, language=brief.language)

    async def argue(self, brief: SideBrief, owed: Duties, problems: Problems) -> TurnDraft:
        return await debater.turn(self._steps, brief, owed)

    async def take_stance(self, brief: SideBrief, problems: Problems) -> StanceDraft:
        return await voices.stance(self._steps, brief)

    async def propose(self, brief: FacilitatorBrief, problems: Problems) -> ProposalDraft:
        return voices.proposal(brief.debate)

    async def answer(self, brief: SideBrief, question: Question, problems: Problems) -> AnswerDraft:
        if brief.debate.mode is not Mode.DEBATE:
            return await voices.opinion(self._steps, brief, question)
        return await debater.answer(self._steps, brief, question)

    async def review(self, brief: JudgeBrief, problems: Problems) -> ReviewDraft:
        return await judge.review(self._steps, brief)

    async def rule(self, brief: JudgeBrief, problems: Problems) -> VerdictDraft:
        return await judge.rule(self._steps, brief.view)

    async def _guess_options(self, question: str) -> tuple[str, ...]:
        listing = await self._steps.finish(prompt("options", question), "Answers:")
        answers = re.split(r",(?: or| and)? | or ", listing)
        if options := distinct(answers if listing.endswith(".") else answers[:-1]):
            return options[:_GUESSED_OPTIONS]
        raise ModelError("The embedded model found no options in this question. Give them with --option.")
