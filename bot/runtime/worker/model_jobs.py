"""For each kind of job: which brief a model gets, and which operation stores its draft."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Protocol, TypeVar

from bot.agents import prompt_context, research
from bot.agents.driving import strategy_for
from bot.agents.strategy import Meter, Problems
from bot.agents.whole_turn import WholeTurn
from bot.operations.arguing import challenges, evidence, questions, turns
from bot.operations.course import start
from bot.operations.deciding import rulings
from bot.operations.remarks import backing
from bot.operations.tasks import jobs
from bot.operations.tasks.jobs import Assignment
from bot.operations.transaction import inboxes
from bot.operations.transaction.scope import Scope
from bot.ports.models import Model, ModelError, Researcher, SmallModel
from bot.rules.arguing.evidence import Reading
from bot.rules.arguing.turns import duties
from bot.rules.course.agenda import Job
from bot.rules.course.briefs import FacilitatorBrief, JudgeBrief, SideBrief
from bot.rules.topic.drafts import StanceDraft, TurnDraft

T = TypeVar("T")
Store = Callable[[Scope], object]

_SMALL_MODEL_CHARS = 6_000


class Read(Protocol):
    async def __call__(self, brief: Callable[[Assignment], T]) -> T: ...


class Drafting:
    def __init__(self, model: Model | SmallModel, meter: Meter, read: Read) -> None:
        self._model = model
        self._meter = meter
        self._read = read
        self._small = isinstance(model, SmallModel)
        self._strategy = strategy_for(model, meter)

    async def draft(self, kind: Job, problems: Problems) -> Store:
        """Have the model do the work, and return what stores it."""
        work = {
            Job.FRAME: self._frame,
            Job.RESEARCH: self._research,
            Job.TURN: self._turn,
            Job.STANCE: self._stance,
            Job.ANSWER: self._answer,
            Job.REVIEW: self._review,
            Job.PROPOSAL: self._proposal,
            Job.CHALLENGE: self._challenge,
            Job.VERDICT: self._verdict,
        }
        return await work[kind](problems)

    async def _frame(self, problems: Problems) -> Store:
        draft = await self._strategy.frame(await self._read(lambda a: jobs.frame_brief(a.scope)), problems)
        searches = isinstance(self._model, Researcher)
        return lambda scope: start.frame(scope, draft, preview=self._small, searches=searches)

    async def _research(self, _: Problems) -> Store:
        debate, role = await self._read(lambda a: (a.scope.debate, a.work.role))
        if not isinstance(self._model, Researcher):
            raise ModelError(f"{self._model.name} cannot search the web.")
        found = Reading(await research.find_pages(self._model, self._meter, debate, role))
        return lambda scope: evidence.store_research(scope, role, found)

    async def _turn(self, problems: Problems) -> Store:
        brief = await self._side_brief()
        owed = duties(brief.debate, brief.role, short=self._small)
        return await self._hand_in(brief, await self._strategy.argue(brief, owed, problems))

    async def _stance(self, problems: Problems) -> Store:
        brief = await self._side_brief()
        return await self._hand_in(brief, await self._strategy.take_stance(brief, problems))

    async def _answer(self, problems: Problems) -> Store:
        key, brief = await self._read(lambda a: (a.work.about, jobs.side_brief(a.scope, a.work.role)))
        question, who = brief.debate.questions[key], jobs.speaker(brief.debate, brief.role)
        draft = await self._strategy.answer(brief, question, problems)
        return lambda scope: questions.store_answer(scope, question, brief.role, who, draft)

    async def _review(self, problems: Problems) -> Store:
        draft = await self._strategy.review(await self._read(lambda a: jobs.review_brief(a.scope)), problems)

        def store(scope: Scope) -> None:
            if not self._small:  # A small model would misread people.
                backing.store_readings(scope, draft)
            rulings.store_review(scope, draft)

        return store

    async def _proposal(self, problems: Problems) -> Store:
        brief = await self._read(lambda a: FacilitatorBrief(a.scope.debate, a.scope.sources()))
        draft = await self._strategy.propose(brief, problems)
        return lambda scope: rulings.store_proposal(scope, draft, scope.debate.judge.holder)

    async def _challenge(self, problems: Problems) -> Store:
        key, brief = await self._read(lambda a: (a.work.about, challenges.brief(a.scope, a.work.about)))
        if not isinstance(self._strategy, WholeTurn):
            raise ModelError(f"{self._model.name} is too small to decide a challenge. The conductor can.")
        draft = await self._strategy.decide_challenge(brief, problems)
        return lambda scope: challenges.store_judgement(scope, key, draft)

    async def _verdict(self, problems: Problems) -> Store:
        rotation, brief = await self._read(_verdict_brief)
        draft = await self._strategy.rule(brief, problems)
        return lambda scope: rulings.store_verdict(
            scope, rotation, draft, self._model.name, preview=self._small
        )

    async def _side_brief(self) -> SideBrief:
        return await self._read(lambda a: jobs.side_brief(a.scope, a.work.role))

    async def _hand_in(self, brief: SideBrief, draft: TurnDraft | StanceDraft) -> Store:
        who, shown = jobs.speaker(brief.debate, brief.role), await self._cut_short(brief)

        def store(scope: Scope) -> None:
            if brief.signals:
                inboxes.acknowledge(scope, who, max(signal.number for signal in brief.signals))
            jobs.note_left_out(scope, shown)
            turns.hand_in(scope, brief.role, who, draft, short=self._small)

        return store

    async def _cut_short(self, brief: SideBrief) -> Mapping[str, float | None]:
        """The share shown of each source that was cut. None for a small model, which sees only sentences."""
        if isinstance(self._model, SmallModel):
            return {key: None for key, text in brief.sources.items() if len(text) > _SMALL_MODEL_CHARS}
        if sum(map(len, brief.sources.values())) <= self._model.evidence_chars:
            return {}
        return await asyncio.to_thread(
            prompt_context.shares_shown, brief.debate, brief.sources, self._model.evidence_chars
        )


def _verdict_brief(assignment: Assignment) -> tuple[int, JudgeBrief]:
    scope, rotation = assignment.scope, int(assignment.work.about)
    language = scope.plan.policy.record_language or scope.plan.language
    return rotation, JudgeBrief(rulings.frozen_view(scope, rotation), language)
