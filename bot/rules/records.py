"""The record that keeps a decision. `Record` is a storage format: a new field needs a default."""

from datetime import date, datetime, timedelta

from bot.rules.debate import Debate, Spend
from bot.rules.decisions import Decision
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.transcript import Dissent, Evidence, Move, Ruling, Tally
from bot.rules.values import Value
from storage.vocabulary import RoleKind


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
