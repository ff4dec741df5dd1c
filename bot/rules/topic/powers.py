"""What a role may do in a topic, and which of the conductor's powers a deputy shares."""

from enum import Enum, unique


@unique
class Power(Enum):
    """Each value completes “Only the conductor can …”, and is also the text in the audit trail."""

    ADD_ROLE = "add a role"
    SEAT_SOMEBODY = "seat somebody"
    ROTATE_SEAT = "hand a seat on"
    FREE_SEAT = "free somebody else's seat"
    CHANGE_PARTICIPANTS = "change the participants"
    EDIT_OPTIONS = "edit the options"
    CONTINUE = "move it on"
    HOLD = "hold it"
    JUMP_TO_RULING = "jump to the ruling"
    CLOSE_ESCALATION = "close an escalation"
    SET_PRIORITY = "set the priority"
    COMPACT = "compact the transcript"
    DECIDE = "decide"
    END = "end it"
    ABANDON = "abandon it"
    ARCHIVE = "archive it"
    ARGUE = "argue for that side"
    POST = "post as that role"
    ANSWER = "answer"
    DECIDE_CHALLENGE = "decide a challenge"
    REVIEW = "review a round"
    PROPOSE = "make a proposal"
    RULE = "rule"


DEPUTY_POWERS = frozenset(
    {
        Power.ADD_ROLE,
        Power.SEAT_SOMEBODY,
        Power.ROTATE_SEAT,
        Power.CONTINUE,
        Power.HOLD,
        Power.JUMP_TO_RULING,
        Power.COMPACT,
        Power.END,
        Power.ARCHIVE,
    }
)
"""A deputy is an agent, and people decide, so `DECIDE` must never be among these."""
