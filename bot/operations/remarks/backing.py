"""Backing an option with a click, and storing the positions that a model has read."""

from bot.commands.catalog.remarks import Back, option_key
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import settle
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.results.debates import Done
from bot.rules.judging.round_reviews import read_positions
from bot.rules.refusal import Refusal
from bot.rules.topic.drafts import ReviewDraft
from bot.rules.topic.remarks import positions, remarks
from bot.rules.topic.transcript import Post


@operation(Back)
def back(call: Call, command: Back) -> Result:
    """Note the option that somebody backs. The status card shows it, so the thread gets no post."""
    scope = gate.change_topic(call, command)
    debate, who = scope.debate, call.actor.identity
    role = permissions.participant(call, scope)
    options = {"": ""} | {option_key(side.option): side.option for side in debate.sides}
    if command.option not in options:
        raise Refusal("stale", "The options have changed, so nothing was done.", hint=f"status {debate.id}")
    option = options[command.option]
    now = next((p.option if not p.read else None for p in positions(debate) if who.same(p.who)), "")
    if option != now:
        scope.append(Post(text="", backs=option), role, who, quiet=True)
        settle(scope)
    news = f"You back {option} in {debate.id}. It is not a vote." if option else "You back no option now."
    return Done(news, scope.debate, backed=option)


def store_readings(scope: Scope, draft: ReviewDraft) -> None:
    """Note each position on the remark that it was read from, so that an edit or erasure takes it away."""
    read = {position.remark: position for position in read_positions(draft, scope.debate)}
    # An earlier conversation was read whole, by a model that saw who changed their mind.
    for said in [said for said in remarks(scope.debate) if said.id in read and not said.earlier]:
        changes = {"read_as": read[said.id].option, "read_from": read[said.id].words}
        scope.amend(said.entry, said.entry.body.model_copy(update=changes))
