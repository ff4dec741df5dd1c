"""Who stands where, and the remarks that a ruling rests on."""

from collections.abc import Iterable, Mapping, Sequence

from bot.cards.blocks import Block, Bold, Span, joined, named, quote, small, text
from bot.rules.text.sentences import opening
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Listening
from bot.rules.topic.positions import Position
from bot.rules.topic.remarks import Cited
from bot.rules.values import shorten

_MOST_QUOTED, _MOST_NAMED = 4, 20
_WORDS_CHARS, _LONGEST_SENTENCE = 160, 400
_NOTICES = {
    Listening.REPLIES: "Replies in this thread count: Moot keeps them in the transcript under your name. "
    "Delete one and Moot erases it.",
    Listening.MENTIONS: "Moot cannot read plain replies here. To have yours kept in the transcript under "
    "your name, mention Moot in it or use Add a remark.",
}


def position_blocks(
    positions: Sequence[Position], markers: Mapping[str, str], *, full: bool = False
) -> list[Block]:
    """Each option's people with their words. `markers` has each option's emoji, if any, by its text.

    Unless it is `full`, a long list is cut. A model's reading is never shown without its words.
    """
    blocks: list[Block] = []
    for option, marker in markers.items():
        people = [position for position in positions if position.option == option]
        worded = sorted((position for position in people if position.words), key=lambda p: p.read)
        quoted = worded if full else worded[:_MOST_QUOTED]
        only_named = [p for p in people if not p.read and p not in quoted][: None if full else _MOST_NAMED]
        names: list[list[Span]] = [[named(position.who)] for position in only_named]
        if rest := len(people) - len(quoted) - len(only_named):
            names.append([f"{rest:,} more"])
        own = [position_line(position, full=full) for position in quoted if not position.read]
        read = [position_line(position, full=full) for position in quoted if position.read]
        if names:
            (own if only_named or not read else read).append(["• ", *joined(names, ", ")])
        heading = f"{marker} For “{option}”".lstrip()
        lines: list[list[Span]] = [[Bold(heading), ", as Moot reads it:"], *read]
        if own:
            lines = [[Bold(f"{heading}:")], *own]
            lines += [["And, as Moot reads it:"], *read] if read else []
        if people:
            blocks.append(text(*joined(lines, "\n")))
    return blocks


def listening_notice(debate: Debate) -> list[Block]:
    return [small(_NOTICES[debate.plan.listening])] if debate.listens else []


def cited_blocks(cited: Iterable[Cited], *, full: bool) -> list[Block]:
    return [
        quote(
            "💬 ",
            named(remark.who),
            f" says “{_glance(remark.text, full=full)}”",
            " (edited)" if remark.edited else "",
        )
        for remark in cited
    ]


def position_line(position: Position, *, full: bool) -> list[Span]:
    # All of a reading's words are shown, since the sentence that was cut could be the one that matters.
    words = _glance(position.words, full=full or (position.read and len(position.words) <= _LONGEST_SENTENCE))
    return ["• ", named(position.who), f": “{words}”"]


def _glance(words: str, *, full: bool) -> str:
    line = " ".join(words.split())
    if full:
        return line
    shown = shorten(opening(line, _WORDS_CHARS), _LONGEST_SENTENCE)
    return shown if shown == line or shown.endswith("…") else f"{shown} …"
