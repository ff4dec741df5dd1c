"""Dates as people write them in records."""

import re
from datetime import UTC, date, datetime, time

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_COMPACT = re.compile(r"(?<!\d)((?:19|20)\d\d)(\d\d)(\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_IN_WORDS = re.compile(
    r"(?:(?<!\d)\d\d?(?:st|nd|rd|th|er|\.)?[- ](?:of |de )?[^\W\d]{3,12}\.?"
    r"|[^\W\d]{3,12}\.? \d\d?(?:st|nd|rd|th)?)"
    r",?[- ](?:de )?\d{4}",
    re.IGNORECASE,
)
_YEAR_THEN_WORD = re.compile(r"(?<!\d)(\d{4})[- ]([^\W\d]{3,12})\.?[- ](\d\d?)(?!\d)")
_LANGUAGES = ["en", "fr", "de", "es", "pt", "it", "nl", "ru"]
_LOOKED_AT = 200


def readings(stated: str) -> tuple[date, ...]:
    """The first date in `stated`. One such as 01/02/2024 has two readings, and the day-first one leads."""
    text = " ".join(re.sub("[\u2010-\u2015]", "-", stated[:_LOOKED_AT]).split())
    if found := _YEAR_FIRST.search(text) or _COMPACT.search(text):
        return _real((int(found[1]), int(found[2]), int(found[3])))
    if found := _YEAR_LAST.search(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4].rjust(4, "0"))
        year += 2000 if year < 100 else 0
        day_first, month_first = (year, second, first), (year, first, second)
        # Nobody who puts the month first writes dots.
        return _real(day_first) if found[2] == "." else _real(day_first, month_first)
    if found := _IN_WORDS.search(text) or _IN_WORDS.search(_YEAR_THEN_WORD.sub(r"\3 \2 \1", text)):
        import dateparser  # type: ignore[import-untyped]  # Slow to import, and seldom needed.

        parsed = dateparser.parse(found[0], languages=_LANGUAGES, settings={"STRICT_PARSING": True})
        return (parsed.date(),) if parsed else ()
    return ()


def day_first(stated: list[str]) -> bool | None:
    """The order that a folder's unambiguous dates all use, if they show one."""
    found = filter(None, (_YEAR_LAST.search(text[:_LOOKED_AT]) for text in stated))
    orders = {int(each[1]) > 12 for each in found if max(int(each[1]), int(each[3])) > 12}
    return orders.pop() if len(orders) == 1 else None


def moment(day: date) -> datetime:
    """Noon, which is the same day in nearly every reader's time zone."""
    return datetime.combine(day, time(12), UTC)


def in_utc(exact: datetime) -> datetime:
    """A time without a zone is taken to be in UTC already."""
    return exact.astimezone(UTC) if exact.tzinfo else exact.replace(tzinfo=UTC)


def _real(*candidates: tuple[int, int, int]) -> tuple[date, ...]:
    days = []
    for candidate in dict.fromkeys(candidates):
        try:
            days.append(date(*candidate))
        except ValueError:
            continue
    return tuple(day for day in days if day.year >= 1900)
