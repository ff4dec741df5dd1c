"""The English that code adds round a model's words, and the checks on those words."""

import re
from collections.abc import Iterable
from functools import cache

from bot.rules.text.figures import unsourced_figures
from bot.rules.text.passages import terms


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


VERBS = word_set(
    "accept add adopt allow ask automate ban build buy cancel change charge choose close continue cut delay "
    "delete deploy do drive drop end expand extend fix fly give go hire hold host invest keep launch lease "
    "leave let lower make merge migrate move offer outsource patch pay pick postpone publish put raise "
    "rebuild reduce refactor reject release remain remove renew rent repair replace require retire return "
    "rewrite run self-host sell send ship skip split start stay stick stop store switch take train try turn "
    "upgrade use wait work write"
)
PREPOSITIONS = word_set("as at by for from in into of on onto to with")
FILLERS = PREPOSITIONS | word_set(
    "a also an and any are be because been both but can could did do does has have how i if is it its may "
    "more my no not or our should so such than that the their them then there these they this those us was "
    "we were what when which who why will would you your"
)

NOTHING_AGAINST = "I have nothing new against that, but do not accept that it decides the question."

_OPENERS = word_set(
    "after all another before during each every few last many most one only over several since some three two"
)
_SAME_FROM = 0.75
_CLAUSE_END = re.compile(r"[;,] (?=(?:and|as|but|so|which|while|making|indicating|allowing|ensuring)\b)|; ")
_NUMBER_WORD = re.compile(
    r"\b(?:three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|(?:twen|thir|for|fif)ty|hundred|thousand|"
    r"[mb]illion|half|twice|double|triple|percent)",
    re.IGNORECASE,
)
_SCAFFOLD = re.compile(r"^of |\b(?:fact|question|argument):", re.IGNORECASE)
_NOT_AN_END = re.compile(r"(?:\b(?:e\.g|i\.e|vs|approx)|: 1)\.$")
_LEAST_WORDS = 3
_LONG_CHARS = 150


@cache
def _filler_terms() -> frozenset[str]:
    return frozenset(terms(" ".join(FILLERS)))


def content(text: str) -> set[str]:
    """The terms that carry a text's meaning."""
    return set(terms(text)) - _filler_terms()


def joined(start: str, rest: str) -> str:
    return f"{start}{rest}" if rest.startswith(("'", "’", ",")) else f"{start} {rest}".strip()


def capital(text: str) -> str:
    """Start a sentence, leaving a name such as iOS alone."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def inline(text: str) -> str:
    """Make a sentence part of another. Its first word keeps its capital unless it is surely no name."""
    first = text.split(" ")[0].casefold()
    known = FILLERS | VERBS | _OPENERS
    common = first in known or re.fullmatch(r"\w{3,}(?:ing|ed|ly|ers|ions)", first)
    return (text[0].lower() + text[1:] if common and first != "i" else text).rstrip(".!。")


def reason_of(claim: str) -> str:
    """What follows "We should … because", or else the whole claim."""
    return inline(re.sub(r"^(?:we should|the answer is) .*? because ", "", claim, flags=re.IGNORECASE))


def standalone(claim: str) -> str:
    """A claim's reason, or the whole claim if the reason needs it to say what "it" is."""
    reason = reason_of(claim)
    return inline(claim) if re.match(r"(?:it|its|they|their)\b", reason) else reason


def whole_sentence(text: str) -> str:
    """The model's words up to a full stop, or up to a clause's end if they ramble; else nothing."""
    text = " ".join(text.split()).lstrip(":,-–— ")
    ended = text.endswith((".", "!", "。")) and not _NOT_AN_END.search(text)
    if not ended or len(text) > _LONG_CHARS:
        clauses = [text[: end.start()] for end in _CLAUSE_END.finditer(text) if end.start() <= _LONG_CHARS]
        text = clauses[-1] if clauses else text * ended
    balanced = text.count("(") == text.count(")") and text.count('"') % 2 == 0
    sound = balanced and len(terms(text)) >= _LEAST_WORDS and not _SCAFFOLD.search(text)
    return text.rstrip(".!。") if sound else ""


def invents_figures(text: str, known: str) -> bool:
    """Whether `text` has a figure, in digits or in words, that `known` lacks."""
    spelled = {word.casefold() for word in _NUMBER_WORD.findall(text)}
    return bool(unsourced_figures(text, [known])) or any(w not in known.casefold() for w in spelled)


def repeats(text: str, said: Iterable[str]) -> bool:
    """Whether one of `said` already holds nearly all that `text` says."""
    words = content(text)
    return any(len(words & content(earlier)) >= _SAME_FROM * len(words) for earlier in said)
