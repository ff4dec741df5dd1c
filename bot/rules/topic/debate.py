"""One topic as a frozen value, and what can be read from its transcript.

It holds no hidden turn and no signal, so whatever is built from it cannot leak one.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import TypeVar

from bot.rules.identity import Identity, Workspace
from bot.rules.refusal import Refusal
from bot.rules.topic.ledger import Ledger, discredited, read_ledger
from bot.rules.topic.moves import ClaimStatus, Move, MoveKind
from bot.rules.topic.policy import Listening, Mode, Plan
from bot.rules.topic.roles import CONDUCTOR, JUDGE, OBSERVER, Role
from bot.rules.topic.tally import Tally
from bot.rules.topic.transcript import (
    Answer,
    Ballot,
    Challenge,
    ChallengeDecided,
    Dissent,
    Entry,
    Evidence,
    EvidenceAdded,
    Point,
    Precedent,
    Question,
    Resolved,
    Review,
    Ruling,
    SettledFact,
    Spoken,
    Synthesis,
    Turn,
    VoteClosed,
)
from bot.rules.values import ERASED, Value, listed
from storage.vocabulary import Cause, Phase, RoleKind, State

B = TypeVar("B", bound=Spoken)

TURN_PHASES = frozenset({Phase.OPENING, Phase.REBUTTAL, Phase.CLOSING, Phase.POSITIONS, Phase.CONCESSIONS})
PAUSE_PHASES = frozenset({Phase.PAUSE, Phase.CROSS_EXAMINATION})
VOTE_PHASES = frozenset({Phase.STALEMATE, Phase.VOTE})
FROZEN_PHASES = frozenset({Phase.RULING, *VOTE_PHASES, Phase.DECISION})
OPEN_STATES = (State.INIT, State.ACTIVE)
HANDED_TO_ADMINS = 2
"""An escalation's levels: 0 asked, 1 asked again, 2 handed to the admins."""


class Course(Value):
    """Where a topic stands. Only its mode's `advance` makes a new one.

    Attributes:
        closing_round: Which round is the closing; 0 if none is. Rounds added after it are rebuttals.
        sitting: How many times the debate has gone to a ruling.
        since: When this phase began.
        entered: The revision with which it began.
        released: The wait of this phase is over, and it ends as soon as its work is done.
        held: The conductor has stopped the clock on this pause, or on the next.
        excused: Sides that this round goes on without.
        extended: A later deadline that the conductor set for this phase.
        caught_up: The latest sitting for which the thread's replies were fetched again.
    """

    state: State = State.INIT
    phase: Phase = Phase.SETUP
    revision: int = 1
    round: int = 0
    rounds: int
    closing_round: int
    sitting: int = 0
    since: datetime
    entered: int = 0
    framed: bool = False
    released: bool = False
    held: bool = False
    excused: tuple[str, ...] = ()
    extended: datetime | None = None
    caught_up: int = 0


def listens(plan: Plan, course: Course, workspace: Workspace) -> bool:
    """Whether replies in a topic's thread are kept."""
    return plan.listening is not Listening.OFF and workspace.traits.hosted and course.state in OPEN_STATES


@dataclass(frozen=True)
class Escalation:
    number: int
    cause: Cause
    work: str | None
    role: str
    detail: str
    level: int
    asked_at: datetime


@dataclass(frozen=True)
class Played:
    """A move, with the side that made it."""

    move: Move
    role: str
    round: int


class Spend(Value):
    """What a topic's model calls used. `dollars` is None if any of them has no known price."""

    models: tuple[str, ...] = ()
    calls: int = 0
    tokens: int = 0
    dollars: float | None = 0


@dataclass(frozen=True)
class Debate:
    """A topic at one moment.

    Attributes:
        key: The topic's number across all workspaces, for tasks. People use `id`.
        handed_in: The sides whose turn for this round is in, still hidden.
        unjudged_views: The rotations of this sitting that have no verdict; None until views are frozen.
        votes: Each person's vote on the ballot. A secret one is empty.
    """

    key: int
    id: str
    alias: str | None
    workspace: Workspace
    channel: str
    thread: str | None
    link: str | None
    sealed: bool
    question: str
    plan: Plan
    course: Course
    lane: int | None
    active_at: datetime
    roles: tuple[Role, ...]
    entries: tuple[Entry, ...]
    handed_in: frozenset[str] = frozenset()
    unjudged_views: tuple[int, ...] | None = None
    escalations: tuple[Escalation, ...] = ()
    tally: Tally | None = None
    votes: Mapping[str, str] = field(default_factory=dict)
    spend: Spend | None = None
    priced_dollars: float = 0
    """What counts against its cap. It is read only while a cap has stopped the topic."""

    @property
    def phase(self) -> Phase:
        return self.course.phase

    @property
    def mode(self) -> Mode:
        return self.plan.mode

    @property
    def is_open(self) -> bool:
        return self.course.state in OPEN_STATES

    @property
    def listens(self) -> bool:
        return listens(self.plan, self.course, self.workspace)

    @property
    def awaits_replies(self) -> bool:
        """Whether the ruling waits for the thread to be read once more, in case a reply was missed."""
        unfrozen = self.phase is Phase.RULING and self.unjudged_views is None and not self.awaited_answers
        return unfrozen and self.listens and bool(self.thread) and self.course.caught_up < self.course.sitting

    @property
    def today(self) -> date:
        """The day of the latest activity, in UTC. It stands in for today, as models work right after some."""
        return max(self.active_at, self.course.since, *(entry.at for entry in self.entries[-1:])).date()

    @cached_property
    def sides(self) -> tuple[Role, ...]:
        sides = (role for role in self.roles if role.kind is RoleKind.SIDE)
        return tuple(sorted(sides, key=lambda side: side.position))

    @property
    def options(self) -> dict[str, str]:
        """Each option by its side's role."""
        return {side.name: side.option for side in self.sides if side.option}

    @property
    def free_sides(self) -> tuple[Role, ...]:
        """The sides that wait for a holder. Nobody holds the options of a vote."""
        return () if self.mode is Mode.VOTE else tuple(side for side in self.sides if side.holder is None)

    @property
    def neutral_question(self) -> str:
        """The framer's wording, or the asker's where there is none."""
        return self.plan.neutral_question or self.question

    @property
    def subject(self) -> str:
        """The question with its options."""
        return "\n".join([self.question, *(side.option for side in self.sides)])

    @property
    def judge(self) -> Role:
        return self.role(JUDGE)

    @property
    def conductor(self) -> Identity:
        return self.role(CONDUCTOR).bindings[0].holder

    @property
    def awaited_sides(self) -> tuple[Role, ...]:
        """The sides that still owe a turn in this round."""
        done = self.handed_in.union(self.course.excused)
        return tuple(s for s in self.sides if s.name not in done) if self.phase in TURN_PHASES else ()

    @property
    def handed_over(self) -> tuple[int, ...]:
        """The open escalations that have gone to the admins."""
        return tuple(e.number for e in self.escalations if e.level >= HANDED_TO_ADMINS)

    def find_role(self, typed: str) -> Role | None:
        """The role that somebody means by a name, a side's number or an option's text."""
        wanted = typed.strip().casefold()
        for number, side in enumerate(self.sides, 1):
            if wanted in (side.name, str(number), f"side{number}"):
                return side
        named = (role for role in self.roles if wanted and wanted in (role.name, role.option.casefold()))
        return next(named, None)

    def chosen_side(self, typed: str) -> Role | None:
        """The side that a choice names. "Pro" or "2" may be one side's option and another's name."""
        by_name, wanted = self.find_role(typed), typed.strip().casefold()
        by_name = by_name if by_name in self.sides else None
        by_text = next((side for side in self.sides if wanted and side.option.casefold() == wanted), None)
        if by_name and by_text and by_name is not by_text and not wanted.startswith("side"):
            choices = [f"side{side.position + 1} for “{side.option}”" for side in (by_text, by_name)]
            raise Refusal("ambiguous", f"“{typed}” could mean two options. Say {listed(choices, 'or')}.")
        side = by_name or by_text
        return side if side and side.option else None

    def handle(self, role: str) -> str:
        """The name that buttons use for a side: its role, or "sideN" if that is another side's option."""
        clash = any(role and side.option.casefold() == role != side.name for side in self.sides)
        return f"side{self.role(role).position + 1}" if clash else role

    def role(self, typed: str) -> Role:
        if role := self.find_role(typed):
            return role
        names = listed([role.name for role in self.roles])
        raise Refusal("unknown_role", f"{self.id} has no role “{typed}”. Its roles are {names}.")

    def holders(self, kind: RoleKind | None = None) -> list[Identity]:
        """Everybody who holds a role of that kind, or any role. Somebody with two is listed twice."""
        roles = (role for role in self.roles if kind in (None, role.kind))
        return [binding.holder for role in roles for binding in role.bindings]

    def roles_of(self, who: Identity) -> tuple[Role, ...]:
        return tuple(role for role in self.roles if any(who.same(b.holder) for b in role.bindings))

    def speaking_role(self, who: Identity) -> str:
        """The role in which somebody takes part: a seat if they have one, else as an observer."""
        held = self.roles_of(who)
        return (
            max(held, key=lambda role: (bool(role.marker), role.name != OBSERVER)).name if held else OBSERVER
        )

    def said(self, kind: type[B]) -> Iterator[tuple[Entry, B]]:
        """Yield each entry whose body is a `kind`, with that body."""
        return ((entry, entry.body) for entry in self.entries if isinstance(entry.body, kind))

    def latest(self, kind: type[B]) -> B | None:
        return next((entry.body for entry in reversed(self.entries) if isinstance(entry.body, kind)), None)

    @cached_property
    def evidence(self) -> dict[str, Evidence]:
        return {item.id: item for _, added in self.said(EvidenceAdded) for item in added.items}

    @cached_property
    def turns(self) -> tuple[tuple[Entry, Turn], ...]:
        """The turns that count: those of complete rounds."""
        return tuple((entry, turn) for entry, turn in self.said(Turn) if entry.judged)

    @cached_property
    def played(self) -> tuple[Played, ...]:
        return tuple(
            Played(move, entry.role, turn.round) for entry, turn in self.turns for move in turn.moves
        )

    @cached_property
    def scorable(self) -> dict[str, Played]:
        """Arguments, attacks and defences by id."""
        return {played.move.id: played for played in self.played if played.move.id}

    @cached_property
    def claims(self) -> dict[str, Played]:
        return {key: played for key, played in self.scorable.items() if played.move.kind is MoveKind.ARGUMENT}

    @cached_property
    def scores(self) -> dict[str, int]:
        scores: Counter[str] = Counter()
        for _, review in self.said(Review):
            scores.update({score.id: score.change for score in review.scores})
        return dict(scores)

    @cached_property
    def totals(self) -> dict[str, int]:
        totals = {side.name: 0 for side in self.sides}
        for key, score in self.scores.items():
            totals[self.scorable[key].role] += score
        return totals

    @cached_property
    def ledger(self) -> Ledger:
        return read_ledger(self.entries)

    @cached_property
    def discredited(self) -> frozenset[str]:
        return discredited(self.entries)

    @cached_property
    def usable_evidence(self) -> dict[str, Evidence]:
        present = (item for item in self.evidence.values() if item.sha256 != ERASED)
        return {item.id: item for item in present if item.id not in self.discredited}

    @property
    def precedents(self) -> tuple[Precedent, ...]:
        return tuple(item.precedent for item in self.usable_evidence.values() if item.precedent)

    @property
    def open_challenges(self) -> tuple[Challenge, ...]:
        decided = {decision.challenge for _, decision in self.said(ChallengeDecided)}
        return tuple(challenge for _, challenge in self.said(Challenge) if challenge.id not in decided)

    @property
    def challenges_for_judge(self) -> tuple[Challenge, ...]:
        """The open challenges that a persona judge decides. A small model leaves them to the conductor."""
        able = self.judge.by_persona and self.course.framed and not self.plan.preview
        return self.open_challenges if able and self.mode is Mode.DEBATE else ()

    @property
    def unresearched(self) -> tuple[Role, ...]:
        """The sides whose web research the personas' openings still wait for."""
        if not (
            self.plan.web and self.phase is Phase.OPENING and any(s.by_persona for s in self.awaited_sides)
        ):
            return ()
        done = {entry.role for entry, added in self.said(EvidenceAdded) if added.researched}
        return tuple(side for side in self.sides if side.name not in done)

    def argues(self, who: Identity) -> bool:
        """Whether they hold a side, or have taken a turn for one."""
        holders = (side.holder for side in self.sides)
        return any(map(who.same, (*holders, *(entry.author for entry, _ in self.turns))))

    def has_dissented(self, side: str) -> bool:
        return any(e.role == side and said.sitting == self.course.sitting for e, said in self.said(Dissent))

    def may_dissent(self, who: Identity) -> tuple[Role, ...]:
        """The sides for which somebody can still dissent. That takes a stalemate."""
        own = (side for side in self.sides if who.same(side.holder) and self.phase is Phase.STALEMATE)
        return tuple(side for side in own if not self.has_dissented(side.name))

    def status(self, claim: str) -> ClaimStatus:
        return self.ledger[claim][-1][1]

    @property
    def last_round(self) -> int:
        """The latest round that was argued."""
        return self.turns[-1][1].round if self.turns else 0

    @property
    def reviewed(self) -> bool:
        """Whether the latest round that was argued has had its review."""
        review = self.latest(Review)
        return self.last_round == (review.round if review else 0)

    @cached_property
    def points(self) -> dict[str, Point]:
        return {point.id: point for _, review in self.said(Review) for point in review.points}

    def points_owed(self, role: str) -> tuple[Point, ...]:
        """The latest review's points that `role` has not answered."""
        review = self.latest(Review)
        answered = {played.move.target for played in self.played if played.move.kind is MoveKind.ANSWER}
        return tuple(p for p in review.points if p.role == role and p.id not in answered) if review else ()

    @cached_property
    def questions(self) -> dict[str, Question]:
        return {question.id: question for _, question in self.said(Question)}

    @cached_property
    def answers(self) -> dict[str, Answer]:
        return {answer.question: answer for _, answer in self.said(Answer)}

    @property
    def open_questions(self) -> tuple[Question, ...]:
        return tuple(question for key, question in self.questions.items() if key not in self.answers)

    def questions_for(self, who: Identity) -> tuple[Question, ...]:
        """The open questions to any role that somebody holds."""
        own = {role.name for role in self.roles_of(who)}
        return tuple(question for question in self.open_questions if question.to in own)

    @property
    def questions_for_personas(self) -> tuple[Question, ...]:
        personas = {side.name for side in self.sides if side.by_persona and self.course.framed}
        return tuple(question for question in self.open_questions if question.to in personas)

    @cached_property
    def awaited_answers(self) -> tuple[tuple[Entry, Question], ...]:
        """The open questions to people that the ruling waits for. With `--pause 0` it waits for none."""
        due = self.phase is Phase.RULING and self.mode is Mode.DEBATE and self.judge.holder
        begun = self.course.released or self.unjudged_views is not None or self.ballot
        if not due or begun or self.plan.cross_with_people == timedelta(0):
            return ()
        people = {role.name for role in self.roles if role.by_person and role.name != JUDGE}
        asked = ((entry, q) for entry, q in self.said(Question) if entry.judged and q.to in people)
        return tuple((entry, question) for entry, question in asked if question.id not in self.answers)

    @cached_property
    def ballot(self) -> Entry | None:
        """The message that the team votes on, unless the debate has gone back to arguing since."""
        if self.is_open and self.phase not in FROZEN_PHASES:
            return None
        for entry in reversed(self.entries):
            if isinstance(entry.body, Turn) and entry.judged:
                break
            if isinstance(entry.body, Ballot) and entry.body.sitting == self.course.sitting:
                return entry
        return None

    @property
    def ruling(self) -> Ruling | None:
        return self.ballot.body if self.ballot and isinstance(self.ballot.body, Ruling) else None

    @property
    def synthesis(self) -> Synthesis | None:
        return self.ballot.body if self.ballot and isinstance(self.ballot.body, Synthesis) else None

    @property
    def settled_fact(self) -> SettledFact | None:
        """The framer's answer, unless the question was debated anyway or its source was discredited."""
        fact = None if self.course.round else self.latest(SettledFact)
        return None if fact and any(g.evidence in self.discredited for g in fact.grounds) else fact

    @property
    def fallen_since_ballot(self) -> frozenset[str]:
        """The ids discredited after the ballot, which its ruling or synthesis could not take into account."""
        if not (self.ballot and self.discredited):
            return frozenset()
        known = [entry for entry in self.entries[: self.ballot.seq] if entry.judged]
        return self.discredited - discredited(known)

    @property
    def vote_result(self) -> VoteClosed | None:
        after = self.ballot.seq if self.ballot else len(self.entries)
        return next((closed for entry, closed in self.said(VoteClosed) if entry.seq > after), None)

    @property
    def resolution(self) -> Resolved | None:
        return self.latest(Resolved)
