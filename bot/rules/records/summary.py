"""A record in a few lines, all taken from its own text: what was decided, why, and what spoke against it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.rules.records.gist import gist
from bot.rules.records.record import Record
from bot.rules.text.markup import seen
from bot.rules.text.sentences import opening, sentences
from bot.rules.values import ERASED, shorten

_POINT_CHARS, _LONGEST_SENTENCE, _READ_CHARS, _MOST_POINTS = 300, 600, 4_000, 3
_BULLET = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)]|[a-z]\))[ \t]+", re.MULTILINE)
_HEADING = re.compile(r"^#{1,6} +(.*)\n?", re.MULTILINE)
_WEIGHED = re.compile(r"^[-*] +(Good|Bad), because (.+)", re.MULTILINE)
_BECAUSE = re.compile(r"\b(?:because|so that|in order to|due to|to avoid|allows?)\b", re.IGNORECASE)
_POINTS_ELSEWHERE = re.compile(r"comes out best|see below", re.IGNORECASE)


@dataclass(frozen=True)
class Summary:
    """`background` and `consequences` are a document's own sections, which need not be for or against."""

    decision: str
    reasons: tuple[str, ...]
    against: tuple[str, ...]
    rejected: tuple[str, ...]
    background: str
    consequences: str


def summary(record: Record) -> Summary:
    # Only a document has markup. In what a person or a model wrote, __init__ and <div> are words.
    read = _plain if record.origin else _on_one_line
    decision = gist(record.decision.text) if record.origin else _brief(read(record.decision.text))
    chosen = record.decision.option
    others = (option for role, option in record.options.items() if chosen and role != chosen)
    return Summary(
        decision=decision,
        reasons=_points(map(read, _reasons(record, decision))),
        against=_points(map(read, _against(record))),
        rejected=tuple(shorten(option, _POINT_CHARS) for option in others),
        background=_brief(read(record.context)),
        consequences="" if _WEIGHED.search(record.consequences) else _brief(read(record.consequences)),
    )


def _reasons(record: Record, shown: str) -> list[str]:
    """The decider's reason, and the judge's only if the decision followed the ruling."""
    stated, good = record.decision.reason, _weighed(record, "Good")
    reasons = [] if good and _POINTS_ELSEWHERE.search(stated) else _BULLET.split(stated)
    if ruling := record.followed_ruling:
        reasons += [reason.text for reason in ruling.reasons]
    if any(reasons) or good:
        return [*reasons, *good]
    # Only what follows the choice: before it, a "because" is often about an option that was turned down.
    rest = _plain(record.decision.text).partition(shown)[2]
    return [sentence for sentence in sentences(rest) if _BECAUSE.search(sentence)]


def _against(record: Record) -> list[str]:
    ruling, chosen = record.ruling, record.decision.option
    against = _weighed(record, "Bad")
    if ruling and record.followed_ruling:
        against.append(ruling.dissent)
    elif ruling:
        against += [r.text for r in ruling.reasons if ruling.favoured_by(r) not in (None, chosen)]
    return [*against, *(said.text for said in record.dissents if said.role != chosen)]


def _weighed(record: Record, verdict: str) -> list[str]:
    """MADR's "Good, because" or "Bad, because" lines: the consequences, and those under the chosen option."""
    _, *parts = _HEADING.split(record.origin.text if record.origin else "")
    chosen = _plain(record.decision.text).casefold()
    own = (
        text
        for title, text in zip(parts[::2], parts[1::2], strict=True)
        if _plain(title).casefold() == chosen
    )
    lines = _WEIGHED.findall("\n".join([record.consequences, *own]))
    return [words for said, words in lines if said == verdict]


def _points(texts: Iterable[str]) -> tuple[str, ...]:
    points = dict.fromkeys(point for point in map(_brief, texts) if point not in ("", ERASED))
    return tuple(points)[:_MOST_POINTS]


def _brief(text: str) -> str:
    return shorten(opening(text, _POINT_CHARS), _LONGEST_SENTENCE)


def _on_one_line(text: str) -> str:
    return " ".join(text[:_READ_CHARS].split())


def _plain(text: str) -> str:
    return " ".join(seen(_HEADING.sub("", text[:_READ_CHARS])).text.split())
