"""Reading `--by` in the asker's time zone."""

from datetime import tzinfo

from bot.operations.transaction.call import Call
from bot.operations.workspace.settings import policy_here
from bot.rules.text.zones import zone_named
from bot.rules.topic.due_dates import Due, read_due


def asker_zone(call: Call) -> tzinfo | None:
    """The zone that the platform gives for the actor, or else the `time_zone` setting."""
    return call.actor.zone or zone_named(policy_here(call).time_zone)


def read_by(call: Call, typed: str) -> Due:
    return read_due(typed, call.now, asker_zone(call), has_picker=call.actor.workspace.traits.has_time_picker)
