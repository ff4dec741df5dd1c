"""Cutting typed text into words, forgiving what keyboards and phones do to it.

Anybody can paste 40,000 characters, so every step here takes time in proportion to the text.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

_DOUBLE, _SINGLE = '"“”„«»', "'‘’"
_WORD = re.compile(r"\s*+([-—–]++[\w-]++=|(?:[^\s<]++|<@[^<>]*+>|<)++)\s*+")
_FLAG = r"(?<!\S)(?:--|[—–])[A-Za-z]"


class Word(NamedTuple):
    """`raw` is the word as typed, with its quotes and the space after it."""

    text: str
    raw: str
    quoted: bool = False


def from_text(text: str) -> list[Word]:
    """A quote opens only at the start of a word and closes only at the end of one, so "don't" is a word."""
    closing = _closing_marks(text, _DOUBLE) | _closing_marks(text, _SINGLE)
    words, at = [], 0
    while word := _WORD.match(text, at):
        start = word.start(1)
        if start in closing:
            end = closing[start]
            at = _after_space(text, end + 1)
            words.append(Word(text[start + 1 : end], text[start:at], quoted=True))
        else:
            at = word.end()
            words.append(Word(word[1], text[start:at]))
    return words


def _after_space(text: str, at: int) -> int:
    while text[at : at + 1].isspace():
        at += 1
    return at


def _closing_marks(text: str, marks: str) -> dict[int, int]:
    """For each mark that can open a quoted word, where that word's closing mark is."""
    word_ends = [mark.start() for mark in re.finditer(rf"[{marks}](?!\S)", text)]
    if not word_ends:
        return {}
    pairs, closing = _pairs(text, marks), {}
    for mark in re.finditer(rf"(?<![^\s=])[{marks}]", text):
        start = mark.start()
        if start not in pairs:  # The marks do not pair up, so the first that ends a word closes it.
            if (first := bisect_right(word_ends, start)) < len(word_ends):
                closing[start] = word_ends[first]
        elif _ends_a_word(text, pairs[start]):
            closing[start] = pairs[start]
    return closing


def _pairs(text: str, marks: str) -> dict[int, int]:
    """Pair quotation marks as brackets are paired, so that a quote can hold a quotation.

    A closing mark that is left over shows that the quote before it goes on: "27" screens".
    """
    pairs: dict[int, int] = {}
    opened: list[int] = []
    last = None  # The opening mark of the quote that may yet go on.
    for mark in re.finditer(rf"[{marks}]|{_FLAG}", text):
        at = mark.start()
        if mark[0] not in marks:
            last = None
        elif _opens(text, at, opened):
            opened.append(at)
        elif text[at + 1 : at + 2].isalnum():
            continue
        elif opened:
            start = opened.pop()
            pairs[start] = at
            inside_last = (
                last is not None and _may_be_text(text, pairs[last]) and start > pairs[last] + len('" ')
            )
            if not opened and not inside_last:
                last = start
        elif last is not None and (_may_be_text(text, pairs[last]) or not _may_be_text(text, at)):
            pairs[last] = at
    return pairs


def _opens(text: str, at: int, opened: list[int]) -> bool:
    before = text[at - 1] if at else " "
    starts_a_word = before.isspace() or before in "=([" or opened[-1:] == [at - 1]
    # A mark between spaces closes whatever is open, except the French one: « comme ça ».
    return starts_a_word and (not opened or text[at] == "«" or not _ends_a_word(text, at))


def _ends_a_word(text: str, at: int) -> bool:
    return not text[at + 1 : at + 2].strip()


def _may_be_text(text: str, at: int) -> bool:
    """Whether a mark may stand for inches or feet, or be the apostrophe of “the users' data”."""
    return text[at - 1].isdigit() or (text[at - 1] == "s" and text[at] in _SINGLE)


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
