"""How people oversee agents: admins issue their tokens, and conduct the debates that they start."""

from dataclasses import replace

from bot.commands.catalog.debating import Judge, Next, Pause
from bot.commands.catalog.outside_agents import Convene, Maintain, Tokens
from bot.operations.course import next_and_pause, start
from bot.operations.deciding import rulings
from bot.operations.seats import bindings, roster
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import settle
from bot.operations.transaction.call import Call, operation
from bot.operations.workspace import agent_tokens, settings, spending
from bot.results.base import Result
from bot.results.debates import Done
from bot.results.outside_agents import AgentsShown, TokenIssued
from bot.rules.arguing.evidence import Reading
from bot.rules.identity import AGENT_PREFIX
from bot.rules.refusal import Refusal
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.values import listed, shorten
from storage.vocabulary import RoleKind


@operation(Tokens, writes=lambda command: command.action != "list")
def manage_tokens(call: Call, command: Tokens) -> Result:
    permissions.require_admin(call, "manage agents' tokens")
    if command.action == "list":
        return AgentsShown(tuple(map(agent_tokens.described, agent_tokens.live(call))))
    name = command.name.casefold().removeprefix(AGENT_PREFIX)
    if not name:
        hint = f"admin token {command.action} NAME"
        raise Refusal("missing_value", "The agent's name is missing.", hint=hint, field="name")
    if command.action == "revoke":
        return _revoke(call, name)
    row, token = agent_tokens.issue(call, name, records=command.records)
    call.audit("create token", name)
    return TokenIssued(agent_tokens.described(row), token)


@operation(Convene)
def convene(call: Call, command: Convene, reading: Reading) -> Result:
    """Start a debate for the token's sponsor. It counts towards their hourly cap on starts."""
    agent, who = agent_tokens.own(call), call.actor.identity
    if not (agent.channel or command.sealed):
        message = "This token has no channel to post in, so it can start only sealed debates."
        raise Refusal("needs_channel", message, field="sealed")
    call = replace(call, actor=replace(call.actor, channel=agent.channel or None))
    scope = start.set_up(call, command, reading)
    settle(scope)
    sponsored = replace(call, actor=replace(call.actor, identity=agent.sponsor))
    spending.check_may_start(sponsored, settings.policy_here(call))

    bindings.vacate(scope, CONDUCTOR)
    bindings.seat(scope, scope.debate.role(CONDUCTOR), agent.sponsor, tell=True)
    bindings.seat(scope, bindings.on_demand(scope, RoleKind.DEPUTY), who)
    news = f"{who.called} started this debate and is its deputy. {agent.sponsor.called} conducts it."
    return roster.announce(scope, news, aloud=True)


@operation(Maintain)
def maintain(call: Call, command: Maintain) -> Result:
    """Steer as deputy. The commands are built here, so that an agent cannot add flags such as --budget."""
    topic = command.topic
    match command.action:
        case "hold":
            return next_and_pause.pause(call, Pause(topic=topic))
        case "jump_to_ruling":
            return rulings.judge(call, Judge(topic=topic))
        case "add_round":
            return next_and_pause.go_on(call, Next(topic=topic, note=command.note, rounds=1))
        case "continue":
            return next_and_pause.go_on(call, Next(topic=topic, note=command.note))


def _revoke(call: Call, name: str) -> Result:
    """Revoke a token and free its seats, so that no debate waits a day for an agent that cannot come."""
    row = agent_tokens.named(call, name)
    if row is None:
        raise Refusal("not_found", f"There is no agent “{shorten(name, 40)}”.", hint="admin token list")
    row.revoked_at, who = call.now, agent_tokens.identity(row)
    for scope in gate.seats_of(replace(call, actor=replace(call.actor, identity=who)), lock=True):
        held = [role.name for role in scope.debate.roles_of(who)]
        for role in held:
            bindings.vacate(scope, role, who)
        if held:
            roster.announce(scope, f"{who.called} left {listed(held)}, as its token was revoked.")
    call.audit("revoke token", name)
    return Done(f"Revoked the token of {name}. It has left its seats.")
