"""Finding the sentences of the evidence that are worth a slow model's time."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.agents.small_steps.options import Option
from bot.agents.small_steps.wording import content, repeats
from bot.rules.text.passages import relevance, terms
from bot.rules.text.quotes import prepare
from bot.rules.topic.drafts import GroundDraft

FACTS_PER_SIDE = 7

_CHARS = (20, 260)
_LEAST_TERMS = 5
_FINALISTS = 200
_HIDDEN = re.compile(
    r"\A---\n.*?\n---$|^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|<!--.*?(?:-->|\Z)",
    re.DOTALL | re.MULTILINE,
)
_RULE = re.compile(r"[\s|:+]*([-=~^*_#'\"`+])\1{2,}[-=\s|:+]*")
_HEADING = re.compile(r"#{1,6} +(.*)")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)]|#\.) +")
_FIELD = re.compile(r":?[A-Z][\w-]*(?: \w+)?: |:[\w -]+: ")
# Not `text.sentences`: that keeps a quotation's sentences together, and each must be weighed alone.
_SENTENCE_BREAK = re.compile(
    r"(?<=[.!?؟])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[DM]r\.) (?![a-z])|(?<=[。！？])"
)
_LEANS_ON_CONTEXT = re.compile(
    r"(?:this|that|these|those|it|they|he|she|such|so|and|or|also|for example|instead|see|note)\b"
    r"|.*\b(?:above|below|following|latter|former)\b",
    re.IGNORECASE,
)
_SPECIFIES = re.compile(r"\b(?:MUST|SHOULD|MAY|SHALL)\b|https?:|[{}=\\]")
_WEIGHS = re.compile(
    r"\b(?:advantage|bad|benefit|better|burden|cannot|cheap|complex|complicat|confus|cost|delay|difficult|"
    r"downside|drawback|eas[iy]|error|expensive|fail|familiar|fast|flexib|good|hard|improv|limit|los[est]|"
    r"overhead|problem|reliab|risk|safe|save|simpl|slow|unfamiliar|unreliab|worse)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Fact:
    """A sentence that passes the quote check, with the heading that it stands under."""

    evidence: str
    quote: str
    heading: str = ""

    @property
    def ground(self) -> GroundDraft:
        return GroundDraft(evidence=self.evidence, quote=self.quote)


def closest(asked: str, facts: Sequence[Fact], besides: str = "") -> Fact | None:
    """The fact that shares most words with `asked`, not counting the words of `besides`."""
    wanted = content(asked) - content(besides)
    best = max(facts, key=lambda fact: len(content(fact.quote) & wanted), default=None)
    return best if best and content(best.quote) & wanted else None


def named(text: str, options: Sequence[Option]) -> list[int]:
    """Which of the options a text mentions."""
    words = content(text)

    def mentions(name: str) -> bool:  # "Rent" is also in "rental", but "Java" is not in "JavaScript".
        return name in words or any(f"{name}{ending}" in words for ending in ("al", "er"))

    return [number for number, option in enumerate(options) if any(map(mentions, option.names))]


@lru_cache(maxsize=8)
def shortlist(
    question: str, options: tuple[Option, ...], sources: tuple[tuple[str, str], ...], most: int = 0
) -> tuple[Fact, ...]:
    """The most promising sentences, spread over the documents and over the options that they mention."""
    facts = [fact for evidence, text in sources for fact in sentences(evidence, text)]
    query = " ".join(content(" ".join((question, *(option.label for option in options)))))
    matches = relevance(query, [" ".join(content(fact.quote)) for fact in facts])
    best = max(matches, default=0) or 1
    promise = {fact: match / best + _promise(fact.quote) for fact, match in zip(facts, matches, strict=True)}
    finalists = sorted(promise, key=lambda fact: -promise[fact])[:_FINALISTS]
    about = {fact: tuple(named(fact.quote, options)) for fact in finalists}
    texts = dict(sources)
    taken: Counter[object] = Counter()
    chosen: list[Fact] = []
    while finalists and len(chosen) < (most or FACTS_PER_SIDE * len(options)):
        fact = max(
            finalists,
            key=lambda f: promise[f] + 0.5 * bool(about[f]) - 0.1 * (taken[f.evidence] + taken[about[f]]),
        )
        finalists.remove(fact)
        if repeats(fact.quote, (other.quote for other in chosen)):
            continue
        if span := prepare(texts[fact.evidence]).find(fact.quote):
            chosen.append(replace(fact, quote=span.shown))
            taken.update((fact.evidence, about[fact]))
    return tuple(chosen)


def _promise(sentence: str) -> float:
    """A sentence makes a good quote if it weighs something up and can be understood alone."""
    weighs = min(2, len(_WEIGHS.findall(sentence))) * 0.4 + 0.2 * bool(re.search(r"\d%|[$€£]\d", sentence))
    awkward = bool(_LEANS_ON_CONTEXT.match(sentence)) + bool(_SPECIFIES.search(sentence))
    return weighs - 0.7 * awkward - len(sentence) / (2 * _CHARS[1])


def sentences(evidence: str, text: str) -> Iterator[Fact]:
    for heading, paragraph in _paragraphs(text):
        for sentence in _SENTENCE_BREAK.split(" ".join(paragraph.split())):
            fits = _CHARS[0] <= len(sentence) <= _CHARS[1] and len(terms(sentence)) >= _LEAST_TERMS
            if fits and not sentence.endswith((":", "?", ",")) and sentence.count("(") == sentence.count(")"):
                yield Fact(evidence, sentence, heading)


def _paragraphs(text: str) -> Iterator[tuple[str, str]]:
    """Prose, list items and table rows, each with its heading. Code and metadata are left out."""
    heading, in_list = "", False
    for block in re.split(r"\n\s*\n", _HIDDEN.sub("\n\n", text)):
        lines = block.strip("\n").split("\n")
        indented = lines[0].startswith(("\t", "  "))
        if indented and not (in_list and (_ITEM.match(lines[0]) or block.rstrip().endswith("."))):
            continue
        if lines[0].startswith((".. ", ">>>")) or sum(bool(_FIELD.match(line)) for line in lines) > 2:
            in_list = False
            continue
        in_list = indented or any(_ITEM.match(line) for line in lines)
        rows = len(lines) > 2 and len({line.count(",") for line in lines} - {0}) == 1 and ", " not in block
        parts = [""]
        for line, below in zip(lines, [*lines[1:], ""], strict=True):
            if _RULE.fullmatch(line) or (line.startswith("|") and _RULE.fullmatch(below)):
                continue
            if (marked := _HEADING.match(line)) or _RULE.fullmatch(below):
                yield from ((heading, part) for part in parts)
                heading, parts = marked[1] if marked else line, [""]
            elif (item := _ITEM.match(line)) or line.startswith("|") or rows:
                parts.append(line[item.end() if item else 0 :].strip("| "))
            else:
                parts[-1] += f" {line.removeprefix('>')}"
        yield from ((heading, part) for part in parts)
