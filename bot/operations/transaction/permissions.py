"""What somebody may do in a topic that they can read. Who can read it is decided in `gate.py`."""

from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import FROZEN_PHASES
from bot.rules.topic.powers import DEPUTY_POWERS, Power
from bot.rules.topic.roles import CONDUCTOR, Role
from bot.rules.topic.transcript import Override
from storage.vocabulary import RoleKind


def participant(call: Call, scope: Scope) -> str:
    """The role in which the actor takes part: a seat if they have one, else as the channel's observer."""
    if not (scope.debate.roles_of(call.actor.identity) or call.actor.is_in(scope.row.channel)):
        message = f"{scope.debate.id} belongs to another channel. Join that channel to take part."
        raise Refusal("not_in_channel", message)
    return scope.debate.speaking_role(call.actor.identity)


def act_as(
    call: Call, scope: Scope, role: Role, power: Power, override: str | None = None, *, about: str = ""
) -> str:
    """Require the actor to hold `role`, and return its name. Whoever stands in for it is audited.

    A deputy stands in for the conductor in some things. The conductor or an admin stands in for any role
    by giving a reason, `override`, which is None if the command takes none.
    """
    debate, who, action = scope.debate, call.actor.identity, f"{power.value} {about}".strip()
    if role in debate.roles_of(who):
        return role.name
    admin_conducts = call.actor.admin and role.name == CONDUCTOR
    if call.opening_form:
        if admin_conducts and (override is not None or debate.handed_over):  # The form asks for the reason.
            return role.name
        raise Refusal("not_bound", f"That is for {debate.id}'s {role.name}.")
    deputises = any(held.kind is RoleKind.DEPUTY for held in debate.roles_of(who))
    if deputises and role.name == CONDUCTOR and power in DEPUTY_POWERS:
        if debate.phase in FROZEN_PHASES:
            message = (
                f"From the ruling on, {debate.id} is in people's hands: {debate.conductor.called} decides."
            )
            raise Refusal("people_decide", message)
        call.audit(f"as deputy: {action}", debate.id)
        return role.name
    if admin_conducts and debate.handed_over:
        override = override or "An unanswered escalation was handed to the admins."
    may_override = override is not None and (call.actor.admin or who.same(debate.conductor))
    if not (may_override and override):
        seat = f"{role.name} ({role.holder.called})" if role.holder else role.name
        advice = " You may act in their place with --override REASON, which is shown." if may_override else ""
        raise Refusal("not_bound", f"Only {debate.id}'s {seat} can {action}.{advice}")
    scope.append(Override(action=action, as_role=role.name, text=override), author=who)
    call.audit(f"override: {action}", debate.id)
    return role.name


def conduct(call: Call, scope: Scope, power: Power, override: str | None = None) -> str:
    """`act_as` the conductor."""
    return act_as(call, scope, scope.debate.role(CONDUCTOR), power, override)


def manage(call: Call, scope: Scope, power: Power) -> None:
    """Require the conductor or an admin. An admin needs no reason, but is audited."""
    if not call.actor.admin:
        conduct(call, scope, power)
    elif not (call.opening_form or call.actor.identity.same(scope.debate.conductor)):
        call.audit(power.value, scope.debate.id)


def require_admin(call: Call, action: str) -> None:
    """Refuse anybody but an admin. `action` only words the refusal."""
    if not call.actor.admin:
        raise Refusal("not_admin", f"Only this workspace's admins can {action}.")
