"""What the conductor decides, and when that needs a reason."""

from datetime import date

from bot.rules.deciding.votes import ACCEPT, REJECT, leader, leaders, places
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import MAX_SIDES, MIN_SIDES, Mode
from bot.rules.topic.transcript import Grade, Proposed
from bot.rules.values import Value, listed
from storage.vocabulary import RecordStatus

PROPOSAL = "proposal"
"""The word by which the conductor confirms what was put to the approvers."""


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
        if tied := _tied(debate):
            names = listed([debate.role(role).called for role in tied])
            message = f"The vote is a tie between {names}. Name one of them, with your reason."
            hint = f"decide {debate.id} OPTION --reason TEXT"
            raise Refusal("nothing_to_accept", message, hint=hint, field="decision")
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
    elif tied := _tied(debate):
        status = RecordStatus.DECIDED
        departure = "Breaking a tie" if side.name in tied else "Going against the vote"
    else:
        status = RecordStatus.ACCEPTED if winner else RecordStatus.DECIDED
        voted = leader(debate.tally) if debate.tally else None
        departure = "" if voted in (None, ACCEPT, side.name) else "Going against the vote"
    _need_reason(departure, reason)
    option = side.name if side else None
    return Decision(text=side.option if side else typed, option=option, status=status, reason=reason, by=by)


def top_two(debate: Debate) -> list[str]:
    """The options of a closed vote that are worth a debate: the first two, and any that tie with them."""
    best: list[str] = []
    for tied in places(debate.vote_result.tally) if debate.vote_result and debate.mode is Mode.VOTE else ():
        if len(best) < MIN_SIDES:
            best += tied
    return [debate.options[role] for role in best[: MAX_SIDES if len(best) <= MAX_SIDES else MIN_SIDES]]


def as_proposal(debate: Debate, decision: Decision, review: date | None) -> Proposed:
    """The decision as it is put to approvers."""
    return Proposed(
        sitting=debate.course.sitting,
        text=decision.text,
        role=decision.option or "",
        reason=decision.reason,
        review_on=review,
    )


def _tied(debate: Debate) -> list[str]:
    """The options that share first place, where the vote is all there is to go by."""
    best = leaders(debate.tally) if debate.tally and debate.mode is Mode.VOTE else []
    return best if len(best) > 1 else []


def _need_reason(departure: str, reason: str) -> None:
    if departure and not reason:
        raise Refusal("reason_needed", f"{departure} needs a reason.", flags="Add --reason.", field="reason")
