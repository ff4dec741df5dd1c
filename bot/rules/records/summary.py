"""A record in a few lines, all taken from its own text: what was decided, why, and what spoke against it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.rules.records.gist import in_brief
from bot.rules.records.lists import as_sentences, items
from bot.rules.records.record import Record
from bot.rules.text.markup import seen
from bot.rules.text.sentences import opening, sentences
from bot.rules.values import ERASED, shorten

_POINT_CHARS, _LONGEST_SENTENCE, _READ_CHARS, _MOST_POINTS = 300, 600, 4_000, 3
_HEADING = re.compile(r"^(#{1,6}) +(.*)\n?", re.MULTILINE)
_FENCED = re.compile(r"^(`{3,}+|~{3,}+).*?(?:^\1|\Z)", re.MULTILINE | re.DOTALL)
_LEADS_TO_REASONS = re.compile(r"\b(?:because|reasons?):[ \t]*+$", re.IGNORECASE | re.MULTILINE)
_WEIGHED = re.compile(r"^[-*] +(Good|Bad), because (.+)", re.MULTILINE)
_BECAUSE = re.compile(r"\b(?:because|so that|in order to|due to|to avoid|allows?)\b", re.IGNORECASE)
_POINTS_ELSEWHERE = re.compile(r".{0,80}(?:comes out best|see below).{0,40}", re.IGNORECASE)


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
    read = _plain if record.origin else _on_one_line
    stated, listed = _without_reasons(record.decision.text) if record.origin else (record.decision.text, "")
    decision = in_brief(stated, imported=bool(record.origin))
    chosen = record.decision.option
    others = (option for role, option in record.options.items() if chosen and role != chosen)
    return Summary(
        decision=decision,
        reasons=_points(map(read, _reasons(record, decision, listed))),
        against=_points(map(read, _against(record))),
        rejected=tuple(shorten(option, _POINT_CHARS) for option in others),
        background=_brief(read(record.context)),
        consequences="" if _WEIGHED.search(record.consequences) else _brief(read(record.consequences)),
    )


def stated_reason(record: Record) -> str:
    """The decider's reason, unless it only points to the pros that the document lists further down."""
    reason = record.decision.reason
    return "" if _POINTS_ELSEWHERE.fullmatch(reason) and _weighed(record, "Good") else reason


def option_words(name: str) -> list[str]:
    """The form in which to compare an option's names. Authors change its quote marks when they quote it."""
    return re.sub("[\"'“”‘’]", "", name).casefold().split()


def _without_reasons(decision: str) -> tuple[str, str]:
    """Split "We chose this because:" from the list that follows it."""
    lead = _LEADS_TO_REASONS.search(decision.partition("\n\n")[0])
    if lead is None:
        return decision, ""
    return f"{decision[: lead.end()].rstrip(': ').removesuffix(' because')}.", decision[lead.end() :]


def _reasons(record: Record, shown: str, listed: str) -> list[str]:
    """The decider's reason, and the judge's only if the decision followed the ruling."""
    reasons, good = items(stated_reason(record) or listed), _weighed(record, "Good")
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
    own = _section(record.origin.text if record.origin else "", record.decision.text)
    lines = _WEIGHED.findall(f"{record.consequences}\n{own}")
    return [words for said, words in lines if said == verdict]


def _section(document: str, title: str) -> str:
    """What stands under a heading and its subheadings. A heading in a code example is not one."""
    _, *parts = _HEADING.split(_FENCED.sub("", document))
    wanted, level, found = option_words(_plain(title)), 0, []
    for marks, heading, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if len(marks) <= level:
            level = 0
        # The document's own title often names it too.
        if len(marks) > 1 and option_words(_plain(heading)) == wanted:
            level = len(marks)
        if level:
            found.append(text)
    return "\n".join(found)


def _points(texts: Iterable[str]) -> tuple[str, ...]:
    """The first few, without any that an earlier one has already said."""
    points: list[str] = []
    for point in map(_brief, texts):
        if point not in ("", ERASED) and not any(said.startswith(point) for said in points):
            points.append(point)
        if len(points) == _MOST_POINTS:
            break
    return tuple(points)


def _brief(text: str) -> str:
    return shorten(opening(text, _POINT_CHARS), _LONGEST_SENTENCE)


def _on_one_line(text: str) -> str:
    return " ".join(text[:_READ_CHARS].split())


def _plain(text: str) -> str:
    return " ".join(seen(as_sentences(_HEADING.sub("", text[:_READ_CHARS]))).text.split())
