"""Making the record of a debate that has been decided."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from bot.rules.deciding.decisions import Decision
from bot.rules.records.attack_stats import clashes
from bot.rules.records.record import Participant, Record, Standing, Statement
from bot.rules.refusal import Refusal
from bot.rules.reports.weighing import Fate, weigh
from bot.rules.topic.debate import Debate, Spend
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.remarks import cited, positions
from bot.rules.topic.transcript import Dissent, Review
from storage.vocabulary import RoleKind


def make_record(
    debate: Debate, key: str, decision: Decision, review: date | None, spend: Spend, now: datetime
) -> Record:
    if review and review <= now.date():
        raise Refusal("bad_value", "The review date must be in the future.", field="review")
    seated = [(role.name, binding.holder) for role in debate.roles for binding in role.bindings]
    spoke = [(entry.role, entry.author) for entry, _ in debate.turns if entry.author]
    everyone = {(role, who.key): Participant(role=role, who=who) for role, who in (*seated, *spoke)}
    sides = {role.name for role in debate.roles if role.kind is RoleKind.SIDE}
    dissents = [(entry.role, said.move.text) for entry, said in debate.said(Dissent)]
    dissents += debate.synthesis.objections.items() if debate.synthesis else ()
    record = Record(
        id=key,
        topic=debate.id,
        question=debate.question,
        decided_at=now,
        review_on=review or now.date() + timedelta(days=debate.plan.policy.review_days),
        decision=decision,
        mode=debate.mode,
        ruling=debate.ruling,
        synthesis=debate.synthesis,
        vote=debate.tally,
        options=debate.options,
        participants=tuple(everyone.values()),
        conductor_argued=any(p.role in sides and p.who.same(debate.conductor) for p in everyone.values()),
        rounds=debate.last_round,
        claims=tuple(claim.move for claim in debate.claims.values()),
        evidence=tuple(debate.evidence.values()),
        dissents=tuple(Statement(role=role, text=text) for role, text in dissents),
        deferred=tuple(
            Statement(role=debate.questions[key].to, text=f"{key} {debate.questions[key].text}")
            for key, answer in debate.answers.items()
            if answer.deferred
        ),
        spend=spend,
        link=debate.link,
        clashes=clashes(debate),
        positions=positions(debate),
        remarks=tuple(cited(debate).values()),
    )
    return with_arguments(record, debate)


def with_arguments(record: Record, debate: Debate | None) -> Record:
    """Add what was at issue and what became of each claim, unless the record has them already."""
    if debate is None or record.standings:
        return record
    reviews = [review for _, review in debate.said(Review)]
    update = {
        "neutral_question": debate.plan.neutral_question,
        "contention": reviews[0].contention if reviews else (),
        "convergence": reviews[-1].convergence if reviews else (),
        "standings": tuple(_standings(debate)),
    }
    return record.model_copy(update=update)


def _standings(debate: Debate) -> Iterator[Standing]:
    weighing = weigh(debate)
    granted = [played for played in debate.played if played.move.kind is MoveKind.ACKNOWLEDGEMENT]
    for claim in weighing.claims:
        fate, replies = weighing.fate(claim.id), weighing.replies(claim.id)
        objections = [
            Statement(role=reply.role, text=reply.move.text)
            for reply in replies
            if reply.is_attack and weighing.fate(reply.id) in (Fate.LANDED, Fate.UNDECIDED)
        ]
        concessions = [Statement(role=r.role, text=r.move.text) for r in replies if r.concedes]
        concessions += [
            Statement(role=g.role, text=g.move.text) for g in granted if g.move.target in claim.ids
        ]
        yield Standing(
            claim=claim.id,
            role=claim.role,
            fate=fate,
            attacks=[key for reply in replies if reply.is_attack for key in reply.ids],
            defences=[key for reply in replies if not reply.is_attack for key in reply.ids],
            conceded_by=[key for reply in replies if reply.concedes for key in reply.ids],
            objections=objections,
            concessions=concessions,
        )
