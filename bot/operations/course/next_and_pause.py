"""The conductor's `next` and `pause`."""

from dataclasses import replace
from datetime import timedelta

from bot.commands.catalog.debating import Next, Pause
from bot.operations.course import deadline, escalations
from bot.operations.seats import bindings
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import apply, done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.rules.course import spending
from bot.rules.course.agenda import agenda, phase_due
from bot.rules.course.events import AddRounds, Excuse, Extend, Happened, not_now
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import PAUSE_PHASES, VOTE_PHASES
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import CONDUCTOR, JUDGE
from bot.rules.topic.transcript import Notice, Redirect
from bot.rules.values import counted
from storage.vocabulary import Lane, Phase


@operation(Next)
def go_on(call: Call, command: Next) -> Result:
    scope = gate.lock_topic(call, command)
    undelivered = not scope.debate.is_open and scope.debate.escalations
    if undelivered:  # A finished topic admits no steering, but its last posts may need a retry.
        command = Next(retry=True, override=command.override)
    else:
        gate.admit_change(scope, command)
    check_may_steer(call, scope, command.override)
    at_rest = scope.course.phase in PAUSE_PHASES
    if command == Next(topic=command.topic) and spending.stopped_by_cap(scope.debate) and not at_rest:
        hint = f"next {scope.debate.id} --budget DOLLARS"
        raise Refusal("budget_spent", spending.debate_cap_reached(scope.debate), hint=hint)
    said = _steer(call, scope, command)
    if command.by:
        did = f"{'moved' if scope.plan.by else 'set'} the deadline."
        lead = f"{call.actor.identity.called} has {did}"
        said += [f"You have {did}", deadline.set_deadline(scope, deadline.read(call, command.by), lead)]
        return replace(done(scope, f"{scope.debate.id}: {' '.join(said)}".strip()), deadline=scope.plan.by)
    if escalations.retry(scope):
        said.append("Trying again.")
    elif command.retry:
        said.append("Nothing is left to retry.")
    elif not said or (at_rest and not (command.extend or command.budget)):
        said.append(_continue(scope))
    return done(scope, f"{scope.debate.id}: {' '.join(said)}")


@operation(Pause)
def pause(call: Call, command: Pause) -> Result:
    scope = gate.change_topic(call, command)
    permissions.conduct(call, scope, Power.HOLD, command.override)
    apply(scope, Happened.HOLD)
    when = "here" if scope.course.phase in {Phase.SETUP, *PAUSE_PHASES} else "after this round"
    return done(scope, f"{scope.debate.id} holds {when} until you continue it.")


def check_may_steer(call: Call, scope: Scope, override: str = "") -> str:
    return permissions.conduct(call, scope, Power.CONTINUE, override)


def check_may_set_deadline(call: Call, scope: Scope) -> str:
    role = check_may_steer(call, scope)
    deadline.check_is_early_enough(scope)
    return role


def _steer(call: Call, scope: Scope, command: Next) -> list[str]:
    who, said = call.actor.identity, []
    if command.note:
        scope.append(Redirect(text=command.note), CONDUCTOR, who)
        said.append("Redirected.")
    if command.without:
        said.append(_go_without(scope, command.without))
    if command.rounds:
        apply(scope, AddRounds(command.rounds))
        said.append(f"Added {counted(command.rounds, 'round')}.")
    if command.extend:
        apply(
            scope,
            Extend(max(call.now, phase_due(scope.debate) or call.now) + timedelta(hours=command.extend)),
        )
        said.append(f"Extended by {command.extend:g} h.")
    # The button sends `retry`, and grants only while the cap stops the debate, so a double click grants once.
    if command.budget and (not command.retry or spending.stopped_by_cap(scope.debate)):
        scope.set_plan(granted_dollars=scope.plan.granted_dollars + command.budget)
        call.audit(f"allow ${command.budget:g} more", scope.debate.id)
        said.append(f"Allowed ${command.budget:,.2f} more.")
    if len(said) > bool(command.note):
        scope.append(Notice(text=f"{who.called}: {' '.join(said)}"), quiet=not command.without)
    return said


def _go_without(scope: Scope, typed: str) -> str:
    debate = scope.debate
    role = debate.role(typed)
    if role.name == JUDGE and role.holder:
        bindings.vacate(scope, JUDGE)
        apply(scope, Happened.SEATS_CHANGED)
        return "Going on without a judge."
    if role not in debate.awaited_sides:
        raise not_now(debate, f"Nothing is awaited from {role.called}")
    apply(scope, Excuse(role.name))
    return f"Going on without the turn of {role.called}."


def _continue(scope: Scope) -> str:
    phase = scope.course.phase
    working = any(work.lane is Lane.JOB for work in agenda(scope.debate).values())
    if working and phase not in {Phase.SETUP, *PAUSE_PHASES, *VOTE_PHASES}:
        return "It is under way."
    apply(scope, Happened.CONTINUE)
    if phase in VOTE_PHASES:
        return "Closing the vote."
    return "Starting." if phase is Phase.SETUP else "Continuing."
