"""Cutting typed text into words, forgiving what keyboards and phones do to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_DOUBLE, _SINGLE = '"“”„«»', "'‘’"
# A quote opens only at the start of a word and closes only at the end of one, so "don't" is a word.
_QUOTED = rf"[{_DOUBLE}](?P<double>.*?)[{_DOUBLE}](?=\s|$)|[{_SINGLE}](?P<single>.*?)[{_SINGLE}](?=\s|$)"
_WORD = re.compile(rf"{_QUOTED}|[-—–]+[\w-]+=|(?:<@[^<>]*>|\S)+", re.DOTALL)


@dataclass(frozen=True)
class Word:
    """`raw` is the word as typed, with its quotes and the space after it."""

    text: str
    raw: str
    quoted: bool = False


def from_text(text: str) -> list[Word]:
    found = list(_WORD.finditer(text))
    ends = [match.start() for match in found[1:]] + [len(text)]
    words = []
    for match, end in zip(found, ends, strict=False):
        inside = match["double"] if match["double"] is not None else match["single"]
        words.append(
            Word(match[0] if inside is None else inside, text[match.start() : end], inside is not None)
        )
    return words


def from_arguments(arguments: Sequence[str]) -> list[Word]:
    """A shell has already done the quoting, so every argument is one whole value."""
    words = []
    for argument in arguments:
        if flag := re.fullmatch(r"(--[\w-]+=)(.*)", argument, re.DOTALL):
            words += [Word(flag[1], flag[1]), Word(flag[2], f"{flag[2]} ", quoted=True)]
        else:
            words.append(
                Word(argument, f"{argument} ", quoted=not argument or bool(re.search(r"\s", argument)))
            )
    return words


def as_typed(words: Sequence[Word]) -> str:
    """Several words as the one text that they were typed as."""
    return words[0].text if len(words) == 1 else "".join(word.raw for word in words).strip()


def split_pair(text: str) -> tuple[str, str]:
    """Split `P1=because`, `P1: because` or `P1="because"` into its key and its value."""
    pair = re.fullmatch(r"\s*([\w-]+)\s*[=:]\s*(.*)", text, re.DOTALL)
    return (pair[1], as_typed(from_text(pair[2]))) if pair else ("", text)
