"""What a transcript holds. Claims, scores, questions and evidence are all read from these entries.

The bodies are stored as JSON, so they are a storage format: a new field needs a default.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum, auto
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from bot.rules.identity import Identity
from bot.rules.topic.drafts import ConflictDraft, FlagDraft, HistoricalReference, Outcome, Reason, Scenario
from bot.rules.topic.moves import ClaimStatus, Ground, Move
from bot.rules.topic.tally import Tally
from bot.rules.values import Value
from storage.vocabulary import Phase

DEFERRED = "[DEFERRED:"
SCORE_UNIT = 100
"""Scores are stored as integers, in hundredths."""


class Precedent(Value):
    """An earlier decision. If `decision` is only its gist, `in_full` has the whole."""

    record: str
    question: str
    decision: str
    in_full: str = ""


class Sheet(Value):
    """A sheet of a workbook, and the line of the item's text that holds its first row."""

    name: str
    line: int


class Evidence(Value):
    id: str
    title: str
    locator: str
    sha256: str
    characters: int
    tier: int = 1
    paged: bool = False
    slides: bool = False
    sheets: tuple[Sheet, ...] = ()
    published: date | None = None
    valid_until: date | None = None
    added_at: datetime | None = None
    added_by: Identity | None = None
    precedent: Precedent | None = None

    @property
    def is_link(self) -> bool:
        return self.locator.startswith(("http://", "https://"))


class Point(Value):
    id: str
    role: str
    text: str


class Score(Value):
    id: str
    change: int
    comment: str = ""


class StatusChange(Value):
    claim: str
    status: ClaimStatus


class Verdict(Value):
    """What the judge made of one view. `order` and `winner` name roles."""

    order: tuple[str, ...]
    view: str
    outcome: Outcome
    winner: str | None
    confidence: float
    reasons: tuple[Reason, ...] = ()
    dissent: str = ""
    conditions: tuple[str, ...] = ()
    reversal: str = ""
    missing_facts: tuple[str, ...] = ()
    cheapest_step: str = ""
    goes_against: tuple[str, ...] = ()
    model: str = ""
    preview: bool = False


class Spoken(Value):
    """The base of every entry's body."""

    def words(self) -> Iterator[str]:
        """The text that a search looks through."""
        yield getattr(self, "text", "")


class Began(Spoken):
    kind: Literal["began"] = "began"


class EvidenceAdded(Spoken):
    kind: Literal["evidence"] = "evidence"
    items: tuple[Evidence, ...]
    unread: tuple[str, ...] = ()
    researched: bool = False

    def words(self) -> Iterator[str]:
        yield from (item.title for item in self.items)


class Turn(Spoken):
    kind: Literal["turn"] = "turn"
    round: int
    phase: Phase
    moves: tuple[Move, ...]
    credits: tuple[Identity, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    history: tuple[HistoricalReference, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    unplaced: tuple[Ground, ...] = ()
    """Weighty quotes that a small model could give to no side. People see them; the judge does not."""
    remark: str = ""
    """The id of the remark that it was made from. The other sides could read that, so it was not blind."""

    def words(self) -> Iterator[str]:
        for move in self.moves:
            yield from (move.title, move.text, move.warrant, move.implication, move.trigger, move.falsifier)
            yield from (move.backing, move.qualifier, *move.assumptions)
            for ground in move.grounds:
                yield from (ground.quote, ground.relevance)


class Review(Spoken):
    kind: Literal["review"] = "review"
    round: int
    text: str
    contention: tuple[str, ...] = ()
    convergence: tuple[str, ...] = ()
    scores: tuple[Score, ...] = ()
    statuses: tuple[StatusChange, ...] = ()
    flags: tuple[FlagDraft, ...] = ()
    conflicts: tuple[ConflictDraft, ...] = ()
    points: tuple[Point, ...] = ()
    hints: tuple[Point, ...] = ()
    circular: bool = False
    proposal: str = ""
    last: bool = False

    def words(self) -> Iterator[str]:
        yield from (self.text, *self.contention, *self.convergence, *(point.text for point in self.points))
        yield self.proposal


class Ruling(Spoken):
    """The judge's result, which also opens the vote. `winner` is a role, or None in a stalemate.

    In a stalemate, `reasons` say what keeps the question open, and `cheapest_step` how to settle it.
    """

    kind: Literal["ruling"] = "ruling"
    sitting: int
    outcome: Outcome
    winner: str | None
    reasons: tuple[Reason, ...] = ()
    dissent: str = ""
    conditions: tuple[str, ...] = ()
    reversal: str = ""
    missing_facts: tuple[str, ...] = ()
    cheapest_step: str = ""
    goes_against: tuple[str, ...] = ()
    orders: tuple[Verdict, ...] = ()
    confidence: float | None = None
    blind: bool = True
    preview: bool = False
    without_evidence: bool = False

    def words(self) -> Iterator[str]:
        yield from (reason.text for reason in self.reasons)
        yield from (self.dissent, self.reversal, *self.conditions, *self.missing_facts, self.cheapest_step)

    def is_followed_by(self, chosen: str | None) -> bool:
        """Whether it named a winner, and that is the role whose option was `chosen`."""
        return bool(self.winner) and self.winner == chosen

    def favoured_by(self, reason: Reason) -> str | None:
        """The role that a reason speaks for. Where the orders disagreed, each has reasons for its own."""
        return next((verdict.winner for verdict in self.orders if reason in verdict.reasons), self.winner)


class Grade(StrEnum):
    UNANIMOUS = auto()
    STRONG_MAJORITY = "strong majority"
    MAJORITY = "majority with dissent"
    NONE = "no consensus"


class Synthesis(Spoken):
    """The proposal that most participants endorsed, which also opens the vote."""

    kind: Literal["synthesis"] = "synthesis"
    sitting: int
    text: str
    grade: Grade
    endorsers: tuple[str, ...]
    objections: dict[str, str]
    preview: bool = False


class SettledFact(Spoken):
    """The answer to a question that needs no debate. `source` is the model's word, and unchecked."""

    kind: Literal["settled"] = "settled"
    text: str
    grounds: tuple[Ground, ...] = ()
    source: str = ""


class Challenge(Spoken):
    kind: Literal["challenge"] = "challenge"
    id: str
    target: str
    text: str


class ChallengeDecided(Spoken):
    kind: Literal["challenge_decided"] = "challenge_decided"
    challenge: str
    upheld: bool
    text: str


class SourceLapsed(Spoken):
    """Evidence was `withdrawn`, or else its source was found to have changed."""

    kind: Literal["source_lapsed"] = "source_lapsed"
    evidence: tuple[str, ...]
    withdrawn: bool


class ReviewDue(Spoken):
    """The record's review date came, and its linked sources were fetched again."""

    kind: Literal["review_due"] = "review_due"
    changed: tuple[str, ...] = ()
    unreachable: tuple[str, ...] = ()


class VoteOpened(Spoken):
    """A vote by option, where there is no judge to rule first."""

    kind: Literal["vote_opened"] = "vote_opened"
    sitting: int


class VoteClosed(Spoken):
    """`missing` are the named people who did not vote, and `reasons` those given with secret votes."""

    kind: Literal["vote_closed"] = "vote_closed"
    tally: Tally
    reconciled: bool = True
    missing: tuple[Identity, ...] = ()
    reasons: tuple[str, ...] = ()


class VoteNote(Spoken):
    """A vote in the open: an approver's answer, or anybody's vote with its reason, `text`.

    Attributes:
        on: The number of the ballot's or the proposal's message.
        choice: The vote as it is stored. Empty if it was withdrawn.
        prefers: The role of the option that somebody who rejects a ruling wants instead.
    """

    kind: Literal["vote_note"] = "vote_note"
    on: int
    choice: str
    prefers: str = ""
    text: str = ""


class Proposed(Spoken):
    """A decision that waits for its approvers. `role` is the chosen option's, if it is one."""

    kind: Literal["proposed"] = "proposed"
    sitting: int
    text: str
    role: str = ""
    reason: str = ""
    review_on: date | None = None

    def same(self, other: "Proposed | None") -> bool:
        """Whether both decide the same thing, whatever the reason given."""
        return other is not None and (self.sitting, self.text, self.role) == (
            other.sitting,
            other.text,
            other.role,
        )


class Dissent(Spoken):
    kind: Literal["dissent"] = "dissent"
    sitting: int
    move: Move

    def words(self) -> Iterator[str]:
        yield from (self.move.text, self.move.warrant)


class Question(Spoken):
    kind: Literal["question"] = "question"
    id: str
    to: str
    text: str
    to_all: bool = False

    @property
    def in_inbox(self) -> str:
        """The text of the signal that carries it, by which that signal is found again."""
        return f"{self.id}: {self.text}"


class Answer(Spoken):
    kind: Literal["answer"] = "answer"
    question: str
    text: str
    grounds: tuple[Ground, ...] = ()

    @property
    def deferred(self) -> bool:
        return self.text.upper().startswith(DEFERRED)


class Comment(Spoken):
    """Something said outside a turn.

    Attributes:
        backs: The option that its author chose with it. Empty if they took their backing away.
        read_as: The option that a model took it to back, from the words `read_from`.
    """

    text: str
    backs: str | None = None
    read_as: str = ""
    read_from: str = ""


class Post(Comment):
    """Said through a command or a button."""

    kind: Literal["post"] = "post"
    to_roles: tuple[str, ...] = ()
    to_people: tuple[Identity, ...] = ()


class Remark(Comment):
    """A person's reply in the thread. It follows that message's edits, and is erased with it.

    Attributes:
        posted_as: The thread's and the message's ids on the platform.
        evidence: The ids that its files got.
        earlier: It is from the conversation that the topic was made from.
    """

    kind: Literal["remark"] = "remark"
    posted_as: str
    evidence: tuple[str, ...] = ()
    edited_at: datetime | None = None
    earlier: bool = False


class Redirect(Spoken):
    kind: Literal["redirect"] = "redirect"
    text: str


class Override(Spoken):
    """Somebody acted for a role that they do not hold. `text` is their reason."""

    kind: Literal["override"] = "override"
    action: str
    as_role: str
    text: str


class Notice(Spoken):
    """Moot's own words. `hint` is the command that retries what failed.

    One that is `to_speakers` notifies the people of the conversation that the topic was made from.
    One with a `deadline` announces it. One that is `to` somebody notifies them.
    """

    kind: Literal["notice"] = "notice"
    text: str
    hint: str = ""
    deadline: datetime | None = None
    to_speakers: bool = False
    to: Identity | None = None


class Snapshot(Spoken):
    """A summary of everything before it, from which readers can start."""

    kind: Literal["snapshot"] = "snapshot"
    text: str


class Resolved(Spoken):
    """The end: a decision with its record, or, without a record, the reason for abandoning.

    `role` is the side whose option was chosen, if any.
    """

    kind: Literal["resolved"] = "resolved"
    text: str
    role: str | None = None
    reason: str = ""
    record: str | None = None
    review_on: date | None = None
    goes_against: tuple[str, ...] = ()


Body = Annotated[
    Began
    | EvidenceAdded
    | Turn
    | Review
    | Ruling
    | Synthesis
    | SettledFact
    | Challenge
    | ChallengeDecided
    | SourceLapsed
    | ReviewDue
    | VoteOpened
    | VoteClosed
    | VoteNote
    | Proposed
    | Dissent
    | Question
    | Answer
    | Post
    | Remark
    | Redirect
    | Override
    | Notice
    | Snapshot
    | Resolved,
    Field(discriminator="kind"),
]
Ballot = Ruling | Synthesis | VoteOpened
BODY: TypeAdapter[Body] = TypeAdapter(Body)


@dataclass(frozen=True)
class Entry:
    """A transcript message. Moot's own have no role or author. One too late to count is not `judged`."""

    id: int
    seq: int
    at: datetime
    role: str
    author: Identity | None
    body: Body
    judged: bool = True
