"""Running a job: brief a model outside any transaction, then hand its draft to the operation."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.agents.small_steps import SmallSteps
from bot.agents.strategy import Problems, Strategy
from bot.agents.whole_turn import WholeTurn
from bot.operations import deciding, escalations, jobs, judging, mailbox, questions, start, turns
from bot.operations.jobs import Assignment
from bot.operations.scope import Scope
from bot.operations.settle import settle
from bot.ports.models import Model, ModelError, SmallModel, Usage
from bot.rules.agenda import Job
from bot.rules.briefs import JudgeBrief
from bot.rules.turns import Rejected, duties
from bot.runtime.context import Context
from bot.runtime.polling import recount
from storage import tasks
from storage.tasks import Lease
from storage.vocabulary import Cause, TaskState

T = TypeVar("T")
Store = Callable[[Scope], object]

_TRIES = 3
_SMALL_MODEL_CHARS = 6_000


async def run_job(context: Context, lease: Lease) -> None:
    job = _Job(context, lease)
    try:
        await job.run()
    except ModelError as error:
        await job.failed(str(error), transient=error.transient)


class _Job:
    def __init__(self, context: Context, lease: Lease) -> None:
        self.context = context
        self.lease = lease
        self.kind = Job(lease.kind)
        self.usages: list[Usage] = []

    async def run(self) -> None:
        if self.kind is Job.COUNT:
            reconciled = await recount(self.context, self.lease.topic_id)
            return await self._commit(lambda scope: deciding.close_vote(scope, reconciled=reconciled))
        model = await self._model()
        problems: Problems = ()
        cause = ""
        for _ in range(_TRIES):
            try:
                return await self._commit(await self._metered(self._draft(model, problems)))
            except Rejected as rejection:
                # The problems quote the blind draft and unread signals, so the thread gets only the rule.
                problems, cause = rejection.problems, f"The last had: {rejection.code.replace('_', ' ')}."
            except ModelError as error:
                if not error.malformed:
                    raise
                problems, cause = (str(error),), str(error)
        raise ModelError(f"{model.name} gave no usable {self.kind} in {_TRIES} tries. {cause}")

    async def failed(self, cause: str, *, transient: bool) -> None:
        context, lease = self.context, self.lease
        if transient and lease.failures < len(context.model_retries):
            until = context.clock.now() + context.model_retries[lease.failures]
            await context.database.write(lambda session: tasks.postpone(session, lease, until, failed=True))
        else:
            await self._commit(
                lambda scope: escalations.report_failure(scope, Cause.MODEL_FAILED, lease.key, cause),
                TaskState.FAILED,
            )

    async def _model(self) -> Model | SmallModel:
        sides, judge = self.context.side_model, self.context.judge_model
        load = {Job.VERDICT: judge, Job.REVIEW: sides or judge}.get(self.kind, sides)
        if load is None:
            raise ModelError(
                "A persona has a seat, but no model is set. Set MOOT_MODEL, or give the seat to a person."
            )
        return await load()

    async def _draft(self, model: Model | SmallModel, problems: Problems) -> Store:
        """Have the model do the work, and return what stores it."""
        small = isinstance(model, SmallModel)
        strategy: Strategy
        if isinstance(model, SmallModel):
            strategy, room = SmallSteps(model, self.usages.append), _SMALL_MODEL_CHARS
        else:
            strategy, room = WholeTurn(model, self.usages.append), model.evidence_chars

        if self.kind is Job.FRAME:
            framed = await strategy.frame(await self._read(lambda a: jobs.frame_brief(a.scope)), problems)
            return lambda scope: start.frame(scope, framed)
        if self.kind is Job.REVIEW:
            review = await strategy.review(await self._read(lambda a: jobs.review_brief(a.scope)), problems)
            return lambda scope: judging.store_review(scope, review)
        if self.kind is Job.VERDICT:
            rotation, view = await self._read(_verdict_brief)
            verdict = await strategy.rule(view, problems)
            return lambda scope: judging.store_verdict(scope, rotation, verdict, model.name, preview=small)

        work, brief = await self._read(lambda a: (a.work, jobs.side_brief(a.scope, a.work.role)))
        who = jobs.speaker(brief.debate, work.role)
        if self.kind is Job.ANSWER:
            question = brief.debate.questions[work.about]
            answer = await strategy.answer(brief, question, problems)
            return lambda scope: questions.store_answer(scope, question, work.role, who, answer)
        turn = await strategy.argue(brief, duties(brief.debate, work.role, short=small), problems)

        def store(scope: Scope) -> None:
            mailbox.acknowledge(scope, who, max((signal.number for signal in brief.signals), default=0))
            jobs.note_excerpting(scope, brief, room)
            turns.hand_in(scope, work.role, who, turn, short=small)

        return store

    async def _metered(self, drafting: Awaitable[Store]) -> Store:
        """A call is paid for whether or not its draft is kept, so its cost has a transaction of its own."""
        try:
            return await drafting
        except ModelError as error:
            self.usages += [error.usage] if error.usage else []
            raise
        finally:
            usages, now = self.usages[:], self.context.clock.now()
            self.usages.clear()
            if usages:
                await asyncio.shield(
                    self.context.database.write(lambda s: jobs.meter(s, self.lease, usages, now))
                )

    async def _read(self, brief: Callable[[Assignment], T]) -> T:
        return await self.context.database.read(
            lambda s: brief(jobs.assignment(s, self.lease, self.context.clock.now()))
        )

    async def _commit(self, store: Store, end: TaskState = TaskState.DONE) -> None:
        def transaction(scope: Scope) -> None:
            store(scope)
            settle(scope)

        now = self.context.clock.now
        await self.context.database.write(
            lambda s: transaction(jobs.assignment(s, self.lease, now(), end=end).scope)
        )


def _verdict_brief(assignment: Assignment) -> tuple[int, JudgeBrief]:
    scope, rotation = assignment.scope, int(assignment.work.about)
    return rotation, JudgeBrief(judging.frozen_view(scope, rotation), scope.plan.language)
