"""A turn as the thread shows it: fewer things, each of them whole."""

from collections.abc import Collection, Sequence

from bot.cards.blocks import Block, Bold, Span, Text, small, text
from bot.cards.thread.moves import ground_block, label
from bot.cards.thread.names import Names
from bot.rules.text.sentences import opening
from bot.rules.topic.drafts import DefenceType
from bot.rules.topic.moves import Ground, Move, MoveKind
from bot.rules.values import counted, listed

MAX_WORDS = 150

_CHARS_A_WORD = 8  # Measures text in scripts without spaces, such as Chinese.
_LABEL_WORDS = 5
_BARE_QUOTE_CHARS = 260
_QUOTE_ROOM = 30  # Kept free of replies, so that a busy turn still shows some of its evidence.
_SENTENCE_ENDS = tuple(".!?…。؟")
_REPLIES = (MoveKind.ANSWER, MoveKind.ATTACK, MoveKind.DEFENCE, MoveKind.ACKNOWLEDGEMENT)
"""The moves that give way when there is no room, the last first. All others state the side's case."""

_NOUNS = {MoveKind.ACKNOWLEDGEMENT: "granted point"}


def short_moves(moves: Sequence[Move], names: Names, fallen: Collection[str] = ()) -> list[Block]:
    """The claims, then as many replies, quotes and reasons as fit in `MAX_WORDS`, and a count of the rest."""
    said = _chosen_moves(moves, names)
    room = MAX_WORDS - sum(map(_size, said.values()))
    quotes: dict[int, Ground] = {}
    worded = [at for at in said if not _only_quotes(moves[at])]
    for at in sorted(worded, key=lambda at: (all(g.checked for g in moves[at].grounds), _rank(moves[at]))):
        # An unchecked quote comes first, so that a checked one cannot make the whole move look verified.
        for ground in [g for g in moves[at].grounds if not g.checked] or moves[at].grounds:
            size = _size(ground_block(ground, names))
            if size <= room and all(ground.quote != other.quote for other in quotes.values()):
                quotes[at], room = ground, room - size
                break
    blocks: list[Block] = []
    for at in sorted(said):
        why = _why(moves[at], names)
        fits = len(said) == len(moves) and _size(text(why)) <= room
        room -= _size(text(why)) if fits else 0
        blocks.append(text(*said[at].spans, why) if why and fits else said[at])
        blocks += [ground_block(quotes[at], names)] if at in quotes else []
    warnings = _warnings(moves, names, fallen, quotes.values(), said)
    blocks += [small("⚠️ ", " · ".join(warnings))] if warnings else []
    bare = [moves[at].grounds[0] for at in said if at not in worded]
    rest = _rest(moves, said, names, [*quotes.values(), *bare])
    return [*blocks, small(f"Not shown here: {listed(rest)}.")] if rest else blocks


def _chosen_moves(moves: Sequence[Move], names: Names) -> dict[int, Text]:
    """The moves to show, by position. Later turns refer to the claims, so those are never left out."""
    ranked = sorted(range(len(moves)), key=lambda at: _rank(moves[at]))
    certain = [at for at in ranked if moves[at].kind not in _REPLIES] or ranked[:1]
    said = {at: _said(moves[at], names) for at in certain}
    if sum(map(_size, said.values())) > MAX_WORDS:
        share = MAX_WORDS // len(certain) * _CHARS_A_WORD // 2
        said = {at: _said(moves[at], names, share) for at in certain}
    room = MAX_WORDS - sum(map(_size, said.values()))
    quotes = [_size(ground_block(ground, names)) for at in ranked for ground in moves[at].grounds]
    room -= min(_QUOTE_ROOM, quotes[0]) if quotes else 0
    for at in ranked[len(certain) :]:
        reply = _said(moves[at], names)
        if _size(reply) <= room:
            said[at], room = reply, room - _size(reply)
    return said


def _rank(move: Move) -> int:
    if move.kind not in _REPLIES:
        return 0
    return 1 if move.how == DefenceType.CONCEDE_AND_PIVOT else 2 + _REPLIES.index(move.kind)


def _said(move: Move, names: Names, most: int | None = None) -> Text:
    words = names.spelled_out(" ".join(move.text.split()) if most is None else opening(move.text, most))
    gap: Span = "\n" if move.title or move.kind is MoveKind.ANSWER else " "
    if _only_quotes(move):
        return text(Bold(label(move, names)), gap, *ground_block(move.grounds[0], names).spans)
    return text(Bold(label(move, names, words)), gap, words)


def _only_quotes(move: Move) -> bool:
    """Whether a move is a short checked quote and nothing more, so that it is shown once."""
    quotes = [ground.quote for ground in move.grounds if ground.checked]
    return len(move.grounds) == 1 and quotes == [move.text] and len(move.text) <= _BARE_QUOTE_CHARS


def _why(move: Move, names: Names) -> str:
    if not move.warrant:
        return ""
    # What people type often has no full stop, and would run into its reason.
    lead = " " if move.text.rstrip("\"'”’)").endswith(_SENTENCE_ENDS) else "\nWhy: "
    return lead + names.spelled_out(" ".join(move.warrant.split()))


def _size(block: Text) -> int:
    """A block's length in words. A label counts as a few at most: it names what the reader has just read."""
    labels = sum(min(_LABEL_WORDS, len(span.text.split())) for span in block.spans if isinstance(span, Bold))
    words = "".join(span for span in block.spans if isinstance(span, str))
    return labels + max(len(words.split()), len(words) // _CHARS_A_WORD)


def _warnings(
    moves: Sequence[Move],
    names: Names,
    fallen: Collection[str],
    shown: Collection[Ground],
    said: Collection[int],
) -> list[str]:
    in_view = {figure for at in said for figure in moves[at].unsourced_figures}
    figures = dict.fromkeys(figure for move in moves for figure in move.unsourced_figures)
    grounds = [ground for move in moves for ground in move.grounds]
    unchecked = sum(not ground.checked and ground not in shown for ground in grounds)
    gone = sorted({ground.evidence for ground in grounds if ground.evidence in fallen})
    found = {
        "Not in the sources": [f if f in in_view else f"{f} (in Details)" for f in figures],
        "Unchecked": [counted(unchecked, "quote")] if unchecked else [],
        "No longer counts": [names.with_id(key) for key in gone],
        "Leans on analogy": [move.id for move in moves if move.id and move.overlong_analogy],
    }
    warnings = [f"{warning}: {listed(items)}" for warning, items in found.items() if items]
    # A large model lists assumptions for nearly every claim, so only those with no quote are pointed out.
    assumed = [move.id for move in moves if move.id and move.assumptions and not move.grounds]
    return [*warnings, f"No source, only assumptions: {listed(assumed)}"] if assumed else warnings


def _rest(moves: Sequence[Move], said: dict[int, Text], names: Names, shown: Collection[Ground]) -> list[str]:
    """Count what was left out."""
    hidden = [move.kind for at, move in enumerate(moves) if at not in said]
    rest = [counted(hidden.count(kind), _NOUNS.get(kind, kind)) for kind in _REPLIES if kind in hidden]
    quotes = {ground.quote for move in moves for ground in move.grounds} - {ground.quote for ground in shown}
    rest += [counted(len(quotes), "quote")] if quotes else []
    shortened = any(block != _said(moves[at], names) for at, block in said.items())
    return [*rest, "the rest of the text"] if shortened else rest
