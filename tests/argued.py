"""Debates written move by move, for tests that need no database."""

import random
from collections import Counter
from datetime import UTC, datetime
from itertools import groupby

from bot.rules.deciding.decisions import Decision
from bot.rules.records.from_debate import with_arguments
from bot.rules.records.record import Record
from bot.rules.topic.debate import Course, Debate
from bot.rules.topic.moves import ID_LETTERS, Ground, Move, MoveKind
from bot.rules.topic.policy import Policy, make_plan
from bot.rules.topic.roles import SIDE_NAMES, Role
from bot.rules.topic.transcript import Entry, Evidence, EvidenceAdded, Review, Ruling, Score, Turn
from storage.vocabulary import Phase, RoleKind
from tests.standins.chat import HOME

AT = datetime(2030, 1, 7, tzinfo=UTC)


class Argued:
    """Moves go into the current round, until `review` ends it. Scores are in hundredths."""

    def __init__(self, options=("Postgres", "Redis"), question="Postgres or Redis?", **documents):
        self.options, self.question, self.documents = options, question, documents
        items = [
            Evidence(id=key, title=f"{key}.md", locator="", sha256=key, characters=len(text))
            for key, text in documents.items()
        ]
        self.said = [("", EvidenceAdded(items=items))]
        self.round, self._moves, self._used = 1, [], Counter()

    def claim(self, role, text=None, **parts):
        return self._move(role, MoveKind.ARGUMENT, text, **parts)

    def attack(self, role, target, text=None, **parts):
        return self._move(role, MoveKind.ATTACK, text, target=target, **{"how": "claim_attack", **parts})

    def defend(self, role, target, text=None, **parts):
        return self._move(role, MoveKind.DEFENCE, text, target=target, **{"how": "reinforce", **parts})

    def review(self, parts=None, **changes):
        for role, moves in groupby(
            sorted(self._moves, key=lambda pair: SIDE_NAMES.index(pair[0])), lambda pair: pair[0]
        ):
            self.said.append(
                (role, Turn(round=self.round, phase=Phase.REBUTTAL, moves=[m for _, m in moves]))
            )
        scores = [Score(id=key, change=change, comment=f"On {key}.") for key, change in changes.items()]
        self.said.append(
            ("judge", Review(**{"round": self.round, "text": "", "scores": scores, **(parts or {})}))
        )
        self.round, self._moves = self.round + 1, []
        return self

    def grant(self, role, target, text):
        self._moves.append((role, Move(kind=MoveKind.ACKNOWLEDGEMENT, text=text, target=target)))
        return self

    def rule(self, winner, *cited, **parts):
        """Each of `cited` holds the ids that one reason cites. Without a `winner` it is a stalemate."""
        reasons = [{"text": f"Reason {number}.", "claims": ids} for number, ids in enumerate(cited, 1)]
        outcome = "winner" if winner else "too_close"
        return self.add(
            Ruling(**{"sitting": 0, "outcome": outcome, "winner": winner, "reasons": reasons, **parts})
        )

    def add(self, body):
        self.said.append(("", body))
        return self

    @property
    def debate(self):
        sides = zip(SIDE_NAMES, self.options, strict=False)
        phase = Phase.VOTE if any(isinstance(body, Ruling) for _, body in self.said) else Phase.SETUP
        return Debate(
            key=1,
            id="D-1",
            alias=None,
            workspace=HOME,
            channel="general",
            thread=None,
            link=None,
            sealed=False,
            question=self.question,
            plan=make_plan(Policy(), 0, live=False, models=True),
            course=Course(phase=phase, rounds=self.round, closing_round=self.round, since=AT),
            lane=None,
            active_at=AT,
            roles=tuple(Role(name, RoleKind.SIDE, option, ()) for name, option in sides),
            entries=tuple(Entry(n, n, AT, role, None, body) for n, (role, body) in enumerate(self.said, 1)),
        )

    def _move(self, role, kind, text, cites=(), **parts):
        """`cites` holds ids of evidence, or pairs of an id and a quote from it."""
        self._used[kind] += 1
        key = f"{ID_LETTERS[kind]}{self._used[kind]}"
        grounds = [self._ground(*([cited] if isinstance(cited, str) else cited)) for cited in cites]
        made = {"id": "" if parts.get("by") else key, "grounds": grounds, **parts}
        self._moves.append((role, Move(kind=kind, text=text or f"Move {key}", **made)))
        return self

    def _ground(self, evidence, quote=None):
        quote = quote or self.documents[evidence]
        start = self.documents[evidence].index(quote)
        return Ground(
            evidence=evidence, quote=quote, checked=True, start=start, end=start + len(quote), line=1
        )


def at_random(seed, sides=2, rounds=3, claims=2, options=("Postgres", "Redis", "SQS", "Kafka")):
    chance = random.Random(seed)
    argued = Argued(options[:sides], E1="One.", E2="Two.", E3="Three.")
    for _ in range(rounds):
        before = argued.debate
        for role in SIDE_NAMES[:sides]:
            own = [key for key, claim in before.claims.items() if claim.role == role]
            others = [key for key in before.claims if key not in own]
            for _ in range(claims):
                argued.claim(role, cites=chance.sample(["E1", "E2", "E3"], chance.randint(0, 2)))
            for target in chance.sample(others, min(len(others), chance.randint(1, 2))):
                argued.attack(role, target)
            for target in chance.sample(own, min(len(own), chance.randint(0, 1))):
                argued.defend(role, target)
        argued.review(**{move.id: chance.randint(-90, 90) for _, move in argued._moves})
    return argued


def record_of(debate, option, reason=""):
    """The record of deciding for the side `option`."""
    options = {side.name: side.option for side in debate.sides}
    record = Record(
        id="DR-001",
        topic=debate.id,
        question=debate.question,
        decided_at=AT,
        decision=Decision(text=options[option], option=option, status="accepted", reason=reason),
        ruling=debate.ruling,
        options=options,
        claims=[claim.move for claim in debate.claims.values()],
        evidence=list(debate.evidence.values()),
    )
    return with_arguments(record, debate)
