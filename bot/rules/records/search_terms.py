"""The terms by which a record is found, and how closely it matches a search.

Terms are made here and not by the database, so that SQLite and PostgreSQL find exactly the same.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from bot.rules.records.record import Record, account
from bot.rules.text.stems import stem
from bot.rules.values import shorten

TERMS_VERSION = 2
"""Raise this with any change to how terms are made. Moot remakes older stored terms when it starts."""

MOST_TERMS = 20_000
"""Of one record. PostgreSQL's text vectors hold a megabyte."""

_DECISION_CHARS = 240

# Thai and Lao, kana, Han and Hangul, which are indexed in overlapping pairs of characters.
_UNSPACED = "\u0e00-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # Their vowel signs are not word characters to `re`.
_WORD = re.compile(rf"(?P<run>[{_UNSPACED}]+)|(?:[{_INDIC}]|[^\W_{_UNSPACED}])+")
_PAIR = re.compile(rf"[{_UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u00ad]")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_LANGUAGE_NAME = re.compile(r"\b([a-z])(\+\+|#)")
_SYNONYMS = {"postgresql": "postgres", "k8s": "kubernetes", "db": "database", "dbs": "database"}

# Grammar, and the words that any question about a decision has.
_COMMON_WORDS = """
    a about after again all also an and any are as at be because been before being both but by can could did
    do does don each either every for from had has have how i if in instead into is it its just let ll may me
    might more most must my no nor not now of off on only onto or other our ours out over own per rather re s
    shall should so some still t than that the their them then there these they this those to too under until
    up us ve versus via vs was we were what when where whether which while who why will with without would
    yes yet you your
    add adopt allow best better choose continue decide go going good keep make move moving need new next
    pick prefer start stay stop switch use used using want way
    au aux avec ce ces dans de des devons devrions doit du en est et faut il l la le les nous ou par pas pour
    que quel quelle qui sur un une utiliser vers
    auf das dem den der die ein eine einen fur im ist mit nicht oder sollen sollten und von wir zu zum zur
    al con debemos deberiamos del el es las los o para por se una usar y
    в и или к ли мы на нам не по с стоит что"""
_VAGUE_WORDS = """
    app application approach build change code data plan platform policy process project replace run service
    strategy structure support system team tool work write"""
_COMMON = frozenset(_COMMON_WORDS.split())
_COMMON_CHINESE = re.compile(
    "我[们們]|[应應][该該]|是否|[还還]是|要不要|使用|[采採]用|需要|可以|什[么麼]|[的了吗嗎呢把]"
)


def terms(text: str) -> list[str]:
    """The distinct terms of `text`, in order: without case, accents, English endings or common words."""
    return list(dict.fromkeys(_terms(text)))


def subject_terms(record: Record) -> list[str]:
    """What the record is about: its question, its options and the gist of its decision."""
    gist = shorten(record.decision.text, _DECISION_CHARS)
    return terms("\n".join([record.question, *record.options.values(), gist]))[:MOST_TERMS]


def all_terms(record: Record) -> list[str]:
    said = (text for claim in record.claims for text in (claim.title, claim.text))
    parts = [record.question, *record.options.values(), *(text for _, text in account(record)), *said]
    return terms("\n".join(parts))[:MOST_TERMS]


def relevance(wanted: Collection[str], title: str, subject: Iterable[str]) -> float:
    """How well a record answers a search. Its title counts most, and a short title more than a long one."""
    titled = terms(title)
    in_title, in_subject = (_weight(set(wanted).intersection(among)) for among in (titled, subject))
    return (in_title + in_subject) / _weight(wanted) + in_title / (_weight(titled) or 1) / 2


def share(wanted: Collection[str], found: Iterable[str]) -> float:
    """From 0 to 1, how much of `wanted` is among `found`."""
    return _weight(set(wanted).intersection(found)) / (_weight(wanted) or 1)


def mostly_among(wanted: Collection[str], found: Iterable[str]) -> bool:
    return share(wanted, found) > 1 / 2


def _weight(among: Iterable[str]) -> float:
    """A word counts 1. A vague one counts half, as does a pair of characters: one word makes several."""
    return sum(0.5 if term in _vague_terms() or _PAIR.match(term) else 1 for term in among)


def _terms(text: str) -> Iterator[str]:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_LETTERS)
    bare = _LANGUAGE_NAME.sub(lambda name: name[1] + ("sharp" if name[2] == "#" else "pp"), bare)
    for word in _WORD.finditer(_COMMON_CHINESE.sub(" ", unicodedata.normalize("NFC", bare))):
        if run := word["run"]:
            yield from (run[at : at + 2] for at in range(len(run) - 1))
        elif word[0] not in _COMMON:
            yield stem(_SYNONYMS.get(word[0], word[0]))


@cache
def _vague_terms() -> frozenset[str]:
    return frozenset(terms(_VAGUE_WORDS))
