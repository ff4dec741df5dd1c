"""Running a job: brief a model outside any transaction, then hand its draft to the operation."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import TypeVar

from sqlmodel import Session

from bot.agents.driving import TRIES, OutOfTries, until_usable
from bot.operations.arguing import evidence
from bot.operations.course import escalations
from bot.operations.outcomes import review_date
from bot.operations.tasks import jobs
from bot.operations.tasks.jobs import Assignment
from bot.operations.transaction.advance import settle
from bot.operations.workspace import spending
from bot.ports.models import Model, ModelError, SmallModel, Usage
from bot.rules.arguing.evidence import Reading, has_changed
from bot.rules.course.agenda import Job
from bot.rules.refusal import Refusal
from bot.rules.topic.roles import Role
from bot.runtime.context import Context
from bot.runtime.worker.model_jobs import Drafting, Store
from storage import tasks
from storage.tasks import Lease
from storage.vocabulary import Cause, TaskState

T = TypeVar("T")


async def run_job(context: Context, lease: Lease) -> None:
    job = _Job(context, lease)
    try:
        await job.run()
    except ModelError as error:
        await job.failed(str(error), transient=error.transient)
    except _OverBudget as error:
        await job.give_up(Cause.BUDGET_SPENT, str(error))


class _OverBudget(Exception):
    """A cap forbids the next call. The message says which."""


class _Job:
    def __init__(self, context: Context, lease: Lease) -> None:
        self.context = context
        self.lease = lease
        self.kind = Job(lease.kind)
        self.usages: list[Usage] = []

    async def run(self) -> None:
        if self.kind is Job.RECHECK:
            return await self._recheck()
        model = await self._model()
        drafting = Drafting(model, self.usages.append, self._read)
        try:
            return await until_usable(lambda problems: self._attempt(drafting.draft(self.kind, problems)))
        except OutOfTries as last:
            message = f"{model.name} gave no usable {self.kind} in {TRIES} tries. {last.cause}"
            raise ModelError(message) from None

    async def failed(self, cause: str, *, transient: bool) -> None:
        context, lease = self.context, self.lease
        if transient and lease.failures < len(context.model_retries):
            await self._try_again(context.model_retries[lease.failures])
        elif self.kind is Job.RESEARCH:
            await self._go_without_research(cause)
        else:
            await self.give_up(Cause.MODEL_FAILED, cause)

    async def give_up(self, cause: Cause, detail: str) -> None:
        await self._commit(
            lambda scope: escalations.report_failure(scope, cause, self.lease.key, detail),
            end=TaskState.FAILED,
        )

    async def _try_again(self, wait: timedelta) -> None:
        until = self.context.clock.now() + wait
        await self.context.database.write(lambda s: tasks.postpone(s, self.lease, until, failed=True))

    async def _recheck(self) -> None:
        """Fetch a record's linked sources again, and ask its owner for a review, saying which changed."""
        context = self.context
        links, hosts = await context.read(
            self.lease.topic_id, lambda s: review_date.watched(s, context.policy)
        )
        changed, unreachable = [], []
        for link in links:
            try:
                page = await context.sources.read(link.item.locator, allowed_hosts=hosts)
            except Refusal:
                unreachable.append(link.item.id)
                continue
            if await asyncio.to_thread(has_changed, link.item, link.quotes, page):
                changed.append(link.item.id)
        await self._commit(lambda scope: review_date.ask_owner(scope, changed, unreachable))

    async def _go_without_research(self, cause: str) -> None:
        def awaited(session: Session) -> Role:
            assigned = jobs.assignment(session, self.lease, self.context.clock.now())
            return assigned.scope.debate.role(assigned.work.role)

        side = await self.context.database.read(awaited)
        failed = Reading(unread=(f"Web research for {side.called} failed. {cause}",))
        await self._commit(lambda scope: evidence.store_research(scope, side.name, failed))

    async def _model(self) -> Model | SmallModel:
        sides, judge = self.context.side_model, self.context.judge_model
        load = {Job.VERDICT: judge, Job.CHALLENGE: judge, Job.REVIEW: sides or judge}.get(self.kind, sides)
        if load is None:
            raise ModelError(
                "A persona has a seat, but no model is set. Set MOOT_MODEL, or give the seat to a person."
            )
        return await load()

    async def _attempt(self, drafting: Awaitable[Store]) -> None:
        """Await a draft and store it. Whatever becomes of it, its cost is stored too."""
        store = None
        try:
            store = await drafting
        except ModelError as error:
            self.usages += [error.usage] if error.usage else []
            raise
        finally:
            usages, self.usages[:] = self.usages[:], []
            await asyncio.shield(self._commit_with_cost(store, usages))

    async def _commit_with_cost(self, store: Store | None, usages: Sequence[Usage]) -> None:
        """The cost needs a transaction of its own only if there is no draft, or the draft is refused."""
        meter, stored = partial(spending.meter, purpose=self.kind, usages=usages), False
        try:
            if store:
                await self._commit(meter, store)
                stored = True
        finally:
            if usages and not stored:
                await self.context.write(self.lease.topic_id, meter)

    async def _read(self, brief: Callable[[Assignment], T]) -> T:
        """Read a brief, or raise `_OverBudget`. Every model call starts here, so this enforces the caps."""

        def read(session: Session) -> T:
            assignment = jobs.assignment(session, self.lease, self.context.clock.now())
            if why := spending.exhausted(assignment.scope, self.context.policy):
                raise _OverBudget(why)
            return brief(assignment)

        return await self.context.database.read(read)

    async def _commit(self, *stores: Store, end: TaskState = TaskState.DONE) -> None:
        """Store the job's result and end its task in one transaction, if the lease still holds."""

        def transaction(session: Session) -> None:
            scope = jobs.assignment(session, self.lease, self.context.clock.now(), end=end).scope
            for store in stores:
                store(scope)
            settle(scope)

        await self.context.database.write(transaction)
