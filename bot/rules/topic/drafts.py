"""What a debater, a framer or a judge hands in, before code has checked it.

These classes are also the schemas that models answer in, so their descriptions are part of the prompt.
"""

from enum import StrEnum, auto
from typing import Self

from pydantic import Field

from bot.rules.values import Input


class Word(StrEnum):
    """An enum that forgives capitals, which drift in a model's output."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((member for member in cls if member == str(value).strip().lower()), None)


class ClaimType(Word):
    FACT = auto()
    INFERENCE = auto()
    ANALOGY = auto()


class AttackType(Word):
    CLAIM_ATTACK = auto()
    GROUNDS_ATTACK = auto()
    WARRANT_ATTACK = auto()
    BACKING_ATTACK = auto()


class DefenceType(Word):
    REINFORCE = auto()
    CLARIFY = auto()
    CONCEDE_AND_PIVOT = auto()


class FlagType(Word):
    CORRELATION = auto()
    REVERSED_CAUSE = auto()
    CONFOUNDER = auto()
    HIDDEN_ASSUMPTION = auto()
    STRAWMAN = auto()
    PERSONAL_ATTACK = auto()
    VAGUE = auto()


class Finding(Word):
    SUPPORTED = auto()
    CONTESTED = auto()


class Likelihood(Word):
    LOW = auto()
    MEDIUM = auto()
    HIGH = auto()


class Outcome(Word):
    WINNER = auto()
    TOO_CLOSE = auto()
    EVIDENCE_MISSING = auto()


class GroundDraft(Input):
    evidence: str = Field("", description="The id of the evidence or remark quoted, such as E1 or M4.")
    quote: str = Field(description="One unbroken passage, copied exactly, untranslated.")
    relevance: str = Field("", description="What the passage shows, in one sentence.")


class TeamQuestion(Input):
    text: str = Field(description="A short question of fact that only the team can answer.")
    answers: tuple[str, ...] = Field(description="2 to 4 answers that exclude each other, for buttons.")


class FrameDraft(Input):
    question: str = Field(description="The question, worded so that it shows no preference.")
    options: tuple[str, ...] = Field(description="2 to 4 answers that exclude each other, a few words each.")
    personas: tuple[str, ...] = Field((), description="For each option in turn, the best persona's key.")
    language: str = Field("", description="The question's language, named in English.")
    settled_answer: str = Field("", description="Only if the question is a settled fact: its answer.")
    settled_grounds: tuple[GroundDraft, ...] = Field((), description="Where the evidence gives that answer.")
    settled_source: str = Field("", description="Without such grounds: where anybody can look it up.")
    team_questions: tuple[TeamQuestion, ...] = Field((), description="At most 2. Often none.")


class ArgumentDraft(Input):
    title: str = Field("", description="A few words.")
    claim: str = Field(description="The assertion, in one sentence.")
    type: ClaimType = ClaimType.INFERENCE
    grounds: tuple[GroundDraft, ...] = Field((), description="1 to 3 observed facts.")
    assumptions: tuple[str, ...] = Field((), description="What an inference assumes where no source exists.")
    warrant: str = Field("", description="The mechanism: why the grounds lead to the claim.")
    implication: str = Field("", description="What follows if the claim holds.")
    trigger: str = Field("", description="What would set that off.")
    falsifier: str = Field("", description="What would prove the claim wrong.")
    backing: str = Field("", description="Support for the warrant. May be empty.")
    qualifier: str = Field("", description="Where the claim stops holding. May be empty.")
    similarities: tuple[str, ...] = Field((), description="An analogy's, at least 2. Otherwise empty.")
    differences: tuple[str, ...] = Field((), description="An analogy's structural ones, at least 1.")


class AnswerDraft(Input):
    point: str = Field(description="The id of what is answered, such as P1.")
    text: str
    grounds: tuple[GroundDraft, ...] = ()


class AttackDraft(Input):
    target: str = Field(description="The id of another side's claim, such as C2.")
    type: AttackType = AttackType.CLAIM_ATTACK
    text: str
    warrant: str = Field("", description="Why that undoes the claim. May be empty.")
    falsifier: str = Field("", description="What would prove this attack wrong. May be empty.")
    grounds: tuple[GroundDraft, ...] = ()


class DefenceDraft(Input):
    target: str = Field(description="The id of one of your own claims.")
    type: DefenceType = DefenceType.REINFORCE
    text: str
    grounds: tuple[GroundDraft, ...] = ()


class AcknowledgementDraft(Input):
    target: str = Field(description="The id of another side's claim that has merit.")
    text: str


class HistoricalReference(Input):
    event: str = Field(description="A real, well-known event.")
    era: str
    parallel: str
    differences: str
    lesson: str
    caveat: str


class Scenario(Input):
    premise: str
    chain: tuple[str, ...] = Field(description="The events that would follow, in order.")
    probability: Likelihood
    impact: str
    warnings: tuple[str, ...] = Field(description="Early signs that it is happening.")
    falsifier: str


class TurnDraft(Input):
    answers: tuple[AnswerDraft, ...] = ()
    arguments: tuple[ArgumentDraft, ...] = ()
    attacks: tuple[AttackDraft, ...] = ()
    defences: tuple[DefenceDraft, ...] = ()
    acknowledgements: tuple[AcknowledgementDraft, ...] = ()
    last_case: str = Field("", description="In the closing only: why your option should win, briefly.")
    suggestions_used: tuple[str, ...] = Field((), description="Ids of suggestions that you used, such as S1.")
    history: tuple[HistoricalReference, ...] = ()
    scenarios: tuple[Scenario, ...] = ()


class SortedTurn(TurnDraft):
    """A small model's turn, with the weighty sentences that it could give to no side. Code builds it."""

    unplaced: tuple[GroundDraft, ...] = ()


class ScoreDraft(Input):
    id: str = Field(description="An argument (C1), attack (A1) or defence (R1).")
    score: float = Field(allow_inf_nan=False)
    comment: str = Field("", description="A short explanation.")


class PointDraft(Input):
    side: str = Field(description="The side's letter.")
    text: str = Field(description="One question that this side must answer in its next turn.")


class FindingDraft(Input):
    claim: str = Field(description="A claim's id.")
    finding: Finding = Field(description="Supported: its checked quotes bear it out.")


class FlagDraft(Input):
    id: str = Field(description="An argument, attack or defence.")
    type: FlagType
    comment: str = ""


class ConflictDraft(Input):
    evidence: tuple[str, ...] = Field(description="The ids of the sources that contradict each other.")
    comment: str = Field(description="What each says, and its date if it gives one.")


class PositionDraft(Input):
    remark: str = Field(description="A remark's id, such as M4.")
    quote: str = Field(description="Its words that state the preference, copied exactly.")
    side: str = Field(description="The letter of the side whose option its author wants.")


class ReviewDraft(Input):
    summary: str = Field(description="The round in two sentences.")
    contention: tuple[str, ...] = Field((), description="Where the sides disagree.")
    convergence: tuple[str, ...] = Field((), description="Where they agree.")
    scores: tuple[ScoreDraft, ...] = Field((), description="From -1 to 1, for every id that is to be scored.")
    rescores: tuple[ScoreDraft, ...] = Field((), description="Changes to older ids, from -0.5 to 0.5.")
    findings: tuple[FindingDraft, ...] = ()
    flags: tuple[FlagDraft, ...] = ()
    conflicts: tuple[ConflictDraft, ...] = ()
    dismissed_points: tuple[str, ...] = Field((), description="Ids of points answered only dismissively.")
    points: tuple[PointDraft, ...] = ()
    hints: tuple[PointDraft, ...] = Field((), description="For the weakest side: what would help its case.")
    nothing_new: bool = Field(False, description="The round only repeated what had been said.")
    positions: tuple[PositionDraft, ...] = Field((), description="Remarks that plainly back an option.")


class Reason(Input):
    text: str = Field(description="One short sentence.")
    claims: tuple[str, ...] = Field((), description="The ids of the claims and remarks that it rests on.")


class VerdictDraft(Input):
    reasons: tuple[Reason, ...] = Field((), description="1 to 3.")
    outcome: Outcome
    winner: str = Field("", description="The winning side's letter. Empty unless the outcome is winner.")
    dissent: str = Field("", description="The strongest point left standing against the winner.")
    conditions: tuple[str, ...] = Field((), description="What must hold for the decision to be right.")
    reversal: str = Field("", description="What would reverse the decision.")
    missing_facts: tuple[str, ...] = Field((), description="Up to 3 facts that would settle it.")
    cheapest_step: str = Field("", description="The cheapest thing that the team could do to settle it.")
    goes_against: tuple[str, ...] = Field((), description="Ids of precedents that the winner would overturn.")
    confidence: float = Field(allow_inf_nan=False, description="From 0 to 1.")


class ChallengeDraft(Input):
    reason: str = Field(description="One or two sentences.")
    upheld: bool


class StanceDraft(Input):
    """A participant's turn in a search for consensus."""

    text: str = Field(description="Your position; once there is a proposal, what you concede or still need.")
    grounds: tuple[GroundDraft, ...] = ()
    non_negotiables: tuple[str, ...] = Field((), description="With your position only: 1 to 3.")
    endorses: bool = Field(False, description="You can accept the proposal as it is worded.")


class ProposalDraft(Input):
    summary: str = Field(description="Where the participants stand, in two sentences.")
    agreement: tuple[str, ...] = ()
    tension: tuple[str, ...] = ()
    proposal: str = Field(description="The decision that most could accept, worded so that it stands alone.")
