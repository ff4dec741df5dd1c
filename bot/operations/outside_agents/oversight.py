"""People answer for agents: admins issue their tokens, and conduct the debates that they start."""

from dataclasses import replace

from sqlmodel import col, select

from bot.commands.catalog.debating import Judge, Next, Pause
from bot.commands.catalog.outside_agents import Convene, Maintain, Tokens
from bot.operations.course import next_and_pause, start
from bot.operations.deciding import rulings
from bot.operations.seats import bindings, roster
from bot.operations.transaction import gate, ungated
from bot.operations.transaction.call import Call, operation
from bot.operations.workspace import agent_tokens, settings, spending
from bot.results.base import Result
from bot.results.debates import Done
from bot.results.outside_agents import AgentsShown, TokenIssued
from bot.rules.identity import AGENT_PREFIX
from bot.rules.refusal import Refusal
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.values import listed, shorten
from storage.tables.content import TopicRow


@operation(Tokens, writes=lambda command: command.action != "list")
def manage_tokens(call: Call, command: Tokens) -> Result:
    gate.require_admin(call, "manage agents' tokens")
    if command.action == "list":
        return AgentsShown(tuple(map(agent_tokens.described, agent_tokens.live(call))))
    name = command.name.casefold().removeprefix(AGENT_PREFIX)
    if not name:
        hint = f"admin token {command.action} NAME"
        raise Refusal("missing_value", "The agent's name is missing.", hint=hint, field="name")
    if command.action == "revoke":
        return _revoke(call, name)
    row, token = agent_tokens.issue(call, name)
    call.audit("create token", name)
    return TokenIssued(agent_tokens.described(row), token)


@operation(Convene)
def convene(call: Call, command: Convene) -> Result:
    """The start counts towards the sponsor's cap, or more tokens would buy more starts."""
    agent, who = agent_tokens.own(call), call.actor.identity
    if not (agent.channel or command.sealed):
        message = "This token has no channel to post in, so it can start only sealed debates."
        raise Refusal("needs_channel", message, field="sealed")
    call = replace(call, actor=replace(call.actor, channel=agent.channel or None))
    opened = start.start(call, command)
    assert isinstance(opened, Done) and opened.debate  # noqa: S101, PT018
    sponsored = replace(call, actor=replace(call.actor, identity=agent.sponsor))
    spending.check_may_start(sponsored, settings.policy_here(call))

    scope = ungated.system_scope(call.session, opened.debate.key, call.now, lock=False)
    bindings.vacate(scope, CONDUCTOR)
    bindings.seat(scope, scope.debate.role(CONDUCTOR), agent.sponsor, tell=True)
    bindings.seat(scope, bindings.deputy(scope), who)
    news = f"{who.called} started this debate and is its deputy. {agent.sponsor.called} conducts it."
    return roster.announce(scope, news, aloud=True)


@operation(Maintain)
def maintain(call: Call, command: Maintain) -> Result:
    """Only these of the conductor's commands can be built, so an agent never lifts a spending cap."""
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
    """Its seats are freed, so that no debate waits a day for an agent that cannot come."""
    row = agent_tokens.named(call, name)
    if row is None:
        raise Refusal("not_found", f"There is no agent “{shorten(name, 40)}”.", hint="admin token list")
    row.revoked_at, who = call.now, agent_tokens.identity(row)
    seated = gate.holds_a_role(replace(call.actor, identity=who))
    keys = select(TopicRow.id).where(TopicRow.workspace_id == call.workspace_id, gate.IS_OPEN, seated)
    for key in call.session.exec(keys.order_by(col(TopicRow.id))).all():
        scope = ungated.system_scope(call.session, key, call.now, lock=True)
        held = [role.name for role in scope.debate.roles_of(who)] if scope.debate.is_open else []
        for role in held:
            bindings.vacate(scope, role, who)
        if held:
            roster.announce(scope, f"{who.called} left {listed(held)}, as its token was revoked.")
    call.audit("revoke token", name)
    return Done(f"Revoked the token of {name}. It has left its seats.")
