"""What the conductor decides, and when that needs a reason."""

from bot.rules.debate import Debate
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.values import Value
from bot.rules.votes import ACCEPT, REJECT, leader
from storage.vocabulary import RecordStatus


class Decision(Value):
    """`option` is the chosen side's role, if any. `by` is None where the vote decided by itself."""

    text: str
    option: str | None
    status: RecordStatus
    reason: str = ""
    by: Identity | None = None


def favoured(debate: Debate) -> str | None:
    """The side that "accept" means: the judge's winner, or else the vote's."""
    if debate.ruling and debate.ruling.winner:
        return debate.ruling.winner
    return leader(debate.tally) if debate.tally else None


def make_decision(debate: Debate, typed: str, reason: str, by: Identity | None) -> Decision:
    winner = debate.ruling.winner if debate.ruling else None
    side = next((side for side in debate.sides if side is debate.find_role(typed) and side.option), None)
    if typed.casefold() == ACCEPT:
        if not (chosen := favoured(debate)):
            message = (
                f"{debate.id} has no ruling or vote to accept. Name an option, or decide in your own words."
            )
            raise Refusal("nothing_to_accept", message, hint=f"decide {debate.id} OPTION", field="decision")
        side = debate.role(chosen)
    elif side is None and typed.casefold() == REJECT:
        message = "To reject the ruling, say what is decided instead: an option, or your own words."
        raise Refusal("bad_value", message, hint=f"decide {debate.id} OPTION --reason TEXT", field="decision")

    if side is None:
        status, departure = RecordStatus.AMENDED, "A decision in your own words"
    elif winner and side.name != winner:
        status, departure = RecordStatus.OVERRIDDEN, "Overriding the ruling"
    else:
        status = RecordStatus.ACCEPTED if winner else RecordStatus.DECIDED
        voted = leader(debate.tally) if debate.tally else None
        departure = "" if voted in (None, ACCEPT, side.name) else "Going against the vote"
    if departure and not reason:
        raise Refusal("reason_needed", f"{departure} needs a reason. Add --reason.", field="reason")
    option = side.name if side else None
    return Decision(text=side.option if side else typed, option=option, status=status, reason=reason, by=by)
