"""Agents' duties, and the claims that keep two workers of one agent from doing the same."""

from dataclasses import replace
from typing import Any

from bot.commands.catalog.admin import Wake
from bot.commands.catalog.outside_agents import (
    ClaimTrigger,
    DeclineTrigger,
    ListDuties,
    ReclaimTrigger,
    ShowDuties,
    TidyClaims,
    TryWake,
)
from bot.operations.course import escalations, status
from bot.operations.tasks import workers
from bot.operations.transaction import gate, inboxes
from bot.operations.transaction.advance import apply, done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.results.outside_agents import Claim, Claimed, DutiesListed, DutiesShown, Task, Tidied
from bot.rules.arguing.turns import duties
from bot.rules.course.agenda import agenda
from bot.rules.course.events import Excuse
from bot.rules.course.work_queue import Band, work_queue
from bot.rules.outside_agents import LEASE, OWED, Duty, Trigger, judges_blind, triggers
from bot.rules.refusal import Refusal
from bot.rules.topic.roles import JUDGE
from bot.rules.values import counted, listed, shorten
from storage.tables.agents import ClaimRow
from storage.vocabulary import Cause


@operation(ShowDuties, writes=False)
def show_duties(call: Call, command: ShowDuties) -> Result:
    scope = gate.seat_in(call, command, lock=False)
    full = command.full and not judges_blind(scope.debate, call.actor.identity)
    return replace(_duties(call, scope), full=full)


@operation(ListDuties, writes=False)
def list_duties(call: Call, _: ListDuties) -> Result:
    return DutiesListed(call.actor.identity, tuple((_duties(call, s), band) for s, band in _queue(call)))


@operation(ClaimTrigger)
def claim(call: Call, command: ClaimTrigger) -> Result:
    found = look(call, command)
    if found.topic is None or found.task is None:
        return found
    in_topic = command.model_copy(update={"topic": found.topic.debate.id})
    scope = gate.seat_in(call, in_topic, lock=True)
    call.session.expire_all()  # Whoever held the lock may have claimed it.
    task = look(call, in_topic).task
    if task is None:
        return Claimed(found.topic if command.topic else None, None)
    return _lease(call, scope, task.trigger, command.worker, renew=False)


def look(call: Call, command: ClaimTrigger) -> Claimed:
    """What `claim` would take: the worker's own trigger first, and then any that nobody holds."""
    scopes = [gate.seat_in(call, command, lock=False)] if command.topic else [s for s, _ in _queue(call)]
    topics = [_duties(call, scope) for scope in scopes]
    own, free = [], []
    for shown in topics:
        for task in shown.tasks:
            if task.claim is None or (not task.claim.declined and task.claim.leased_until <= call.now):
                free.append(Claimed(shown, task))
            elif task.claim.worker == command.worker and not task.claim.declined:
                own.append(Claimed(shown, task))
    return next(iter(own + free), Claimed(topics[0] if command.topic else None, None))


@operation(ReclaimTrigger)
def reclaim(call: Call, command: ReclaimTrigger) -> Result:
    scope = gate.seat_in(call, command, lock=True)
    return _lease(call, scope, _due(call, scope, command.trigger), command.worker, renew=True)


@operation(DeclineTrigger)
def decline(call: Call, command: DeclineTrigger) -> Result:
    """Finish a trigger with no action. A review is skipped; for owed work the conductor is asked."""
    scope = gate.admit_change(gate.seat_in(call, command, lock=True), command)
    debate, who, trigger = scope.debate, call.actor.identity, _due(call, scope, command.trigger)
    known = _rows(call, scope).get(trigger.id)
    if known and known.declined:
        return done(scope, f"{trigger.id} was finished already.")
    _take(call, scope, trigger, command.worker).declined = True
    call.audit("no action", debate.id)
    if trigger.duty is Duty.REVIEW:
        apply(scope, Excuse(JUDGE))
    if trigger.duty not in OWED:
        return done(scope, f"Finished {trigger.id} with no action.")
    # Giving up a turn or a verdict misses its deadline early, and calls for the same choices.
    works = agenda(debate).values()
    deadlines = (w.key for w in works if (w.about, w.role) == (Cause.MISSED_DEADLINE, trigger.role))
    escalations.raise_escalation(
        scope,
        Cause.MISSED_DEADLINE if trigger.due else Cause.RAISED,
        work=next(deadlines, None) if trigger.due else None,
        role=trigger.role,
        detail=f"{who.called} gives no {trigger.duty} for {trigger.about or trigger.role}: {command.reason}",
    )
    return done(scope, f"Finished {trigger.id} with no action. The conductor is asked what to do.")


@operation(TidyClaims)
def tidy(call: Call, command: TidyClaims) -> Result:
    """Delete the agent's stale claims, or its finished ones: those whose trigger is no longer due."""
    count = 0
    for scope in gate.claimed_by(call):
        due = {trigger.id for trigger in _triggers(call, scope)}
        for row in _rows(call, scope).values():
            stale = row.trigger in due and not row.declined and row.leased_until <= call.now
            if stale if command.action == "reclaim" else row.trigger not in due:
                call.session.delete(row)
                count += 1
    if count:
        call.audit(command.action, counted(count, "claim"))
    return Tidied(command.action, count)


@operation(TryWake)
def try_wake(call: Call, command: TryWake) -> Result:
    """`admin wake` for an agent. It shows only the roster and the status, which the agent may read anyway."""
    as_admin = replace(call, actor=replace(call.actor, admin=True))
    return workers.wake(as_admin, Wake(topic=command.topic, role=command.role))


def _queue(call: Call) -> list[tuple[Scope, Band]]:
    scopes = {scope.row.id: scope for scope in gate.seats_of(call, most=status.MAX_LISTED)}
    queued = work_queue((scope.debate for scope in scopes.values()), call.now)
    return [(scopes[each.debate.key], each.band) for each in queued]


def _duties(call: Call, scope: Scope) -> DutiesShown:
    who, rows, due = call.actor.identity, _rows(call, scope), _triggers(call, scope)
    tasks = tuple(Task(t, _claim(rows[t.id]) if t.id in rows else None) for t in due)
    turn = next((duties(scope.debate, t.role) for t in due if t.duty is Duty.TURN), None)
    return DutiesShown(scope.debate, who, tasks, turn, inboxes.position(scope, inboxes.watermark(scope, who)))


def _triggers(call: Call, scope: Scope) -> tuple[Trigger, ...]:
    return triggers(scope.debate, call.actor.identity, inboxes.unread(scope, call.actor.identity))


def _due(call: Call, scope: Scope, key: str) -> Trigger:
    due = {trigger.id: trigger for trigger in _triggers(call, scope)}
    if key not in due:
        message = f"“{shorten(key, 40)}” is not due in {scope.debate.id}. Due: {listed(list(due)) or 'none'}."
        raise Refusal("unknown_trigger", message, field="trigger")
    return due[key]


def _rows(call: Call, scope: Scope) -> dict[str, ClaimRow]:
    return {row.trigger: row for row in scope.rows(ClaimRow, ClaimRow.agent == call.actor.identity.key)}


def _lease(call: Call, scope: Scope, trigger: Trigger, worker: str, *, renew: bool) -> Claimed:
    row = _take(call, scope, trigger, worker)
    if renew:
        row.leased_until, row.declined = call.now + LEASE, False
    return Claimed(_duties(call, scope), Task(trigger, _claim(row)))


def _take(call: Call, scope: Scope, trigger: Trigger, worker: str) -> ClaimRow:
    row = _rows(call, scope).get(trigger.id)
    if row and row.leased_until > call.now:
        if row.worker != worker:
            message = f"The worker “{row.worker}” has {trigger.id} until {row.leased_until:%H:%M} UTC."
            raise Refusal("claim_held", message)
        return row
    if row:
        call.audit("reclaim", scope.debate.id)
    lease: dict[str, Any] = {"worker": worker, "claimed_at": call.now, "leased_until": call.now + LEASE}
    row = row or ClaimRow(topic_id=scope.row.id, agent=call.actor.identity.key, trigger=trigger.id, **lease)
    row.sqlmodel_update(lease | {"attempt": row.attempt + 1})
    call.session.add(row)
    call.session.flush()
    return row


def _claim(row: ClaimRow) -> Claim:
    key = f"claim-{row.id}.{row.attempt}"
    return Claim(key, row.worker, row.attempt, row.claimed_at, row.leased_until, row.declined)
