"""The few sentences of a long decision that say what was decided."""

import re

from bot.rules.records.lists import as_sentences
from bot.rules.text.markup import seen
from bot.rules.text.passages import passages
from bot.rules.text.sentences import opening
from bot.rules.values import shorten

_SHORT_CHARS, _LONGEST_SENTENCE = 300, 500
# Not `text.sentences`: that joins "We chose plan B." to the next, whose "not" would read as a refusal.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\d\.)\s+|(?<=[。！？])")
_CHOICE = re.compile(
    r"\b(?:chose|chosen|decided|selected|opted|agreed|settled on|went with)\b", re.IGNORECASE
)
_INTENT = re.compile(r"\bwe(?: will|['’]ll| shall| are going to| are using)\b", re.IGNORECASE)
_REFUSAL = re.compile(
    r"\b(?:against|not|never|rejected|discounted|ruled out|dismissed)\b|n['’]t\b", re.IGNORECASE
)
_WEIGHING = re.compile(r"\b(?:options?|alternatives?|approaches|considered|discussed)\b", re.IGNORECASE)


def in_brief(decision: str, *, imported: bool) -> str:
    """A decision as cards show it. Only a document has markup: typed, __init__ and <div> are words."""
    if imported:
        return gist(as_sentences(decision))
    return shorten(opening(decision, _SHORT_CHARS), _LONGEST_SENTENCE)


def gist(decision: str) -> str:
    """Begin at the sentence that states the choice, since some records first go through what was rejected."""
    if len(decision) <= _SHORT_CHARS:
        return " ".join(seen(decision).text.split())
    parts = passages(decision, len(decision))
    prose = (seen(part).text for part in parts if not part.startswith(("#", "```", "|")))
    sentences = [
        " ".join(each.split()) for part in prose for each in _SENTENCE_END.split(part) if each.strip()
    ]
    kept, *rest = sentences[_choice(sentences) :] or [decision]
    for sentence in rest:
        if len(kept) + 1 + len(sentence) > _SHORT_CHARS or sentence.endswith(":"):
            break
        kept += f" {sentence}"
    return shorten(kept, _LONGEST_SENTENCE)


def _choice(sentences: list[str]) -> int:
    """The place of the sentence that states the choice: the first, unless that opens a survey of options."""
    if not any(map(_WEIGHING.search, sentences[:2])):
        return 0
    places = (
        at
        for cue in (_CHOICE, _INTENT)
        for at, sentence in enumerate(sentences)
        if cue.search(sentence) and not _REFUSAL.search(sentence)
    )
    return next(places, 0)
