"""Where sentences end, and showing less of a text without cutting one."""

import re
from collections.abc import Iterator

POSSIBLE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])|\f|\n(?=[ \t]*+(?:\n|(?:[-*•|]|\d++\.)\s))")
"""For cutting a document in place, also at list items and rows. Unlike `sentences`, it cuts in doubt."""

_END = re.compile(r"[.!?؟।]++[\"'”’»)]*+ |[。！？]++[”」』）]*+ ?")
# After these a full stop ends no sentence: an initial, a number such as German "3.", or an abbreviation.
_ABBREVIATED = re.compile(
    r"(?<![\w$€£,'’])(?:[^\W\d]|\d{1,2}|vs|cf|ca|approx|incl|excl|no|nr|fig|sec|pp|dr|mrs?|ms|prof|st|inc|ltd"
    r"|co|bzw|ggf|vgl|mio|mrd|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\Z",
    re.IGNORECASE,
)
_LONGEST_ABBREVIATION = 8
_OPENERS, _CLOSERS = "(“«「", ")”»」"


def sentences(text: str) -> Iterator[str]:
    """Yield the sentences of `text`, which join to give it on one line. In doubt, two count as one."""
    line, start, seen, depth = " ".join(text.split()), 0, 0, 0
    for end in _END.finditer(line):
        stretch, seen = line[seen : end.end()], end.end()
        depth = max(0, depth + sum(map(stretch.count, _OPENERS)) - sum(map(stretch.count, _CLOSERS)))
        before = line[max(0, end.start() - _LONGEST_ABBREVIATION) : end.start()]
        abbreviated = end[0] == ". " and _ABBREVIATED.search(before)
        if not (depth or abbreviated or end[0].startswith("..") or line[seen : seen + 1].islower()):
            yield line[start:seen]
            start = seen
    if line[start:]:
        yield line[start:]


def opening(text: str, most: int = 0) -> str:
    """The first sentence of `text`, and as many more as fit in `most` characters."""
    kept = ""
    for sentence in sentences(text):
        if kept and len(kept) + len(sentence.rstrip()) > most:
            break
        kept += sentence
    return kept.rstrip()


def asking(question: str, most: int) -> str:
    """A question on one line. If it is longer than `most`, only the sentence that asks."""
    parts = list(sentences(question))
    questions = [part.rstrip() for part in parts if part.rstrip().endswith(("?", "？", "؟"))]
    return questions[0] if questions and sum(map(len, parts)) > most else opening(question, most)
