"""`admin compact`, `admin priority` and `admin archive`."""

from bot.commands.catalog.admin import Archive, Compact, SetPriority
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import apply, done
from bot.operations.transaction.call import Call, operation
from bot.results.base import Result
from bot.rules.course.events import Happened
from bot.rules.topic.debate import Debate
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import CONDUCTOR, OBSERVER
from bot.rules.topic.transcript import Snapshot


@operation(Compact)
def compact(call: Call, command: Compact) -> Result:
    scope = gate.change_topic(call, command)
    permissions.manage(call, scope, Power.COMPACT)
    who = call.actor.identity
    role = CONDUCTOR if who.same(scope.debate.conductor) else OBSERVER
    entry = scope.append(Snapshot(text=command.text or _summary(scope.debate)), role, who)
    return done(scope, f"Added a snapshot to {scope.debate.id}. Nothing was deleted.", entry)


@operation(SetPriority)
def set_priority(call: Call, command: SetPriority) -> Result:
    scope = gate.change_topic(call, command)
    permissions.manage(call, scope, Power.SET_PRIORITY)
    scope.row.lane = None if command.lane == "none" else int(command.lane[1])
    return done(scope, f"{scope.debate.id}'s priority is {command.lane}.")


@operation(Archive)
def archive(call: Call, command: Archive) -> Result:
    scope = gate.lock_topic(call, command)
    permissions.manage(call, scope, Power.ARCHIVE)
    apply(scope, Happened.ARCHIVE)
    return done(scope, f"Archived {scope.debate.id}. It can still be read and found.")


def _summary(debate: Debate) -> str:
    lines = [f"{debate.question} (after round {debate.last_round} of {debate.course.rounds})"]
    for side in debate.sides:
        lines.append(f"{side.name}: {side.option}")
        own = (claim.move for claim in debate.claims.values() if claim.role == side.name)
        lines += [f"  {move.id} ({debate.status(move.id)}) {move.text}" for move in own]
        lines += [f"  Owes {point.id}: {point.text}" for point in debate.points_owed(side.name)]
    lines += [f"Open {question.id}, to {question.to}: {question.text}" for question in debate.open_questions]
    return "\n".join(lines)
