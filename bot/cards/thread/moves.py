"""One move: its label, its quotes, and all of it as Details shows it."""

from bot.cards import phrases
from bot.cards.blocks import Block, Bold, Span, Text, joined, quote, small, text
from bot.cards.thread.names import Names
from bot.rules.arguing.evidence import location
from bot.rules.text.sentences import sentences
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import DefenceType
from bot.rules.topic.moves import Ground, Move, MoveKind
from bot.rules.topic.transcript import Evidence, Review
from bot.rules.values import listed

_SOURCE_CHARS = 40
_DEFENDS = {
    DefenceType.REINFORCE: "Defends",
    DefenceType.CLARIFY: "Clarifies",
    DefenceType.CONCEDE_AND_PIVOT: "Gives up",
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


def label(move: Move, names: Names, words: str = "") -> str:
    """What a move is and what it answers. The target is not named again if `words` begin with it."""
    target = names.of(move.target)
    aim = "" if words.startswith(target) else f" {target}"
    match move.kind:
        case MoveKind.ARGUMENT:
            return " ".join(filter(None, (move.id, move.title))) or "Claim:"
        case MoveKind.ATTACK:
            return f"Attacks{aim}:"
        case MoveKind.DEFENCE:
            return f"{_DEFENDS[DefenceType(move.how)]}{aim}:"
        case MoveKind.ANSWER:
            return f"Answers{aim}"
        case MoveKind.ACKNOWLEDGEMENT:
            return f"Grants{aim}:"
        case _:
            return _PLAIN_LABELS[move.kind]


def move_in_full(move: Move, names: Names, debate: Debate | None = None) -> list[Block]:
    """Every part of a move, in its author's own words and with its id."""
    key = "" if move.kind is MoveKind.ARGUMENT else move.id
    target = f" ({move.target})" if names.of(move.target) != move.target else ""
    head = f"{key} {label(move, names).removesuffix(':')}{target}".strip()
    blocks: list[Block] = [text(Bold(head), "\n", move.text)]
    for ground in move.grounds:
        blocks.append(_in_place(ground, names))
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


def ground_block(ground: Ground, names: Names) -> Text:
    """A quote with its mark, and with its source's title if that is short."""
    if ground.from_remark:
        return quote(Bold("💬 A colleague says"), f" “{' '.join(ground.quote.split())}”")
    mark = f"✓ {ground.evidence}" if ground.checked else "✗ unchecked"
    source = names.of(ground.evidence)
    named = source != ground.evidence and len(source) <= _SOURCE_CHARS and not source.startswith("“")
    return quote(
        Bold(mark),
        f" “{' '.join(ground.quote.split())}”",
        *([f" ({source})"] if named else []),
        *_age(ground, names),
    )


def _age(ground: Ground, names: Names) -> list[str]:
    why = names.ages.get(ground.evidence)
    return [f" ⚠️ Source {why}"] if why else []


def _in_place(ground: Ground, names: Names) -> Block:
    """The quote in bold among the whole sentences of its own paragraph."""
    before, after = ground.before.rpartition("\n")[2].lstrip(), ground.after.partition("\n")[0].rstrip()
    # The stored surroundings may start and end in mid-sentence. The X stands for the quote.
    if before.startswith("…"):
        before = "".join(list(sentences(f"{before}X"))[1:])[:-1]
    if after.endswith("…"):
        after = "".join(list(sentences(f"X{ground.quote[-1:]}{after}"))[:-1])[2:].rstrip()
    if ground.from_remark or not (before or after):
        return ground_block(ground, Names(ages=names.ages))
    return quote(
        Bold(f"✓ {ground.evidence}"),
        " ",
        before,
        Bold(f"“{' '.join(ground.quote.split())}”"),
        after,
        *_age(ground, names),
    )


def _whereabouts(ground: Ground, item: Evidence) -> str:
    place = location(ground, item)
    return ", ".join(filter(None, (item.title, place, str(item.published or ""), f"tier {item.tier}")))


def _standing(move: Move, debate: Debate) -> str:
    facts = [move.type or (move.how.replace("_", " ") if move.kind is MoveKind.ATTACK else "")]
    if move.id in debate.ledger:
        facts.append(" → ".join(status for _, status in debate.ledger[move.id]))
    history = [
        (review.round, s) for _, review in debate.said(Review) for s in review.scores if s.id == move.id
    ]
    facts += [f"round {n}: {phrases.score(s.change)} {s.comment}".strip() for n, s in history]
    return " · ".join(filter(None, facts))
