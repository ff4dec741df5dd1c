"""The roster: joining, leaving, adding roles, binding and rotating."""

from collections.abc import Iterable

from bot.commands.catalog.buttons import ChangeParticipants
from bot.commands.catalog.seats import AddRole, BindRole, JoinRole, LeaveRole, ListRoles, RotateRole
from bot.commands.words import split_pair
from bot.operations.seats import bindings
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import apply, done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope, holder
from bot.results.base import Result
from bot.results.debates import Retired, Roster
from bot.rules.arguing.options import check_slug
from bot.rules.course.events import Happened
from bot.rules.identity import Identity, person_named
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import CONDUCTOR, OBSERVER, Role
from bot.rules.topic.transcript import Notice
from bot.rules.values import listed
from storage.vocabulary import Phase, RoleKind

MAX_ROLES = 20


@operation(JoinRole)
def join(call: Call, command: JoinRole) -> Result:
    scope = gate.change_topic(call, command)
    permissions.participant(call, scope)
    role, who = scope.debate.role(command.role), call.actor.identity
    if role.kind is RoleKind.APPROVER:
        hint = f"role bind {scope.debate.id} {role.name} WHO"
        raise Refusal("not_bound", "Only the conductor or an admin can name an approver.", hint=hint)
    if role.option and role.holder and not who.same(role.holder):
        message = f"{role.holder.called} argues for {role.option}. You can back it too, and say why."
        hint = f"post {scope.debate.id} --for {scope.debate.handle(role.name)} TEXT"
        raise Refusal("seat_taken", message, hint=hint)
    bindings.seat(scope, role, who)
    return announce(scope, f"{who.called} took {role.called}.")


@operation(LeaveRole)
def leave(call: Call, command: LeaveRole) -> Result:
    scope = gate.change_topic(call, command)
    debate, actor = scope.debate, call.actor.identity
    who = _seated(debate, command.who) if command.who else actor
    if not actor.same(who):
        permissions.manage(call, scope, Power.FREE_SEAT)
    held = debate.roles_of(who) if who else ()
    held = tuple(role for role in held if not command.role or role is debate.role(command.role))
    if not (who and held):
        raise Refusal(
            "not_bound", f"That seat in {debate.id} is not theirs to leave.", hint=f"role list {debate.id}"
        )
    leaving = [role.name for role in held if role.name != CONDUCTOR]
    if not leaving:
        hint = f"role rotate {debate.id} conductor @somebody --cursor copy"
        raise Refusal(
            "needs_conductor", "A debate always has a conductor. Hand the role on, or end it.", hint=hint
        )
    _keep_approvers(debate, held)
    names = [bindings.vacate(scope, name, who)[0].holder_name for name in leaving]
    by = "" if actor.same(who) else f", by {actor.called}'s decision"
    seats = listed([debate.role(name).called for name in leaving])
    return announce(scope, f"{names[0] or who.called} left {seats}{by}.")


@operation(AddRole)
def add(call: Call, command: AddRole) -> Result:
    scope = gate.change_topic(call, command)
    permissions.manage(call, scope, Power.ADD_ROLE)
    name = check_slug(command.role)
    if name == bindings.DEPUTY:
        message = "A deputy is an agent that steers for the conductor, and needs no declaring."
        raise Refusal(
            "bad_name", message, hint=f"role bind {scope.debate.id} deputy agent:NAME", field="role"
        )
    if scope.debate.find_role(name):
        raise Refusal("bad_name", f"{scope.debate.id} already has a role called {name}.", field="role")
    if len(scope.roles) >= MAX_ROLES:
        raise Refusal("too_many_roles", f"A debate has at most {MAX_ROLES} roles.")
    bindings.declare(scope, name, RoleKind(name) if name in bindings.ASKED_TO_VOTE else RoleKind.ADDED)
    return announce(scope, f"{call.actor.identity.called} added the role {name}.")


@operation(BindRole)
def bind(call: Call, command: BindRole) -> Result:
    scope = gate.change_topic(call, command)
    permissions.manage(call, scope, Power.SEAT_SOMEBODY)
    name = command.role.casefold()
    if name == bindings.DEPUTY or name in bindings.ASKED_TO_VOTE:
        role = bindings.on_demand(scope, RoleKind(name))
    else:
        role = scope.debate.role(command.role)
    who = bindings.seat_named(call, scope, role, command.who)
    return announce(scope, f"{call.actor.identity.called} gave {role.called} to {who.called}.")


@operation(RotateRole)
def rotate(call: Call, command: RotateRole) -> Result:
    scope = gate.change_topic(call, command)
    permissions.manage(call, scope, Power.ROTATE_SEAT)
    role = scope.debate.role(command.role)
    if call.actor.identity.is_agent and role.holder and role.holder.is_person:
        raise Refusal("people_decide", f"An agent cannot unseat {role.holder.called}. The conductor can.")
    if len(role.bindings) > 1 or role.name == OBSERVER:
        raise Refusal("bad_value", f"{role.name} can have several holders. Use role bind and role leave.")
    _keep_approvers(scope.debate, [role])
    bindings.vacate(scope, role.name)
    predecessors = [binding.inbox_cursor for binding in scope.bindings if binding.role == role.name]
    cursor = {"head": None, "copy": predecessors[-1] if predecessors else 0, "replay": 0}[command.cursor]
    who = bindings.seat_named(call, scope, role, command.who, cursor=cursor)
    before = f" from {role.holder.called}" if role.holder else ""
    return announce(scope, f"{call.actor.identity.called} handed {role.called}{before} to {who.called}.")


@operation(ChangeParticipants)
def change_participants(call: Call, command: ChangeParticipants) -> Result:
    scope = gate.change_topic(call, command)
    check_may_change_participants(call, scope)
    wanted = {scope.debate.role(name).name: who for name, who in map(split_pair, command.seat)}
    if CONDUCTOR in wanted:
        raise Refusal("bad_value", "The conductor's role is handed on with role rotate.")
    _keep_approvers(scope.debate, map(scope.debate.role, wanted))
    for name in wanted:  # All leave first, so that two people can swap sides.
        bindings.vacate(scope, name)
    said = []
    for name, typed in wanted.items():
        free = typed.casefold() in bindings.FREE_WORDS
        scope.set_plan(free_seats=tuple({*scope.plan.free_seats} - {name} | ({name} if free else set())))
        who = None if free else bindings.seat_named(call, scope, scope.debate.role(name), typed)
        said.append(f"{scope.debate.role(name).called} to {who.called if who else 'nobody'}")
    if not said:
        raise Refusal("missing_value", "Choose somebody for at least one seat.")
    return announce(scope, f"{call.actor.identity.called} gave {listed(said)}.")


@operation(ListRoles, writes=False)
def list_roles(call: Call, command: ListRoles) -> Result:
    scope = gate.read_topic(call, command)
    retired = (Retired(row.role, holder(row), row.retired_at) for row in scope.bindings if row.retired_at)
    return Roster(scope.debate, tuple(retired))


def check_may_change_participants(call: Call, scope: Scope) -> None:
    permissions.manage(call, scope, Power.CHANGE_PARTICIPANTS)


def announce(scope: Scope, news: str, *, aloud: bool = False) -> Result:
    """Report a change of seats. During setup it is not posted, since the status card shows the seats."""
    scope.append(Notice(text=news), quiet=scope.course.phase is Phase.SETUP and not aloud)
    apply(scope, Happened.SEATS_CHANGED)
    return done(scope, f"{scope.debate.id}: {news}")


def _keep_approvers(debate: Debate, leaving: Iterable[Role]) -> None:
    """Refuse to unseat an approver after setup. The record would not show that they were bypassed."""
    if debate.phase is not Phase.SETUP and any(role.kind is RoleKind.APPROVER for role in leaving):
        message = "An approver stays to the end. They can object, and the conductor can decide without them."
        raise Refusal("approver_stays", message, hint=f"decide {debate.id} DECISION --override REASON")


def _seated(debate: Debate, typed: str) -> Identity | None:
    agents = (who for who in debate.holders() if who.is_agent and typed.casefold() in (who.name, who.called))
    return person_named(typed, debate.workspace.platform) or next(agents, None)
