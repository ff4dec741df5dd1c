"""Reading a question's options from its grammar, and speaking of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.agents.small_steps.wording import FILLERS, PREPOSITIONS, VERBS, capital, content
from bot.rules.topic.policy import MAX_OPTION_CHARS, MAX_SIDES, MIN_SIDES
from bot.rules.values import shorten

YES_OR_NO = ("Yes", "No")

_SHOULD = r"(?:(?:should|shall|do|can|must) (?:we|i)|should (?:the|our) (?:team|company)|is it time to)"
_ASKS_US = re.compile(rf"{_SHOULD} (.+)", re.IGNORECASE)
_OPEN = re.compile(r"(?:what|which|who|where|when|how|why)\b", re.IGNORECASE)
_OR = re.compile(r",? (?:or|vs\.?|versus) ", re.IGNORECASE)
_FOREIGN_OR = re.compile(r",? (?:oder|ou|o|oppure|eller|или|або|lub|czy|veya|أم|أو) |还是|還是|それとも")
_COMPARISON = re.compile(r"(?:is|are) (.+?) (?:\w+er|more \w+|worse) than (.+)", re.IGNORECASE)
_SETTING = re.compile(r" (?:for|as|in|on|when|at|this|next) .+")
_NEGATION = re.compile(r"(?:do not|don['’]t) (.+)", re.IGNORECASE)
_CHANGE = re.compile(r"(?:move|migrate|switch|port|replace|rewrite)\b.*? (?:to|with|in) ([A-Z]\w+)")
_REPLACED = re.compile(r"\b(?:from|off|replace) ([A-Z]\w+)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+")
_SCANNED_CHARS = 50_000
_LEAST_MENTIONS = 3
_SHORT_WORDS = 4
_SPOKEN_CHARS = 100


def read_options(question: str) -> tuple[str, ...]:
    """The options that a question names or implies. An open question has none."""
    # Not `text.sentences`: that reads "it broke. should we move?" as one, and people type like that.
    sentences = re.split(r"(?<=[.?!])(?<!vs\.) ", " ".join(question.split()))
    asked = next((s for s in reversed(sentences) if s.endswith(("?", "？"))), sentences[-1])
    asked = asked.strip("¿?？.! ")
    asked = re.sub(r",? or not$", "", asked, flags=re.IGNORECASE)
    tail = re.split(r": |：| [-–—] ", asked)[-1]
    if _OPEN.match(tail) and _OR.search(tail):
        tail = tail.partition(", ")[2] or tail
    ours = _ASKS_US.search(tail) if not _OPEN.match(tail) else None
    if _OR.search(tail):
        options = _alternatives(ours[1] if ours else tail, acts=bool(ours))
    elif ours:
        options = [ours[1], f"Do not {ours[1]}"]
    elif compared := _COMPARISON.fullmatch(tail):
        options = [compared[1], _SETTING.sub("", compared[2])]
    elif len(parts := _FOREIGN_OR.split(tail)) > 1:
        options = _neighbours(parts)
    else:
        options = []
    return distinct(options) or (() if _OPEN.match(asked) else YES_OR_NO)


def distinct(options: Sequence[str]) -> tuple[str, ...]:
    """Tidy options, or none if they are too few."""
    tidy = (capital(shorten(option, MAX_OPTION_CHARS).strip(" ,.")) for option in options)
    kept = tuple({option.casefold(): option for option in tidy if option}.values())
    return kept[:MAX_SIDES] if len(kept) >= MIN_SIDES else ()


def _alternatives(text: str, *, acts: bool) -> list[str]:
    *heads, last = _OR.split(text)
    parts = [
        re.sub(rf"^{_SHOULD} ", "", p, flags=re.IGNORECASE)
        for h in (*heads, last)
        for p in h.split(", ")
        if p
    ]
    if len(parts) < MIN_SIDES:
        return []
    first = parts[0].split()
    if not acts and first[0].casefold() not in VERBS:
        if first[0].casefold() in FILLERS - {"a", "an", "the", "our"} or len(first) > _SHORT_WORDS:
            return _neighbours(parts)
        return parts if _SETTING.search(parts[0]) else [*parts[:-1], _SETTING.sub("", parts[-1])]
    if len(first) == 1 and first[0].casefold() not in ("wait", "stay", "leave", "stop", "continue"):
        shared = parts[-1].partition(" ")[2]  # Rent or buy the vans.
        return [part if " " in part else f"{part} {shared}" for part in parts]
    if parts[-1].split()[0].casefold() not in VERBS | PREPOSITIONS and not _SETTING.search(parts[0]):
        parts[-1] = _SETTING.sub("", parts[-1])
    return [parts[0], *(_with_verb(part, first) for part in parts[1:])]


def _with_verb(part: str, first: list[str]) -> str:
    """Give "Postgres" the verb of "use Redis", and "on Azure" that of "host it on AWS"."""
    words = part.split()
    if words[0] in VERBS or {"it", "them"} & set(words[1:2]):
        return part
    joints = [at for at, word in enumerate(first) if word in PREPOSITIONS]
    shared = joints[-1] + (words[0] not in PREPOSITIONS) if joints else 1
    return " ".join((*first[:shared], *words))


def _neighbours(parts: Sequence[str]) -> list[str]:
    """Where the grammar is unknown, the words next to the "or" are the best guess."""
    first, last = parts[0].split(", "), parts[-1].split()
    if not (first[0].split() and last):
        return []
    if len(first[0].split()) == 1 or first[0].split()[-1][0].isupper() or len(last) == 1:
        return [first[0].split()[-1], *first[1:], *parts[1:-1], last[0]]
    return list(parts)


@dataclass(frozen=True)
class Option:
    """How a side's option is spoken of.

    Attributes:
        position: A clause such as "we should move it to Postgres".
        label: The words that set it apart, such as "Postgres".
        names: The terms by which a sentence refers to this option and to no other.
        against: It is the "no" to a plan.
    """

    position: str
    label: str
    names: frozenset[str] = frozenset()
    against: bool = False


def describe(question: str, options: Sequence[str], evidence: Iterable[str] = ()) -> tuple[Option, ...]:
    texts = [shorten(option, _SPOKEN_CHARS).rstrip(".") or "?" for option in options]
    folded = [text.casefold() for text in texts]
    if sorted(folded) == ["no", "yes"]:
        implied = read_options(question)
        if len(implied) != MIN_SIDES or not _NEGATION.match(implied[1]):
            return tuple(Option(f"the answer is {t}", "answering yes", against=t == "no") for t in folded)
        texts = [shorten(implied[text == "no"], _SPOKEN_CHARS) for text in folded]
    acts = [_act(question, text) for text in texts]
    if len(acts) == MIN_SIDES and sum(act.startswith("not ") for act in acts) == 1:
        plan = next(act for act in acts if not act.startswith("not "))
        if not (change := _new_and_old(plan, evidence)):
            return tuple(Option(f"we should {a}", f"the plan to {plan}", against=a != plan) for a in acts)
        labels = [change[act != plan] for act in acts]
    else:
        labels = [_key_words(text, texts) for text in texts]
    return tuple(
        Option(f"we should {act}", label, frozenset(content(label)))
        for act, label in zip(acts, labels, strict=True)
    )


def _new_and_old(plan: str, evidence: Iterable[str]) -> tuple[str, str] | None:
    """The two names in a change such as "move to Postgres". A complaint about the old one favours the plan.

    If the plan does not name what it replaces, that is taken to be the evidence's commonest other name.
    """
    if not (change := _CHANGE.match(plan)):
        return None
    if old := _REPLACED.search(plan):
        return change[1], old[1]
    found = Counter(n for text in evidence for n in _NAME.findall(text[:_SCANNED_CHARS]) if n not in plan)
    return next(((change[1], name) for name, count in found.most_common(1) if count >= _LEAST_MENTIONS), None)


def _act(question: str, option: str) -> str:
    """The words after "we should"."""
    if negated := _NEGATION.fullmatch(option):
        return f"not {negated[1]}"
    first, *rest = option.split()
    lowered = first.casefold()
    lower_in_question = re.search(rf"\b{re.escape(lowered)}\b", question)
    verb = lowered in VERBS and (rest or lower_in_question or lowered != "go")
    if (
        verb
        or {"it", "them"} & set(rest[:1])
        or re.search(rf"{_SHOULD} {re.escape(first)}\b", question, re.IGNORECASE)
    ):
        return " ".join((lowered, *rest))
    if not first.istitle() or not (lower_in_question or (rest and rest[0].islower())):
        return f"choose {option}"
    one_thing = rest and rest[-1].islower() and not option.endswith(("s", "ing")) and lowered not in FILLERS
    return " ".join(("choose the" if one_thing else "choose", lowered, *rest))


def _key_words(option: str, options: Sequence[str]) -> str:
    """The words that set an option apart: its proper names if it has any."""
    others = [other for other in options if other != option]
    taken = content(" ".join(others))
    words = option.split()
    if any({"it", "them"} & set(other.split()) for other in others):
        # The other option's "it" is this one's object, so the object sets nothing apart.
        joints = [at for at, word in enumerate(words) if word in PREPOSITIONS]
        words = words[joints[-1] :] if joints else words[:1]
    own = [word for word in words if content(word) - taken]
    things = [word for word in own if word.casefold() not in VERBS] or own
    names = [word for word in things if word != word.lower() and not option.startswith(word)]
    return " ".join(names or things) or option
