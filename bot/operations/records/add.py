"""`record add`: logging a decision that was made without a debate."""

from bot.commands.catalog.records import AddRecord
from bot.operations.records import decision_log
from bot.operations.transaction.call import Call, operation
from bot.operations.workspace.due_dates import asker_zone
from bot.results.answers import RecordAdded
from bot.rules.records.logged import logged_record
from bot.rules.records.record import Record
from bot.rules.refusal import Refusal


@operation(AddRecord)
def add_record(call: Call, command: AddRecord) -> RecordAdded:
    return log_decision(call, command, None)


def log_decision(call: Call, command: AddRecord, link: str | None) -> RecordAdded:
    """`link` leads to the thread in which it was made."""
    actor, channel = call.actor, check_may_add(call, everyone=command.everyone)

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
            zone=asker_zone(call),
        ).model_copy(update={"link": link})

    row = decision_log.keep(call.session, call.workspace_id, make, channel=channel)
    public = command.everyone or actor.public is None or channel in actor.public
    return RecordAdded(Record.model_validate(row.body), public)


def check_may_add(call: Call, *, everyone: bool = False) -> str:
    """Return the channel that decides who may read the record, or "" if it is the whole workspace's."""
    actor = call.actor
    if actor.channel is not None and not everyone:
        return actor.channel
    in_its_channel = "Record it in the channel whose decision it is"
    if actor.confined:
        message = f"Guests and shared channels cannot write to the whole workspace's log. {in_its_channel}."
        raise Refusal("needs_channel", message)
    if not everyone:
        message = f"Nobody else can read this DM. {in_its_channel}, or here for the whole workspace."
        raise Refusal("needs_channel", message, hint="record add DECISION --everyone", field="everyone")
    return ""
