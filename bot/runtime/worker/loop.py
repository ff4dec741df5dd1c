"""The worker, which leases tasks and runs them. Commits wake it; the tick finds tasks that fall due."""

import asyncio
import logging
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from sqlmodel import Session

from bot.operations.course import escalations
from bot.operations.erasure import redact
from bot.operations.tasks import deadlines, jobs, seeds, workers
from bot.operations.transaction import gate
from bot.operations.transaction.advance import settle
from bot.operations.transaction.scope import Scope
from bot.rules.course.agenda import Job
from bot.runtime.context import Context
from bot.runtime.worker.catching_up import catch_up_for_ruling
from bot.runtime.worker.delivery import deliver
from bot.runtime.worker.erasure import blank_posts, resume_forgetting
from bot.runtime.worker.jobs import run_job
from bot.runtime.worker.record_posts import deliver_for_record
from bot.runtime.worker.recount import count_and_close
from bot.runtime.worker.seeds import seed_ballot
from storage import tasks
from storage.database import Unreachable
from storage.tasks import Beat, Lease
from storage.vocabulary import Cause, Lane, TaskState

log = logging.getLogger(__name__)

# A post that waits for its channel's rate limit keeps its slot, so there are many.
SLOTS: Mapping[Lane, int] = {Lane.JOB: 32, Lane.DEADLINE: 4, Lane.OUTBOX: 256}

# These kinds have slots of their own. So a hanging model keeps no vote open, and work that waits for
# one of the platform's rate limits holds up none that has another.
_SLOTS_APART: Mapping[Lane, Mapping[str, int]] = {
    Lane.JOB: {Job.COUNT: 16},
    Lane.DEADLINE: {},
    Lane.OUTBOX: {redact.BLANK: 4, seeds.SEED: 4},
}
# Few, so that edits wait in the database. There, those of one card become one, which is drawn at its turn.
_EDIT_SLOTS = 8

_CRASH_TRIES = 3
_CRASH_WAIT = timedelta(seconds=2)
_GRACE_SECONDS = 5
_GATHER_SECONDS = 0.001  # A task's commit wakes the worker just before its end does. One claim serves both.


class Worker:
    """Runs due tasks, up to `slots` a lane. `on_task_end` is told each task's lane, outcome and seconds."""

    def __init__(self, context: Context, beat: Beat, slots: Mapping[Lane, int] = SLOTS) -> None:
        self.on_task_end: list[Callable[[Lane, str, float], None]] = []
        self._context = context
        self._beat = beat
        self._slots = slots
        self._owner = uuid.uuid4().hex
        self._running: dict[asyncio.Task[None], Lease] = {}
        # When each one's lease was taken or last renewed. Only a transaction that has committed counts.
        self._renewed_at: dict[asyncio.Task[None], datetime] = {}
        self._woken = asyncio.Event()
        self._idle = asyncio.Event()
        self._loop: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._context.database.on_new_work.append(self.wake)
        self._loop = asyncio.create_task(self._work())
        self.wake()

    def wake(self) -> None:
        self._idle.clear()
        self._woken.set()

    async def tick(self) -> None:
        """Renew this worker's leases, drop the tasks that are no longer wanted, and look for due work."""
        if running := dict(self._running):
            ids = [lease.id for lease in running.values()]

            def renew(session: Session) -> tuple[datetime, set[int]]:
                now = self._now()
                return now, tasks.renew(session, self._owner, ids, now)

            at, held = await self._context.database.write(renew, urgent=True)
            for task, lease in running.items():
                if lease.id in held and task in self._running:
                    self._renewed_at[task] = at
                elif lease.lane is not Lane.DEADLINE:
                    task.cancel()
        self.wake()

    async def drop_unrenewed_posts(self) -> None:
        """Give up the posts whose leases will soon run out, as they do while the database is away.

        Another process may take them over, and would not find a post that this one has yet to send.
        Other tasks can go on, because their results are refused once the lease is lost.
        """
        oldest = self._now() - tasks.LEASE * 2 / 3
        for task, lease in self._running.items():
            if lease.lane is Lane.OUTBOX and self._renewed_at[task] < oldest:
                task.cancel()

    async def idle(self) -> None:
        """Wait until nothing is running and nothing is due."""
        self.wake()
        await self._idle.wait()

    async def stop(self) -> None:
        """Let posts finish, abandon model calls, and hand every lease back."""
        if self._loop is None:
            return
        self._context.database.on_new_work.remove(self.wake)
        # A cancelled claim would still commit on its thread, perhaps after the leases are handed back.
        loop, self._loop = self._loop, None
        self.wake()
        await asyncio.wait([loop])
        if posting := [task for task, lease in self._running.items() if lease.lane is not Lane.JOB]:
            await asyncio.wait(posting, timeout=_GRACE_SECONDS)
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
        try:
            await self._context.database.write(lambda session: tasks.release(session, self._owner))
        except Unreachable as error:
            log.warning("The leases are left to run out: %s", error)

    async def _work(self) -> None:
        while True:
            await self._woken.wait()
            await asyncio.sleep(_GATHER_SECONDS)
            self._woken.clear()
            if self._loop is None:
                return
            try:
                await self._claim()
            except Unreachable as error:
                log.warning("No work could be claimed: %s", error)
                continue
            except Exception:
                log.exception("No work could be claimed; the next tick tries again")
                continue
            if not self._running and not self._woken.is_set():
                self._idle.set()

    def _now(self) -> datetime:
        """The current time. Call it inside the transaction, which may have waited a while to start."""
        return self._context.clock.now()

    def _free_slots(self) -> Iterator[tuple[Beat, Lane, int]]:
        """What this worker may take, and how many. Deadlines need no token, so it takes any workspace's."""
        own = replace(self._beat, workspaces=self._context.workspaces())
        for lane in own.lanes:
            beat, apart = self._beat if lane is Lane.DEADLINE else own, _SLOTS_APART[lane]
            running = [lease for lease in self._running.values() if lease.lane is lane]
            for kind, slots in apart.items():
                busy = sum(lease.kind == kind for lease in running)
                if not beat.only_kinds or kind in beat.only_kinds:
                    yield replace(beat, only_kinds=(kind,)), lane, slots - busy
            rest = replace(beat, except_kinds=(*beat.except_kinds, *apart))
            trailing = Counter(lease.trails for lease in running if lease.kind not in apart)
            yield replace(rest, trailing=False), lane, self._slots[lane] - trailing[False]
            if lane is Lane.OUTBOX:
                yield replace(rest, trailing=True), lane, _EDIT_SLOTS - trailing[True]

    async def _claim(self) -> None:
        ids = [lease.id for lease in self._running.values()]
        oldest = min(self._renewed_at.values(), default=None)
        room = [(beat, lane, free) for beat, lane, free in self._free_slots() if free > 0]

        def claim(session: Session) -> tuple[datetime, list[Lease]]:
            now = self._now()
            if oldest and now - oldest > tasks.LEASE / 2:
                # After an outage, avoid claiming our own running tasks.
                tasks.renew(session, self._owner, ids, now)
            # Most slots have nothing waiting for them, and one look spares each of those a claim.
            waiting = tasks.claimable(session, self._beat, now)
            leases = [
                lease
                for beat, lane, free in room
                if any(its is lane and beat.admits(kind, trails=trails) for its, kind, trails in waiting)
                for lease in tasks.claim(session, beat, lane, self._owner, now, free)
            ]
            workers.note_takeovers(session, leases, now)
            return now, leases

        # Urgent: if claims queued behind a burst of writes, every debate would wait for all the others.
        at, claimed = await self._context.database.write(claim, urgent=True)
        for lease in claimed:
            task = asyncio.create_task(self._run(lease))
            self._running[task], self._renewed_at[task] = lease, at
            task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        del self._running[task], self._renewed_at[task]
        if not task.cancelled() and (error := task.exception()):
            log.error("A task's failure could not be stored; its lease will run out", exc_info=error)
        self.wake()

    async def _run(self, lease: Lease) -> None:
        began, outcome = time.monotonic(), "withdrawn"
        about = {"task": lease.id, "kind": lease.kind, "topic": lease.topic_id, "attempt": lease.attempt}
        try:
            await self._carry_out(lease)
            outcome = "ran"
        except jobs.Withdrawn:
            pass
        except Unreachable as error:  # No fault of the task's, so it does not count against it.
            outcome = "interrupted"
            log.warning("A task is left to its lease: %s", error, extra={"about": about})
        except Exception as error:
            outcome, name = "crashed", type(error).__name__
            log.exception("A task failed", extra={"about": about})
            if lease.record_id:  # There is no conductor to tell. `admin workers` lists it.
                await self._context.database.write(lambda s: tasks.finish(s, lease, TaskState.FAILED))
            else:
                await self._context.write(lease.topic_id, lambda scope: _crashed(scope, lease, name))
        finally:
            seconds = time.monotonic() - began
            log.debug(
                "A task ended", extra={"about": about | {"outcome": outcome, "seconds": round(seconds, 3)}}
            )
            for listener in self.on_task_end:
                listener(lease.lane, outcome, seconds)

    async def _carry_out(self, lease: Lease) -> None:
        if lease.kind == gate.FORGET:
            await resume_forgetting(self._context, lease)
        elif lease.lane is Lane.DEADLINE:
            await self._context.database.write(lambda session: deadlines.fire(session, lease, self._now()))
        elif lease.record_id:
            await deliver_for_record(self._context, lease)
        elif lease.kind == Job.COUNT:
            await count_and_close(self._context, lease)
        elif lease.kind == Job.CATCH_UP:
            await catch_up_for_ruling(self._context, lease)
        elif lease.kind == redact.BLANK:
            await blank_posts(self._context, lease)
        elif lease.kind == seeds.SEED:
            await seed_ballot(self._context, lease)
        else:
            await (run_job if lease.lane is Lane.JOB else deliver)(self._context, lease)


def _crashed(scope: Scope, lease: Lease, error: str) -> None:
    """Retry a task that raised an unexpected error or, after `_CRASH_TRIES`, fail it and escalate."""
    cause = f"Moot itself failed ({error}); its log says more."
    if lease.failures < _CRASH_TRIES - 1:
        tasks.postpone(scope.session, lease, scope.now + _CRASH_WAIT, failed=True)
    elif not tasks.finish(scope.session, lease, TaskState.FAILED):
        return
    elif lease.lane is Lane.OUTBOX:
        escalations.report_undelivered(scope, cause)
    else:
        escalations.report_failure(scope, Cause.MODEL_FAILED, lease.key, cause)
        settle(scope)
