"""Reading `--by` in the asker's time zone."""

from bot.operations.transaction.call import Call
from bot.operations.workspace.settings import policy_here
from bot.rules.text.zones import zone_named
from bot.rules.topic.due_dates import Due, read_due


def read_by(call: Call, typed: str) -> Due:
    """The zone is the one that the platform gives for the actor, or else the `time_zone` setting."""
    zone = call.actor.zone or zone_named(policy_here(call).time_zone)
    return read_due(typed, call.now, zone, has_picker=call.actor.workspace.traits.has_time_picker)
