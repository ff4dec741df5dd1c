"""`record add`: logging a decision that was made without a debate."""

from bot.commands.catalog.records import AddRecord
from bot.operations.records import decision_log
from bot.operations.transaction.call import Call, operation
from bot.results.answers import RecordAdded
from bot.rules.records.logged import logged_record
from bot.rules.records.record import Record
from bot.rules.refusal import Refusal


@operation(AddRecord)
def add_record(call: Call, command: AddRecord) -> RecordAdded:
    return log_decision(call, command, None)


def log_decision(call: Call, command: AddRecord, link: str | None) -> RecordAdded:
    """`link` leads to the thread in which it was made."""
    actor, channel = call.actor, check_may_add(call)

    def make(key: str) -> Record:
        return logged_record(
            key,
            command.decision,
            question=command.question,
            reason=command.reason,
            rejected=command.option,
            day=command.date,
            by=actor.identity,
            now=call.now,
        ).model_copy(update={"link": link})

    row = decision_log.keep(call.session, call.workspace_id, make, channel=channel)
    public = actor.public is None or channel in actor.public
    return RecordAdded(Record.model_validate(row.body), public)


def check_may_add(call: Call) -> str:
    """Return the channel that the record will belong to, which decides who may read it."""
    if call.actor.channel is None:
        message = "Record it in the channel whose decision it is. Whoever can read that channel can find it."
        raise Refusal("needs_channel", message)
    return call.actor.channel
