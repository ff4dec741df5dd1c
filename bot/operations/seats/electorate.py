"""Who is asked to vote and to approve, and how the vote is taken."""

from collections.abc import Iterable

from bot.commands.catalog.buttons import SetVoting
from bot.commands.catalog.debating import Start
from bot.operations.seats import bindings
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.rules.course.events import not_now
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import Mode
from bot.rules.topic.powers import Power
from bot.rules.topic.tally import Voting
from bot.rules.values import shorten
from storage.vocabulary import Phase, RoleKind


def arrange(call: Call, scope: Scope, command: Start | SetVoting) -> None:
    """Set the kind of ballot and its secrecy, and name the voters and approvers."""
    mode = scope.plan.mode
    if command.ballot is not Voting.SINGLE and mode is not Mode.VOTE:
        message = f"Only a vote with no debate takes {command.ballot} ballots. Add --mode vote."
        raise Refusal("bad_value", message, field="ballot")
    if mode is Mode.DISCUSSION and (command.secret or command.voter or command.approver):
        raise Refusal("bad_value", "A discussion decides nothing, so it has no vote.", field="mode")
    scope.set_plan(ballot=command.ballot, secret=command.secret)
    _name(call, scope, RoleKind.VOTER, command.voter)
    _name(call, scope, RoleKind.APPROVER, command.approver)


@operation(SetVoting)
def set_voting(call: Call, command: SetVoting) -> Result:
    scope = gate.change_topic(call, command)
    check_may_set_voting(call, scope)
    arrange(call, scope, command)
    return done(scope, f"Changed how {scope.debate.id} is voted on.")


def check_may_set_voting(call: Call, scope: Scope) -> None:
    permissions.manage(call, scope, Power.CHANGE_PARTICIPANTS)
    if scope.course.phase is not Phase.SETUP:
        raise not_now(scope.debate, "How the vote is taken is fixed at the start")


def _name(call: Call, scope: Scope, kind: RoleKind, typed: Iterable[str]) -> None:
    """Make these people the holders of the voters' or the approvers' role."""
    wanted = {}
    for each in typed:
        try:
            who = bindings.named_person(call, scope, each, joining=True)
        except Refusal as refusal:
            refusal.field = kind
            raise
        if who is None:
            message = f"“{shorten(each, 40)}” is not a person. Write --{kind} @somebody, once for each."
            raise Refusal("unknown_person", message, field=kind)
        wanted[who.key] = who
    for who in scope.debate.holders(kind):
        if wanted.pop(who.key, None) is None:
            bindings.vacate(scope, kind, who)
    for who in wanted.values():
        bindings.seat(scope, bindings.on_demand(scope, kind), who)
