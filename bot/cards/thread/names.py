"""What ids stand for, in words, so that a reader need not look one up."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from bot.rules.arguing.source_age import out_of_date
from bot.rules.records.record import Record
from bot.rules.text.sentences import opening
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import DefenceType
from bot.rules.topic.moves import Move, MoveKind
from bot.rules.topic.remarks import Cited, cited
from bot.rules.topic.transcript import Entry, Evidence, Review, Ruling, Turn

# Q1 is left alone: in prose it is a quarter far more often than a question.
_ID = re.compile(r"(?<![A-Za-z0-9_#])(?<![a-z][/.=-])[CAREP][0-9]{1,4}(?![A-Za-z0-9_]|[./-][a-z0-9])")


@dataclass(frozen=True)
class Names:
    """The things that a text may refer to, by id.

    Attributes:
        subject: The question and options. An id in them or in a quote is a word, like Cloudflare's R2.
        ages: For each source, why it is out of date, or nothing.
        remarks: Those that a ruling may cite.
    """

    moves: Mapping[str, Move] = field(default_factory=dict)
    points: Mapping[str, str] = field(default_factory=dict)
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    subject: str = ""
    ages: Mapping[str, str] = field(default_factory=dict)
    remarks: Mapping[str, Cited] = field(default_factory=dict)

    @classmethod
    def of_all(cls, debate: Debate) -> "Names":
        moves = {move.id: move for _, turn in debate.said(Turn) for move in turn.moves if move.id}
        points = {key: point.text for key, point in debate.points.items()}
        return cls(moves, points, debate.evidence, debate.subject, _ages(debate))

    @classmethod
    def of_sources(cls, debate: Debate) -> "Names":
        return cls(evidence=debate.evidence, ages=_ages(debate))

    @classmethod
    def for_dm(cls, debate: Debate) -> "Names":
        """Leave out what people wrote or added: erasure redraws a thread's posts, but not every DM."""
        turns = (turn for at, turn in debate.said(Turn) if not (at.author and at.author.is_person))
        moves = {move.id: move for turn in turns for move in turn.moves if move.id}
        return cls(moves, subject=debate.subject)

    @classmethod
    def of_record(cls, record: Record) -> "Names":
        moves = {claim.id: claim for claim in record.claims}
        for standing in record.standings:
            for kind, keys in ((MoveKind.ATTACK, standing.attacks), (MoveKind.DEFENCE, standing.defences)):
                moves |= {key: Move(id=key, kind=kind, text="", target=standing.claim) for key in keys}
            for key in standing.conceded_by:
                moves[key] = moves[key].model_copy(update={"how": DefenceType.CONCEDE_AND_PIVOT})
        evidence = {item.id: item for item in record.evidence}
        subject = "\n".join([record.question, *record.options.values()])
        return cls(
            moves, evidence=evidence, subject=subject, remarks={said.id: said for said in record.remarks}
        )

    @classmethod
    def before(cls, debate: Debate, entry: Entry) -> "Names":
        """What the author of `entry` could have read, which leaves out the other turns of the same round."""
        own = entry.body if isinstance(entry.body, Turn) else None
        earlier = (turn for at, turn in debate.said(Turn) if at.seq < entry.seq)
        read = (turn for turn in earlier if not own or turn.round < own.round)
        moves = {move.id: move for turn in read for move in turn.moves if move.id}
        points = {
            p.id: p.text for at, review in debate.said(Review) if at.seq < entry.seq for p in review.points
        }
        subject = "\n".join([debate.subject, *_quotes(own.moves if own else ())])
        remarks = cited(debate) if isinstance(entry.body, Ruling) else {}
        return cls(moves, points, debate.evidence, subject, _ages(debate), remarks)

    def of(self, key: str) -> str:
        """A claim's title or first sentence, a point's question, a source's title; or else the id itself."""
        if key in self.points:
            return f"“{self.points[key]}”"
        if key in self.evidence:
            return self.evidence[key].title
        move = self.moves.get(key)
        if move is None:
            return key
        if move.kind is MoveKind.ARGUMENT:
            return f"“{(move.title or opening(move.text)).rstrip('.')}”"
        target = self.moves.get(move.target)
        aim = self.of(target.id) if target and target.kind is MoveKind.ARGUMENT else move.target
        if move.concedes:
            return f"the concession of {aim}"
        return f"the attack on {aim}" if move.kind is MoveKind.ATTACK else f"the defence of {aim}"

    def with_id(self, key: str) -> str:
        """The id and its name, for where somebody may have to type the id."""
        name = self.of(key)
        return key if name == key else f"{key} ({name})"

    def spelled_out(self, prose: str) -> str:
        """Put each claim's name in place of its id, and add the name to any other id's first mention.

        Those others stay, since A4, P1 and R2 have everyday meanings that a replacement would destroy.
        """
        explained = set[str]()

        def spell(found: re.Match[str]) -> str:
            key = found[0]
            if key in self._words or key in explained:
                return key
            if key.startswith("C"):
                return self.of(key)
            explained.add(key)
            bracketed = prose.count("(", 0, found.start()) > prose.count(")", 0, found.start())
            return f"{key}: {self.of(key)}" if bracketed and self.of(key) != key else self.with_id(key)

        return _ID.sub(spell, prose)

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(_ID.findall("\n".join([self.subject, *_quotes(self.moves.values())])))


def _ages(debate: Debate) -> dict[str, str]:
    return {key: out_of_date(item, debate) for key, item in debate.evidence.items()}


def _quotes(moves: Iterable[Move]) -> list[str]:
    return [f"{g.before}{g.quote}{g.after}" for move in moves for g in move.grounds if g.checked]
