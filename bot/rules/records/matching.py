"""How well a record fits a question, by meaning and by words.

Records are rated against each other only after the access gate, and no count is kept over the whole log, so a
private record cannot move another's rank. docs/figures.md says how the numbers were chosen.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from bot.rules.records.gist import gist
from bot.rules.records.record import Record
from bot.rules.records.search_terms import mostly_among, share, terms
from bot.rules.text.markup import seen
from bot.rules.text.passages import passages
from bot.rules.values import ERASED, shorten

PASSAGES_VERSION = 1
"""Raise this with any change to `passages_of`, so that stored vectors are remade."""

ANY_QUESTION = "What did we decide, and why did we choose it?"

ANSWERS = 0.30
"""The least fit at which a record is given as the answer."""
NEARLY = 0.2
"""The least fit at which a record is named beside an answer, or as the nearest when there is none."""
SAME_QUESTION = 0.6
"""The least fit of a precedent. It is higher, since nobody asked for one, and it becomes evidence."""

_RARE_WORDS, _WORDS_RANGE, _MISSING_NAME, _PER_PASSAGE = 0.3, 0.2, 0.1, 0.02
_PASSAGE_CHARS, _PART_CHARS, _MOST_PASSAGES, _MOST_OPTIONS, _MOST_TERMS = 300, 1_500, 16, 6, 24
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


class Candidate(NamedTuple):
    """A record's terms, and the cosine of the closest of its `passages`. It has none until it is indexed."""

    subject: frozenset[str]
    text: frozenset[str]
    cosine: float = 0
    passages: int = 0


def subject_of(question: Sequence[float], any_question: Sequence[float]) -> list[float]:
    """A question's vector without what it shares with `ANY_QUESTION`, which would match any record's talk."""
    shared = sum(a * b for a, b in zip(question, any_question, strict=True))
    rest = [a - shared * b for a, b in zip(question, any_question, strict=True)]
    length = math.hypot(*rest) or 1
    return [number / length for number in rest]


def fits(asked: Wording, candidates: Sequence[Candidate]) -> list[float]:
    """Rate each candidate. A term counts for more, the fewer of them have it."""
    scale = len(candidates) + 1
    spread = Counter(term for each in candidates for term in each.text.intersection(asked.terms))
    rarity = {term: math.log(scale / count, scale) for term, count in spread.items()}
    return [max(_by_meaning(asked, each, rarity), _by_words(asked, each)) for each in candidates]


def _by_meaning(asked: Wording, record: Candidate, rarity: Mapping[str, float]) -> float:
    if not record.passages:
        return 0
    shared = sum(rarity[term] * share(asked.terms, [term]) for term in asked.terms if term in record.text)
    luck = _PER_PASSAGE * math.log(record.passages)  # A long record has more chances to come close.
    # To a small model one product is much like another, so a record should have the name that was asked for.
    lacks_a_name = not asked.names <= record.text
    return record.cosine + _RARE_WORDS * shared - luck - _MISSING_NAME * lacks_a_name


def _by_words(asked: Wording, record: Candidate) -> float:
    """Most of the words in a record's subject always count. Weaker matches do only if it has no vectors."""
    shared, on_subject = share(asked.terms, record.text), share(asked.terms, record.subject)
    if mostly_among(asked.terms, record.subject):
        return SAME_QUESTION + _WORDS_RANGE * (on_subject - 0.5)
    if record.passages or shared + on_subject <= 0.5:
        return 0
    if shared == 1:
        return ANSWERS + _WORDS_RANGE * on_subject
    return NEARLY + (ANSWERS - NEARLY) * (shared + on_subject) / 2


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
    options = islice(record.options.values(), _MOST_OPTIONS)
    told = [gist(decision.text), *islice(_packed(parts), _MOST_PASSAGES), *options]
    # The title goes before each, since a passage seldom repeats what it is about.
    title = shorten(record.question, _PASSAGE_CHARS)
    return list(dict.fromkeys([record.question, *(f"{title}. {text}" for text in told)]))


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
