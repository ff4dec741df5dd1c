"""A turn, short for the thread and in full behind Details."""

from bot.cards import phrases
from bot.cards.blocks import Block, Bold, joined, line, named, small, text
from bot.cards.thread.glance import short_moves
from bot.cards.thread.moves import ground_block, move_in_full
from bot.cards.thread.names import Names
from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import Entry, Turn


def turn_blocks(debate: Debate, entry: Entry, turn: Turn, *, full: bool) -> list[Block]:
    side, names = debate.role(entry.role), Names.before(debate, entry)
    blocks: list[Block] = [
        text(Bold(phrases.side_label(side)), " · ", *phrases.holder(debate, entry.author), f" · {turn.phase}")
    ]
    if full:
        blocks += [block for move in turn.moves for block in move_in_full(move, names, debate)]
        blocks += _advice(turn)
    else:
        blocks += short_moves(turn.moves, names, debate.discredited)
    if turn.unplaced:
        blocks.append(
            text(Bold("Not placed: "), "this may matter, but the model cannot tell for which side.")
        )
        blocks += [ground_block(ground, names) for ground in turn.unplaced]
    if turn.evidence:
        blocks.append(small("📎 ", " · ".join(f"{item.id} {item.title}" for item in turn.evidence)))
    if turn.remark:
        blocks.append(
            small("Not blind: this was first written in the thread, where every side could read it.")
        )
    if turn.credits:
        blocks.append(small("Suggested by ", *joined(([named(who)] for who in turn.credits), ", ")))
    return blocks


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
            f"\n{' → '.join(s.chain)}\nImpact: {s.impact}\nEarly warnings: {' · '.join(s.warnings)}",
            f"\nWrong if: {s.falsifier}",
        )
        for s in turn.scenarios
    ]
    caution = small("History and scenarios are advice: unchecked, unscored, and not shown to the judge.")
    return [*(text(*note) for note in notes), caution] if notes else []
