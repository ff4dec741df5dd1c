"""Looking back at a decision: what to watch, and how it turned out."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from bot.rules.identity import Identity
from bot.rules.judging.rulings import confidence_word
from bot.rules.records.record import Record


class Aftermath(StrEnum):
    HELD = auto()
    MIXED = auto()
    FAILED = auto()


class Basis(StrEnum):
    """What a decision rested on. A ruling's confidence counts only if the decision followed it."""

    HIGH = auto()
    MEDIUM = auto()
    LOW = auto()
    PREVIEW = auto()
    AGAINST_RULING = auto()
    NO_CONFIDENCE = auto()


class Sign(StrEnum):
    REVERSAL = auto()
    CONDITION = auto()
    TRIGGER = auto()
    FALSIFIER = auto()


@dataclass(frozen=True)
class Watch:
    """Something to look out for. `claim` is empty where the ruling named it."""

    kind: Sign
    text: str
    claim: str = ""


@dataclass(frozen=True)
class Hindsight:
    """One review of a record."""

    outcome: Aftermath
    note: str
    by: Identity | None
    at: datetime


def watchlist(record: Record) -> tuple[Watch, ...]:
    """Signs that a decision may be wrong, each once: the ruling's, its cited claims', then other claims'.

    Among equals the chosen option's claims come first. A conceded claim needs no watching.
    """
    ruling, watched = record.ruling, list[Watch]()
    cited = {claim for reason in ruling.reasons for claim in reason.claims} if ruling else set()
    if ruling:
        watched.append(Watch(Sign.REVERSAL, ruling.reversal))
        watched += [Watch(Sign.CONDITION, condition) for condition in ruling.conditions]
    chosen = {standing.claim for standing in record.standings if standing.role == record.decision.option}
    for claim in sorted(record.claims_kept, key=lambda c: (c.id not in cited, c.id not in chosen)):
        watched.append(Watch(Sign.TRIGGER, claim.trigger, claim.id))
        watched.append(Watch(Sign.FALSIFIER, claim.falsifier, claim.id))
    first: dict[str, Watch] = {}
    for watch in watched:
        first.setdefault(watch.text.casefold(), watch)
    return tuple(watch for watch in first.values() if watch.text)


def basis(record: Record) -> Basis:
    ruling = record.ruling
    if not (ruling and ruling.winner):
        return Basis.NO_CONFIDENCE
    if not record.followed_ruling:
        return Basis.AGAINST_RULING
    if ruling.confidence is None:
        return Basis.NO_CONFIDENCE
    return Basis.PREVIEW if ruling.preview else Basis(confidence_word(ruling.confidence).lower())
