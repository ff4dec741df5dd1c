"""Which records `--since`, `--until` and `--status` choose."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from bot.rules.records.record import NOT_IN_FORCE
from bot.rules.refusal import Refusal
from bot.rules.text import dates
from bot.rules.values import listed, shorten
from storage.vocabulary import RecordStatus

CURRENT = "current"
"""Stands for every status of a decision that is in force."""

STATUS_CHOICES = (CURRENT, *map(str, RecordStatus))

_YEAR_OR_MONTH = re.compile(r"((?:19|2[0-9])[0-9]{2})(?:[-/](0?[1-9]|1[0-2]))?")


@dataclass(frozen=True)
class Selection:
    """Both days are included. A record without a date is left out if either is set."""

    since: date | None = None
    until: date | None = None
    status: str = ""

    @property
    def statuses(self) -> tuple[RecordStatus, ...]:
        if self.status == CURRENT:
            return tuple(status for status in RecordStatus if status not in NOT_IN_FORCE)
        return (RecordStatus(self.status),) if self.status else tuple(RecordStatus)

    @property
    def flags(self) -> dict[str, str]:
        """The flags that choose the same records again, on any day."""
        return {name: str(value) for name, value in vars(self).items() if value}

    @property
    def in_words(self) -> str:
        """Such as "since 2024-01-01, superseded". Empty if every record is chosen."""
        return ", ".join(
            value if name == "status" else f"{name} {value}" for name, value in self.flags.items()
        )


EVERYTHING = Selection()


def selection(since: str, until: str, status: str, today: date) -> Selection:
    first = _days(since, "since", today)[0] if since else None
    last = _days(until, "until", today)[1] if until else None
    if first and last and first > last:
        raise Refusal("bad_value", f"--since {first} is after --until {last}. Swap them.", field="since")
    return Selection(first, last, status)


def _days(typed: str, flag: str, today: date) -> tuple[date, date]:
    """The first and last day of a year, a month or a day."""
    if period := _YEAR_OR_MONTH.fullmatch(typed):
        year, first, last = int(period[1]), int(period[2] or 1), int(period[2] or 12)
        return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])
    readings = dates.days_back(typed, today)
    if len(readings) != 1:
        fault = f"could be {listed(list(map(str, readings)), 'or')}" if readings else "is not a date"
    elif flag == "since" and readings[0] > today + timedelta(days=1):  # Their zone may be ahead.
        fault = f"is in the future ({readings[0]})"
    else:
        return readings[0], readings[0]
    advice = f"Give a day, a month or a year, such as {today}, {today:%Y-%m} or {today.year}."
    raise Refusal("bad_value", f"--{flag} “{shorten(typed, 40)}” {fault}. {advice}", field=flag)
