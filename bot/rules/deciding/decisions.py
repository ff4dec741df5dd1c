"""What the conductor decides, and when that needs a reason."""

from bot.rules.deciding.votes import ACCEPT, REJECT, leader
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.transcript import Grade
from bot.rules.values import Value
from storage.vocabulary import RecordStatus


class Decision(Value):
    """What was decided. `option` is the chosen side's role, if any; `by` is None if the vote decided."""

    text: str
    option: str | None
    status: RecordStatus
    reason: str = ""
    by: Identity | None = None


def favoured(debate: Debate) -> str | None:
    """The side that "accept" means: the judge's winner, or else the vote's."""
    if debate.ruling and debate.ruling.winner:
        return debate.ruling.winner
    return leader(debate.tally) if debate.tally and not debate.synthesis else None


def make_decision(debate: Debate, typed: str, reason: str, by: Identity | None) -> Decision:
    """Turn "accept", an option or free text into a decision. Going against ruling or vote needs a reason."""
    if debate.mode is Mode.DISCUSSION:
        message = f"{debate.id} is a discussion, which decides nothing. To decide, hold a debate."
        raise Refusal("wrong_mode", message, hint=f"start QUESTION --follows {debate.id}")
    if typed.casefold() == ACCEPT and (fact := debate.settled_fact):
        return Decision(text=fact.text, option=None, status=RecordStatus.NOTED, reason=reason, by=by)
    if typed.casefold() == ACCEPT and (agreed := debate.synthesis):
        if debate.tally and leader(debate.tally) == REJECT:
            _need_reason("Going against the vote", reason)
        if agreed.grade is Grade.NONE:
            _need_reason("Accepting what no majority endorsed", reason)
        return Decision(text=agreed.text, option=None, status=RecordStatus.ACCEPTED, reason=reason, by=by)
    winner = debate.ruling.winner if debate.ruling else None
    side = debate.chosen_side(typed)
    if typed.casefold() == ACCEPT:
        if debate.mode is Mode.CONSENSUS:
            message = f"{debate.id} has no synthesis to accept. Decide in your own words."
            raise Refusal(
                "nothing_to_accept", message, hint=f"decide {debate.id} TEXT --reason TEXT", field="decision"
            )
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
    _need_reason(departure, reason)
    option = side.name if side else None
    return Decision(text=side.option if side else typed, option=option, status=status, reason=reason, by=by)


def _need_reason(departure: str, reason: str) -> None:
    if departure and not reason:
        raise Refusal("reason_needed", f"{departure} needs a reason. Add --reason.", field="reason")
