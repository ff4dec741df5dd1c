"""How well a record fits a question, by meaning and by words.

A fit depends on the question and that one record. Nothing is counted across records, as BM25 would, so a
private record cannot move another's rank. docs/eval.md says how the numbers were chosen.
"""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from bot.rules.records.gist import gist
from bot.rules.records.record import Record
from bot.rules.records.search_terms import mostly_among, share, terms
from bot.rules.text.markup import seen
from bot.rules.text.passages import passages
from bot.rules.values import ERASED

PASSAGES_VERSION = 1
"""Raise this with any change to `passages_of`, so that stored vectors are remade."""

ANY_QUESTION = "What did we decide, and why did we choose it?"

ANSWERS = 0.32
"""The least fit at which a record is given as the answer."""
NEARLY = 0.2
"""The least fit at which a record is named beside an answer, or as the nearest when there is none."""
SAME_QUESTION = 0.52
"""The least fit of a precedent. It is higher, since nobody asked for one, and it becomes evidence."""

_WORDS_RANGE, _MISSING_NAME, _PER_PASSAGE = 0.2, 0.1, 0.02
_PASSAGE_CHARS, _PART_CHARS, _MOST_PASSAGES, _MOST_TERMS = 300, 1_500, 16, 24
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w*[a-z]\w*")
# Words that ask about any decision, beyond those that no search looks for.
_ASKING = re.compile(
    r"\b(?:chose|chosen|went|agreed?|settled?|consider(?:ed)?|happened|decisions?|reasons?|ever|"
    r"any ?more|(?:did|does|is|are|was|were|have|has|can|won)n?['’]t)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Wording:
    """A question's terms. `names` are those written with a capital, such as Datadog."""

    terms: tuple[str, ...]
    names: frozenset[str]

    @classmethod
    def of(cls, question: str) -> "Wording":
        question = _ASKING.sub(" ", question)
        return cls(tuple(terms(question)[:_MOST_TERMS]), frozenset(terms(" ".join(_NAME.findall(question)))))


class Closeness(NamedTuple):
    """The cosine between a question and the closest of a record's `passages`."""

    cosine: float
    passages: int


def subject_of(question: Sequence[float], any_question: Sequence[float]) -> list[float]:
    """A question's vector without what it shares with `ANY_QUESTION`, which would match any record's talk."""
    shared = sum(a * b for a, b in zip(question, any_question, strict=True))
    rest = [a - shared * b for a, b in zip(question, any_question, strict=True)]
    length = math.hypot(*rest) or 1
    return [number / length for number in rest]


def fit(asked: Wording, subject: Collection[str], text: Collection[str], near: Closeness | None) -> float:
    """Rate a record by its meaning, if that is known, or by its terms, whichever is higher."""
    shared, on_subject = share(asked.terms, text), share(asked.terms, subject)
    if mostly_among(asked.terms, subject):
        by_words = SAME_QUESTION + _WORDS_RANGE * (on_subject - 0.5)
    elif shared == 1 and (near is None or asked.names):
        by_words = ANSWERS + _WORDS_RANGE * on_subject
    elif near is None and shared + on_subject > 0.5:
        by_words = NEARLY + (ANSWERS - NEARLY) * (shared + on_subject) / 2
    else:
        by_words = 0
    if near is None:
        return by_words
    # To a small model one product is much like another, so a record should have the name that was asked for.
    lacks_a_name = any(name not in text for name in asked.names)
    luck = _PER_PASSAGE * math.log(near.passages)  # A long record has more chances to come close.
    return max(by_words, near.cosine - luck - _MISSING_NAME * lacks_a_name)


def passages_of(record: Record) -> list[str]:
    """The texts that stand for a record's meaning, a vector each. Of a long part, only the beginning."""
    if record.question == ERASED:
        return []
    decision, ruling = record.decision, record.ruling
    parts = [
        decision.reason,
        record.context,
        decision.text,
        record.consequences,
        "; ".join(record.options.values()),
        "\n\n".join(reason.text for reason in ruling.reasons) if ruling else "",
        "\n\n".join(claim.text for claim in record.claims),
    ]
    whole = [record.question, f"{record.question}. {gist(decision.text)}"]
    return list(dict.fromkeys([*whole, *islice(_packed(parts), _MOST_PASSAGES)]))


def _packed(parts: list[str]) -> Iterator[str]:
    """Cut the parts into passages, without their markup. Short neighbours share one."""
    packed = ""
    for part in parts:
        for passage in passages(seen(part[:_PART_CHARS]).text, _PASSAGE_CHARS):
            if packed and len(packed) + len(passage) >= _PASSAGE_CHARS:
                yield packed
                packed = ""
            packed = " ".join([*packed.split(), *passage.split()])
    if packed:
        yield packed
