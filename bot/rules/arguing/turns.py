"""What a turn owes, and the one validator that every turn goes through."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bot.rules.arguing.analogies import (
    Allowance,
    check_advice,
    history_allowed,
    mark_analogies,
    scenarios_allowed,
)
from bot.rules.refusal import Refusal
from bot.rules.text.figures import FigureCheck, unsourced_figures
from bot.rules.text.nearest import nearest
from bot.rules.text.quotes import Span, prepare
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import AnswerDraft, ArgumentDraft, ClaimType, GroundDraft, SortedTurn, TurnDraft
from bot.rules.topic.moves import ID_LETTERS, Ground, Move, MoveKind, is_remark
from bot.rules.topic.policy import MAX_TEXT_CHARS, Depth, Speculation
from bot.rules.topic.transcript import Point, Turn
from bot.rules.values import counted, listed, shorten
from storage.vocabulary import Phase

MAX_GROUNDS = 3
MAX_ATTACKS = 3
MAX_DEFENCES = 2
CONTEXT_CHARS = 200

Sources = Mapping[str, str]
"""The text of each piece of evidence, by id. Where quotes are checked, the remarks follow."""

_NEW_ARGUMENTS = {Phase.OPENING: (2, 3), Phase.REBUTTAL: (0, 1), Phase.CLOSING: (0, 0)}
_DEEP_ARGUMENTS = (2, 4)
_QUICK_ARGUMENTS = (2, 2)


@dataclass(frozen=True)
class Duties:
    """The limits of one side's turn. Pairs are the least and the most.

    Attributes:
        short: Only the answers and one argument or attack are owed, and an argument needs only its claim.
        as_typed: A person's words are kept, so a failed quote is shown as unchecked instead of refused.
        long_shot: One of the scenarios must be of low probability.
        said: The earlier rounds' words. A figure that they worked out needs no second sum.
    """

    phase: Phase
    points: tuple[Point, ...]
    arguments: tuple[int, int]
    attacks: tuple[int, int]
    targets: tuple[str, ...]
    own_claims: tuple[str, ...]
    acknowledge: bool
    short: bool
    as_typed: bool
    history: Allowance = (0, 0)
    scenarios: Allowance = (0, 0)
    long_shot: bool = False
    said: tuple[str, ...] = ()


class Rejected(Refusal):
    """A draft broke the rules. `problems` says everything that must be mended."""

    def __init__(self, problems: Sequence[tuple[str, str]]) -> None:
        self.problems = tuple(dict.fromkeys(message for _, message in problems))
        super().__init__(problems[0][0], " ".join(self.problems))


class Doubtful(Refusal):
    """A person's valid `turn` was not taken yet, because the evidence lacks one of its quotes or figures."""

    def __init__(self, topic: str, turn: Turn) -> None:
        super().__init__(
            "doubtful_turn",
            f"Your turn is not sent yet: it has a quote or a figure that is not in {topic}'s evidence. "
            "Everybody would see it marked like this:",
        )
        self.topic, self.turn = topic, turn


def duties(debate: Debate, role: str, *, short: bool = False, as_typed: bool = False) -> Duties:
    phase, course, depth = debate.phase, debate.course, debate.plan.policy.depth
    least, most = _NEW_ARGUMENTS[phase]
    if depth is Depth.DEEP and phase is not Phase.CLOSING:
        least, most = _DEEP_ARGUMENTS
    elif depth is Depth.QUICK and phase is Phase.OPENING and (as_typed or not short):
        least, most = _QUICK_ARGUMENTS
    elif as_typed and phase is Phase.CLOSING:
        most = 1  # People use the same form in every round. In a closing, its claim is the last case.
    targets = tuple(key for key, claim in debate.claims.items() if claim.role != role)
    if phase is Phase.REBUTTAL and not targets:
        least = max(least, 1)  # With nothing to attack, the turn would be empty.
    acknowledged = any(p.role == role and p.move.kind is MoveKind.ACKNOWLEDGEMENT for p in debate.played)
    advises = phase is Phase.OPENING and not short
    return Duties(
        phase=phase,
        points=debate.points_owed(role),
        arguments=(0 if short else least, most),
        attacks=(0 if short else 1, MAX_ATTACKS) if targets else (0, 0),
        targets=targets,
        own_claims=tuple(key for key, claim in debate.claims.items() if claim.role == role),
        acknowledge=bool(targets) and course.round >= course.rounds and not acknowledged and not short,
        short=short,
        as_typed=as_typed,
        history=history_allowed(debate, role, owed=advises),
        scenarios=scenarios_allowed(debate, role, owed=advises),
        long_shot=advises and debate.plan.policy.speculation is Speculation.EXPLORATORY,
        said=tuple(f"{played.move.text}\n{played.move.warrant}" for played in debate.played),
    )


def check_turn(draft: TurnDraft, owed: Duties, sources: Sources, question: str) -> tuple[Move, ...]:
    """Validate a whole turn and check its quotes. The moves have no ids until the round is revealed."""
    check = _Check(sources, question, as_typed=owed.as_typed)
    for words in (*owed.said, *(f"{a.claim}\n{a.warrant}" for a in draft.arguments[: owed.arguments[1]])):
        check.unsourced_figures(words)
    check.problems += _miscounts(draft, owed)
    check.problems += _wrong_targets(draft, owed)
    check.problems += check_advice(draft, long_shot=owed.long_shot)
    moves = [check.move(MoveKind.ANSWER, a.text, a.grounds, target=a.point.upper()) for a in draft.answers]
    moves += [check.argument(argument, short=owed.short) for argument in draft.arguments]
    if owed.phase is Phase.CLOSING:
        last_case = {"kind": MoveKind.LAST_CASE, "type": None}
        moves = [m.model_copy(update=last_case) if m.kind is MoveKind.ARGUMENT else m for m in moves]
    moves += [
        check.move(
            MoveKind.ATTACK,
            a.text,
            a.grounds,
            target=a.target.upper(),
            how=a.type,
            warrant=a.warrant,
            falsifier=a.falsifier,
        )
        for a in draft.attacks
    ]
    moves += [
        check.move(MoveKind.DEFENCE, d.text, d.grounds, target=d.target.upper(), how=d.type)
        for d in draft.defences
    ]
    moves += [
        check.move(MoveKind.ACKNOWLEDGEMENT, a.text, (), target=a.target.upper())
        for a in draft.acknowledgements
    ]
    if draft.last_case and owed.phase is Phase.CLOSING:
        moves.append(check.move(MoveKind.LAST_CASE, draft.last_case, ()))
    check.finish()
    return mark_analogies(moves)


def check_statement(
    kind: MoveKind, draft: AnswerDraft, sources: Sources, question: str, *, as_typed: bool, **parts: str
) -> Move:
    """Check something said outside a turn: an answer to a question, or a dissent."""
    check = _Check(sources, question, as_typed=as_typed)
    move = check.move(kind, draft.text, draft.grounds, **parts)
    check.finish()
    return move


def check_unplaced(draft: TurnDraft, sources: Sources) -> tuple[Ground, ...]:
    """Check the quotes that a small model's turn shows without using them."""
    check = _Check(sources, "", as_typed=False)
    grounds = tuple(map(check.ground, draft.unplaced)) if isinstance(draft, SortedTurn) else ()
    check.finish()
    return grounds


def numbered(turn: Turn, debate: Debate) -> Turn:
    """Number a revealed turn's moves, and replace its evidence's provisional ids with the stored ones."""
    stored = {item.sha256: item for item in debate.evidence.values()}
    brought = {item.id: stored[item.sha256] for item in turn.evidence}
    used = Counter(move.kind for _, earlier in debate.said(Turn) for move in earlier.moves)
    moves = []
    for move in turn.moves:
        used[move.kind] += 1
        letter = ID_LETTERS.get(move.kind)
        grounds = tuple(
            g.model_copy(update={"evidence": brought[g.evidence].id}) if g.evidence in brought else g
            for g in move.grounds
        )
        moves.append(
            move.model_copy(update={"id": f"{letter}{used[move.kind]}" if letter else "", "grounds": grounds})
        )
    return turn.model_copy(update={"moves": tuple(moves), "evidence": tuple(brought.values())})


def _miscounts(draft: TurnDraft, owed: Duties) -> Iterator[tuple[str, str]]:
    for noun, given, (least, most) in (
        ("new argument", len(draft.arguments), owed.arguments),
        ("attack", len(draft.attacks), owed.attacks),
        ("defence", len(draft.defences), (0, MAX_DEFENCES)),
        ("acknowledgement", len(draft.acknowledgements), (int(owed.acknowledge), 1)),
        ("historical reference", len(draft.history), owed.history),
        ("scenario", len(draft.scenarios), owed.scenarios),
    ):
        if not least <= given <= most and (owed.targets or noun != "attack"):
            takes = counted(most, noun) if least == most else f"{least} to {counted(most, noun)}"
            yield "wrong_count", f"This {owed.phase} takes {takes}, not {given}."
    closing = owed.phase is Phase.CLOSING
    if owed.short and not (draft.arguments or draft.attacks or (closing and draft.last_case)):
        yield "wrong_count", "A turn needs one argument or attack."
    if closing and not owed.short and not draft.last_case:
        yield "missing_part", "A closing needs its last case."


def _wrong_targets(draft: TurnDraft, owed: Duties) -> Iterator[tuple[str, str]]:
    answered = [answer.point.upper() for answer in draft.answers if answer.text]
    for point in owed.points:
        if point.id not in answered:
            yield "skipped_point", f"The judge's point {point.id} needs an answer: “{point.text}”"
    points = tuple(point.id for point in owed.points)
    aimed = [a.target for a in draft.attacks] + [a.target for a in draft.acknowledgements]
    for what, named, allowed in (
        ("one of your points", [answer.point for answer in draft.answers], points),
        ("another side's claim", aimed, owed.targets),
        ("one of your claims", [defence.target for defence in draft.defences], owed.own_claims),
    ):
        for target in named:
            if target.upper() not in allowed:
                choices = f"Choose {listed(list(allowed), 'or')}." if allowed else "There is none yet."
                yield "unknown_target", f"“{shorten(target, 40)}” is not {what}. {choices}"


class _Check:
    """Turns drafts into moves, collecting every problem on the way."""

    def __init__(self, sources: Sources, question: str, *, as_typed: bool) -> None:
        self.sources = sources
        self.question = question
        self.as_typed = as_typed
        self.problems: list[tuple[str, str]] = []
        self._evidence = {key: text for key, text in sources.items() if not is_remark(key)}
        self._figures = FigureCheck([question, *self._evidence.values()])

    def unsourced_figures(self, words: str) -> tuple[str, ...]:
        """The figures that no evidence has. Without evidence none is flagged: the ruling says so instead."""
        return self._figures.unsourced(words[: 2 * MAX_TEXT_CHARS + 1]) if self._evidence else ()

    def finish(self) -> None:
        if self.problems:
            raise Rejected(self.problems)

    def move(self, kind: MoveKind, text: str, drafts: Sequence[GroundDraft], **parts: object) -> Move:
        if not text:
            self.problems.append(("missing_part", f"Every {kind} needs its text."))
        if len(drafts) > MAX_GROUNDS:
            self.problems.append(("wrong_count", f"One {kind} takes at most {MAX_GROUNDS} grounds."))
        if any(
            len(str(part)) > MAX_TEXT_CHARS for part in (text, *parts.values(), *(d.quote for d in drafts))
        ):
            self.problems.append(("too_long", f"No part of a turn may pass {MAX_TEXT_CHARS:,} characters."))
            drafts = ()
        grounds = tuple(self.ground(draft) for draft in drafts[:MAX_GROUNDS])
        figures = self.unsourced_figures(f"{text}\n{parts.get('warrant', '')}")
        # A figure that the move quotes from a colleague is shown with its origin, so it needs no warning.
        said = [ground.quote for ground in grounds if ground.from_remark]
        figures = tuple(f for f in figures if unsourced_figures(f, said)) if said else figures
        return Move.model_validate(
            {"kind": kind, "text": text, "grounds": grounds, "unsourced_figures": figures, **parts}
        )

    def argument(self, draft: ArgumentDraft, *, short: bool) -> Move:
        parts = draft.model_dump(exclude={"claim", "grounds"})
        move = self.move(MoveKind.ARGUMENT, draft.claim, draft.grounds, **parts)
        name = f"The argument “{shorten(draft.title or draft.claim, 40)}”"
        if draft.type is ClaimType.FACT and not draft.grounds:
            self.problems.append(
                ("unchecked_fact", f"{name} is typed as a fact, so it needs a checked quote.")
            )
        alike, unlike = (len(set(filter(None, part))) for part in (draft.similarities, draft.differences))
        if draft.type is ClaimType.ANALOGY and (alike < 2 or not unlike):
            self.problems.append(
                (
                    "weak_analogy",
                    f"{name} is an analogy, so it needs 2 similarities and 1 structural difference.",
                )
            )
        if short:
            return move
        required = ("title", "warrant", "implication", "trigger", "falsifier")
        if missing := [part for part in required if not parts[part]]:
            self.problems.append(("missing_part", f"{name} lacks its {listed(missing)}."))
        if draft.type is not ClaimType.FACT and not (draft.grounds or any(draft.assumptions)):
            self.problems.append(("missing_part", f"{name} needs grounds, or else stated assumptions."))
        return move

    def ground(self, draft: GroundDraft) -> Ground:
        cited = draft.evidence.upper()
        searched = self.sources if self.as_typed else {k: v for k, v in self.sources.items() if k == cited}
        for key, text in searched.items():
            if span := prepare(text).find(draft.quote):
                return Ground(evidence=key, relevance=draft.relevance, checked=True, **_place(text, span))
        close = nearest(draft.quote, self._evidence if self.as_typed else searched)
        closest = f"{close[0]}: “{shorten(close[1], 300)}”" if close else ""
        if not self.as_typed and not searched:
            have = (
                f"The evidence is {listed(list(self._evidence))}."
                if self._evidence
                else "There is no evidence."
            )
            fault = f"“{shorten(cited, 40)}” cannot be quoted" if cited else "A quote must name its evidence"
            self.problems.append(("unknown_evidence", f"{fault}. {have}"))
        elif not self.as_typed:
            advice = f" The nearest passage is in {closest}" if close else ""
            self.problems.append(
                ("unchecked_quote", f"{cited} does not say “{shorten(draft.quote, 120)}”.{advice}")
            )
        return Ground(
            evidence="", quote=draft.quote, relevance=draft.relevance, checked=False, nearest=closest
        )


def _place(text: str, span: Span) -> dict[str, Any]:
    """Where a quote stands, with the whole words on either side of it."""
    before, after = prepare(text).around(span, CONTEXT_CHARS)
    return {
        "quote": span.shown,
        "start": span.start,
        "end": span.end,
        "line": span.line,
        "page": span.page if "\f" in text else None,
        "before": before,
        "after": after,
    }
