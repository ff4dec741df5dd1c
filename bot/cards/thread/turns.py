"""A turn, short for the thread and in full behind Details."""

from collections.abc import Collection, Sequence

from bot.cards import phrases
from bot.cards.blocks import Block, Bold, Span, joined, line, named, quote, small, text
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import DefenceType
from bot.rules.topic.moves import Ground, Move, MoveKind
from bot.rules.topic.transcript import Entry, Evidence, Review, Turn
from bot.rules.values import listed, shorten

MAX_WORDS = 150

_CHARS_A_WORD = 8  # Limits the length of text in scripts without spaces, such as Chinese.
_LABEL_WORDS = 3
_SENTENCE_ENDS = tuple(".!?…。؟")
_DEFENDS = {
    DefenceType.REINFORCE: "defends",
    DefenceType.CLARIFY: "clarifies",
    DefenceType.CONCEDE_AND_PIVOT: "concedes",
}
_PLAIN_LABELS = {
    MoveKind.LAST_CASE: "In the end:",
    MoveKind.POSITION: "Position:",
    MoveKind.NON_NEGOTIABLE: "Will not give up:",
    MoveKind.ENDORSEMENT: "Endorses:",
    MoveKind.OBJECTION: "Does not endorse:",
}
_PARTS = {
    "warrant": "Why",
    "implication": "So",
    "trigger": "When",
    "falsifier": "Wrong if",
    "backing": "Backing",
    "qualifier": "Limits",
}


def turn_blocks(debate: Debate, entry: Entry, turn: Turn, *, full: bool) -> list[Block]:
    side = debate.role(entry.role)
    blocks: list[Block] = [
        text(Bold(phrases.side_label(side)), " · ", *phrases.holder(debate, entry.author), f" · {turn.phase}")
    ]
    if full:
        blocks += [block for move in turn.moves for block in move_in_full(move, debate)]
        blocks += _advice(turn)
    else:
        blocks += short_moves(turn.moves, debate.discredited)
    if turn.evidence:
        blocks.append(
            small("📎 ", " · ".join(f"{item.id} {shorten(item.title, 60)}" for item in turn.evidence))
        )
    if turn.credits:
        blocks.append(small("Suggested by ", *joined(([named(who)] for who in turn.credits), ", ")))
    return blocks


def short_moves(moves: Sequence[Move], fallen: Collection[str] = ()) -> list[Block]:
    """Each move with its first quote, and its reason where there is room, in `MAX_WORDS` at most."""
    fresh = _first_quotes(moves)
    pieces = [move.text for move in moves] + [ground.quote for ground in fresh.values()]
    room = MAX_WORDS - _LABEL_WORDS * len(pieces)
    cap = _fair_cap([len(piece.split()) for piece in pieces], room)
    room -= sum(min(cap, len(piece.split())) for piece in pieces)
    blocks: list[Block] = []
    for at, move in enumerate(moves):
        claim, words = _cut(move.text, cap), len(move.warrant.split())
        # What people type often has no full stop, and would run into its reason.
        lead = " " if claim.rstrip("\"'”’)").endswith(_SENTENCE_ENDS) else "\nWhy: "
        needed = words + len(lead.split())
        why = f"{lead}{_cut(move.warrant, words)}" if words and needed <= room else ""
        room -= needed if why else 0
        blocks.append(text(Bold(_label(move)), " ", claim, why))
        if at in fresh:
            blocks.append(ground_block(fresh[at], _cut(fresh[at].quote, cap)))
    figures = list(dict.fromkeys(figure for move in moves for figure in move.unsourced_figures))
    warnings = [f"Not in the sources: {shorten(listed(figures), 80)}"] if figures else []
    assumed = [move.id for move in moves if move.id and move.assumptions]
    warnings += [f"Rests on assumptions: {listed(assumed)}"] if assumed else []
    gone = sorted({ground.evidence for move in moves for ground in move.grounds if ground.evidence in fallen})
    warnings += [f"No longer counts: {listed(gone)}"] if gone else []
    leaning = [move.id for move in moves if move.id and move.overlong_analogy]
    warnings += [f"Leans on analogy: {listed(leaning)}"] if leaning else []
    return [*blocks, small("⚠️ ", " · ".join(warnings))] if warnings else blocks


def move_in_full(move: Move, debate: Debate | None = None) -> list[Block]:
    blocks: list[Block] = [text(Bold(" ".join(filter(None, (_label(move), move.title)))), "\n", move.text)]
    for ground in move.grounds:
        blocks.append(_in_place(ground))
        item = debate.evidence.get(ground.evidence) if debate else None
        notes = [_whereabouts(ground, item) if item else "", ground.relevance]
        notes.append(
            "This source no longer counts" if debate and ground.evidence in debate.discredited else ""
        )
        notes.append(f"Nearest passage, in {ground.nearest}" if ground.nearest else "")
        blocks += [small(" · ".join(filter(None, notes)))] if any(notes) else []
    lines: list[list[Span]] = [
        [Bold(f"{name}: "), getattr(move, part)] for part, name in _PARTS.items() if getattr(move, part)
    ]
    lines += [[Bold("Alike: "), point] for point in move.similarities]
    lines += [[Bold("Unlike: "), point] for point in move.differences]
    lines += [[Bold("Assumes, to verify: "), assumption] for assumption in move.assumptions]
    lines += (
        [[Bold("Not in the sources: "), listed(list(move.unsourced_figures))]]
        if move.unsourced_figures
        else []
    )
    blocks += [text(*joined(lines, "\n"))] if lines else []
    if debate and (standing := _standing(move, debate)):
        blocks.append(small(standing))
    return blocks


def ground_block(ground: Ground, words: str) -> Block:
    mark = f"✓ {ground.evidence}" if ground.checked else "✗ unchecked"
    return quote(Bold(mark), f" “{' '.join(words.split())}”")


def _in_place(ground: Ground) -> Block:
    """The quote in bold among the words around it."""
    if not (ground.before.strip() or ground.after.strip()):
        return ground_block(ground, ground.quote)
    words = " ".join(ground.quote.split())
    return quote(
        Bold(f"✓ {ground.evidence}"), " ", ground.before.lstrip(), Bold(f"“{words}”"), ground.after.rstrip()
    )


def _whereabouts(ground: Ground, item: Evidence) -> str:
    place = f"page {ground.page or 1}" if item.paged else f"line {ground.line}" if ground.line else ""
    return ", ".join(filter(None, (item.title, place, str(item.published or ""), f"tier {item.tier}")))


def _advice(turn: Turn) -> list[Block]:
    notes = [
        line(
            Bold(f"History: {h.event} ({h.era})"),
            f"\nAlike: {h.parallel}\nUnlike: {h.differences}\nLesson: {h.lesson}\nCaveat: {h.caveat}",
        )
        for h in turn.history
    ]
    notes += [
        line(
            Bold(f"Scenario, {s.probability} probability: {s.premise}"),
            f"\n{' → '.join(s.chain)}\nImpact: {s.impact}\nEarly warnings: {'; '.join(s.warnings)}",
            f"\nWrong if: {s.falsifier}",
        )
        for s in turn.scenarios
    ]
    caution = small("History and scenarios are advice: unchecked, unscored, and not shown to the judge.")
    return [*(text(*note) for note in notes), caution] if notes else []


def _label(move: Move) -> str:
    match move.kind:
        case MoveKind.ARGUMENT:
            return move.id or "Claim:"
        case MoveKind.ATTACK:
            return f"{move.id} attacks {move.target}:".strip()
        case MoveKind.DEFENCE:
            return f"{move.id} {_DEFENDS[DefenceType(move.how)]} {move.target}:".strip()
        case MoveKind.ANSWER:
            return f"On {move.target}:"
        case MoveKind.ACKNOWLEDGEMENT:
            return f"Grants {move.target}:"
        case _:
            return _PLAIN_LABELS[move.kind]


def _standing(move: Move, debate: Debate) -> str:
    facts = [move.type or (move.how.replace("_", " ") if move.kind is MoveKind.ATTACK else "")]
    if move.id in debate.ledger:
        facts.append(" → ".join(status for _, status in debate.ledger[move.id]))
    history = [
        (review.round, s) for _, review in debate.said(Review) for s in review.scores if s.id == move.id
    ]
    facts += [f"round {n}: {phrases.score(s.change)} {s.comment}".strip() for n, s in history]
    return " · ".join(filter(None, facts))


def _first_quotes(moves: Sequence[Move]) -> dict[int, Ground]:
    """The quote to show under each move, by position. One that the turn has shown already is left out."""
    shown: dict[int, Ground] = {}
    for at, move in enumerate(moves):
        # Prefer an unchecked quote, so that a checked one cannot make the whole move look verified.
        for ground in sorted(move.grounds, key=lambda ground: ground.checked):
            if at not in shown and all(ground.quote != other.quote for other in shown.values()):
                shown[at] = ground
    return shown


def _fair_cap(lengths: list[int], room: int) -> int:
    """The most words that any one piece may keep, so that all of them together fit."""
    return next((cap for cap in range(room, 0, -1) if sum(min(cap, n) for n in lengths) <= room), 1)


def _cut(words: str, most: int) -> str:
    kept = words.split()
    return shorten(" ".join(kept[:most]) + ("…" if len(kept) > most else ""), max(most, 20) * _CHARS_A_WORD)
