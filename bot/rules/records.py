"""The decision, and the record that keeps it. `Record` is a storage format: a new field needs a default."""

from datetime import date, datetime, timedelta

from bot.rules.debate import Debate, Spend
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.transcript import Dissent, Evidence, Move, Ruling, Tally
from bot.rules.values import Value
from bot.rules.votes import ACCEPT, REJECT, leader
from storage.vocabulary import RecordStatus, RoleKind


class Decision(Value):
    """`option` is the chosen side's role, if any. `by` is None where the vote decided by itself."""

    text: str
    option: str | None
    status: RecordStatus
    reason: str = ""
    by: Identity | None = None


class Participant(Value):
    role: str
    who: Identity


class Statement(Value):
    role: str
    text: str


class Record(Value):
    id: str
    topic: str
    question: str
    decided_at: datetime
    review_on: date
    decision: Decision
    ruling: Ruling | None
    vote: Tally | None
    options: dict[str, str]
    participants: tuple[Participant, ...]
    conductor_argued: bool
    rounds: int
    claims: tuple[Move, ...]
    evidence: tuple[Evidence, ...]
    dissents: tuple[Statement, ...]
    deferred: tuple[Statement, ...]
    spend: Spend
    link: str | None


def record_id(number: int) -> str:
    return f"DR-{number:03}"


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


def make_record(
    debate: Debate, number: int, decision: Decision, review: date | None, spend: Spend, now: datetime
) -> Record:
    if review and review <= now.date():
        raise Refusal("bad_value", "The review date must be in the future.", field="review")
    seated = [(role.name, binding.holder) for role in debate.roles for binding in role.bindings]
    spoke = [(entry.role, entry.author) for entry, _ in debate.turns if entry.author]
    everyone = {(role, who.key): Participant(role=role, who=who) for role, who in (*seated, *spoke)}
    sides = {role.name for role in debate.roles if role.kind is RoleKind.SIDE}
    return Record(
        id=record_id(number),
        topic=debate.id,
        question=debate.question,
        decided_at=now,
        review_on=review or now.date() + timedelta(days=debate.plan.policy.review_days),
        decision=decision,
        ruling=debate.ruling,
        vote=debate.tally,
        options={side.name: side.option for side in debate.sides if side.option},
        participants=tuple(everyone.values()),
        conductor_argued=any(p.role in sides and p.who.same(debate.conductor) for p in everyone.values()),
        rounds=debate.last_round,
        claims=tuple(claim.move for claim in debate.claims.values()),
        evidence=tuple(debate.evidence.values()),
        dissents=tuple(
            Statement(role=entry.role, text=said.move.text) for entry, said in debate.said(Dissent)
        ),
        deferred=tuple(
            Statement(role=debate.questions[key].to, text=f"{key} {debate.questions[key].text}")
            for key, answer in debate.answers.items()
            if answer.deferred
        ),
        spend=spend,
        link=debate.link,
    )
