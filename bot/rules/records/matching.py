"""How well a record fits a question, by meaning and by words.

A fit depends on the question and that one record. Nothing is counted across records, as BM25 would, so a
private record cannot move another's rank. docs/eval.md says how the numbers were chosen.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from bot.rules.records.gist import gist
from bot.rules.records.record import Record
from bot.rules.records.search_terms import mostly_among, share, terms
from bot.rules.text.markup import seen
from bot.rules.text.passages import passages
from bot.rules.values import ERASED

PASSAGES_VERSION = 1
"""Raise this with any change to `passages_of`, so that stored vectors are remade."""

ANSWERS = 0.38
"""The least fit at which a record is given as the answer."""
NEARLY = 0.25
"""The least fit at which a record is named beside an answer, or as the nearest when there is none."""
SAME_QUESTION = 0.6
"""The least fit of a precedent. It is higher, since nobody asked for one, and it becomes evidence."""

_WORDS_WEIGHT, _MISSING_NAME = 0.2, 0.1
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


def fit(asked: Wording, subject: Collection[str], text: Collection[str], closeness: float | None) -> float:
    """Rate a record by its terms, and by the cosine of its closest passage if that is known.

    Words alone make it a precedent if its subject has most of them, and an answer if its text has them all.
    """
    shared, on_subject = share(asked.terms, text), share(asked.terms, subject)
    by_words = 0.0
    if mostly_among(asked.terms, subject):
        by_words = SAME_QUESTION + _WORDS_WEIGHT * (on_subject - 0.5)
    elif shared == 1 or (closeness is None and on_subject and mostly_among(asked.terms, text)):
        by_words = ANSWERS + _WORDS_WEIGHT * shared * on_subject
    if closeness is None:
        return by_words
    # To a small model one product is much like another, so a record should have the name that was asked for.
    lacks_a_name = any(name not in text for name in asked.names)
    return max(by_words, closeness + _WORDS_WEIGHT * shared - _MISSING_NAME * lacks_a_name)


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
