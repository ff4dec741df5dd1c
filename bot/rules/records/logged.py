"""The record of a decision that was made without Moot, and is only written down."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo

from bot.rules.arguing.options import typed_options
from bot.rules.deciding.decisions import Decision
from bot.rules.identity import Identity
from bot.rules.records.record import Record
from bot.rules.refusal import Refusal
from bot.rules.text import dates
from bot.rules.text.sentences import opening
from bot.rules.values import listed, shorten
from storage.vocabulary import RecordStatus

MAX_REJECTED = 10

_TITLE_CHARS = 200
_CHOSEN = "option1"
_FURTHEST_ZONE = timedelta(hours=14)


def logged_record(
    key: str,
    decision: str,
    *,
    question: str,
    reason: str,
    rejected: Sequence[str],
    day: str,
    by: Identity,
    now: datetime,
    zone: tzinfo | None,
) -> Record:
    """A record with no debate, ruling or vote. Each of `rejected` may hold several options."""
    if not any(char.isalnum() for char in decision):
        raise Refusal(
            "missing_value", "The decision is missing.", hint="record add DECISION", field="decision"
        )
    options = _options(decision, rejected)
    return Record(
        id=key,
        question=question or shorten(opening(decision), _TITLE_CHARS),
        decided_at=_decided_at(day, now, zone),
        logged_at=now,
        decision=Decision(
            text=decision,
            option=_CHOSEN if options else None,
            status=RecordStatus.DECIDED,
            reason=reason,
            by=by,
        ),
        options=options,
    )


def _options(decision: str, rejected: Sequence[str]) -> dict[str, str]:
    """The chosen option and then the rejected ones, each once. Empty if none was rejected."""
    lines = (" ".join(line.split()).removeprefix("- ") for line in typed_options(rejected))
    others = {line.casefold(): line for line in lines if line}
    others.pop(" ".join(decision.split()).casefold(), None)
    if len(others) > MAX_REJECTED:
        message = f"That is {len(others):,} rejected options; the limit is {MAX_REJECTED}. Leave some out."
        raise Refusal("too_many", message, field="option")
    if not others:
        return {}
    return {f"option{number}": option for number, option in enumerate([decision, *others.values()], 1)}


def _decided_at(typed: str, now: datetime, zone: tzinfo | None) -> datetime:
    if typed.casefold() in ("", "today"):
        return now
    today = now.astimezone(zone or UTC).date()
    latest = today if zone else (now + _FURTHEST_ZONE).date()
    readings = dates.days_back(typed, today)
    past = [day for day in readings if day <= latest]
    if len(past) == 1:
        return dates.moment(past[0])
    if past:
        fault = f"could be {listed([day.isoformat() for day in past], 'or')}"
    elif readings:
        fault = f"is in the future ({readings[0]})"
    else:
        fault = "is not a date"
    advice = f"Give the day of the decision, such as {today}, “yesterday” or “2 weeks ago”."
    raise Refusal("bad_value", f"“{shorten(typed, 40)}” {fault}. {advice}", field="date")
