"""The turns of a search for consensus, and the synthesis that code reads from them."""

from fractions import Fraction

from bot.rules.arguing.turns import Rejected, Sources, check_statement
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import AnswerDraft, ProposalDraft, StanceDraft
from bot.rules.topic.moves import Move, MoveKind
from bot.rules.topic.transcript import Grade, Review, Synthesis
from storage.vocabulary import Phase

MAX_NON_NEGOTIABLES = 3

_STRONG_MAJORITY = Fraction(3, 4)


def check_stance(
    draft: StanceDraft, phase: Phase, sources: Sources, question: str, *, as_typed: bool, preview: bool
) -> tuple[Move, ...]:
    def move(kind: MoveKind, said: AnswerDraft) -> Move:
        return check_statement(kind, said, sources, question, as_typed=as_typed)

    said = AnswerDraft(point="", text=draft.text, grounds=draft.grounds)
    if phase is Phase.CONCESSIONS:
        return (move(MoveKind.ENDORSEMENT if draft.endorses else MoveKind.OBJECTION, said),)
    firm = [AnswerDraft(point="", text=text) for text in draft.non_negotiables if text]
    least = 0 if as_typed or preview else 1
    if not least <= len(firm) <= MAX_NON_NEGOTIABLES:
        raise Rejected(
            [("wrong_count", f"Give {least} to {MAX_NON_NEGOTIABLES} non-negotiables, not {len(firm)}.")]
        )
    return (move(MoveKind.POSITION, said), *(move(MoveKind.NON_NEGOTIABLE, each) for each in firm))


def check_proposal(draft: ProposalDraft, debate: Debate) -> Review:
    if not draft.proposal:
        raise Rejected([("missing_part", "Word a proposal for the participants to answer.")])
    return Review(
        round=debate.last_round,
        text=draft.summary,
        convergence=draft.agreement,
        contention=draft.tension,
        proposal=draft.proposal,
    )


def synthesis(debate: Debate) -> Synthesis | None:
    """The most endorsed proposal, word for word. A tie goes to the later one."""
    answered = [
        _graded(review, debate) for _, review in debate.said(Review) if review.round < debate.last_round
    ]
    return max(reversed(answered), key=lambda graded: len(graded.endorsers), default=None)


def unanimous(debate: Debate) -> bool:
    return (best := synthesis(debate)) is not None and best.grade is Grade.UNANIMOUS


def grade(endorsers: int, participants: int) -> Grade:
    if endorsers == participants:
        return Grade.UNANIMOUS
    if Fraction(endorsers, participants) >= _STRONG_MAJORITY:
        return Grade.STRONG_MAJORITY
    return Grade.MAJORITY if 2 * endorsers > participants else Grade.NONE


def _graded(review: Review, debate: Debate) -> Synthesis:
    """Grade a proposal by the next round's endorsements. Silence does not count as one."""
    answered_in = min(turn.round for _, turn in debate.turns if turn.round > review.round)
    replies = [played for played in debate.played if played.round == answered_in]
    endorsers = tuple(played.role for played in replies if played.move.kind is MoveKind.ENDORSEMENT)
    return Synthesis(
        sitting=debate.course.sitting,
        text=review.proposal,
        grade=grade(len(endorsers), len(debate.sides)),
        endorsers=endorsers,
        objections={p.role: p.move.text for p in replies if p.move.kind is MoveKind.OBJECTION},
        preview=debate.plan.preview,
    )
