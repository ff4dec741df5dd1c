"""Reading the dates that people write in documents, records and deadlines.

Patterns find a date within a line, and dateparser reads one whose month is a word. Dates in figures are
read here, since dateparser would pick one reading of 01/02/2024 and not say that there is another.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

_HEAD_CHARS = 2_000
_LINE_CHARS = 200
_FIRST_RECORD_YEAR = 1900
_LANGUAGES = ["en", "fr", "de", "es", "pt", "it", "nl", "ru"]
_LABELLED = re.compile(
    r"^[-*:_> \t]{0,8}(?:date|dated|published|created|publié le|日期)[*_ \u00a0]{0,3}[:：](.{6,60})",
    re.IGNORECASE | re.MULTILINE,
)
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
_NO_YEAR = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\.?")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_AGO = re.compile(r"(?:\d{1,3}|[a-z]+) (?:day|week|month|year)s? ago")
_AROUND_A_DAY = re.compile(r"^(?:on )?(?:the )?|(?:(?<=\d)t| at | )\d\d?:\d\d\S*(?: [ap]m)?$")
_RELATIVE_KEYS = {"yesterday": "1 day ago", "today": "0 day ago", "tomorrow": "in 1 day"}
_LATELY = timedelta(days=31)


def stated_date(text: str) -> date | None:
    """The date on a line such as `Date: 2024-03-01` near the top."""
    return next(filter(None, map(parse_date, _LABELLED.findall(text[:_HEAD_CHARS]))), None)


def parse_date(stated: str) -> date | None:
    """A date with its year first or its month in words. In any document, 1.2.24 may well be a version."""
    line = _line(stated)
    found = _YEAR_FIRST.search(line)
    return (found and _day(*found.groups())) or _in_words(line)


def readings(stated: str) -> tuple[date, ...]:
    """The date in a record's field. One such as 01/02/2024 has two readings, and the day-first one leads."""
    line = _line(stated)
    if found := _YEAR_FIRST.search(line) or _COMPACT.search(line):
        days = [_day(*found.groups())]
    elif found := _YEAR_LAST.search(line):
        first, mark, second, year = found.groups()
        year = f"20{year}"[-4:]
        days = [_day(year, second, first)]
        if mark != ".":  # Nobody who puts the month first writes dots.
            days.append(_day(year, first, second))
    else:
        days = [_in_words(line)]
    return tuple(day for day in dict.fromkeys(days) if day and day.year >= _FIRST_RECORD_YEAR)


def days_ahead(words: str, today: date, *, today_is_over: bool = False) -> tuple[date, ...]:
    """Every day that somebody who looks ahead may mean, by lower-case words such as "friday" or "8 jan".

    Today's weekday means today, or next week's if `today_is_over`.
    """
    if any(map(str.isdigit, words)):
        return _on_its_weekday(_dated, words, today)
    first, _, rest = words.partition(" ")
    name = _in_english(rest if first == "next" else words)
    if name in _DAYS_FROM_TODAY:
        return (today + timedelta(days=_DAYS_FROM_TODAY[name]),)
    if (weekday := _weekday(name)) is None:
        return ()
    wait = (weekday - today.weekday()) % 7
    if first == "next" and weekday > today.weekday():  # Some mean this week's, and some next week's.
        return today + timedelta(days=wait), today + timedelta(days=wait + 7)
    if not wait and (first == "next" or today_is_over):
        wait = 7
    return (today + timedelta(days=wait),)


def days_back(typed: str, today: date) -> tuple[date, ...]:
    """Every day that somebody who looks back may mean, by words such as "last Friday" or "3 March".

    A day that is still to come is returned too, for the caller to refuse.
    """
    words = _AROUND_A_DAY.sub("", _line(typed.casefold().replace(",", " ")).rstrip("."))
    if _AGO.fullmatch(words):
        day = _parsed(words, PARSERS=["relative-time"], RELATIVE_BASE=datetime.combine(today, time()))
        return (day,) if day and day.year >= _FIRST_RECORD_YEAR else ()
    if any(map(str.isdigit, words)):
        return _on_its_weekday(_dated_back, words, today)
    first, _, rest = words.partition(" ")
    name = _in_english(rest if first == "last" else words)
    if name in _DAYS_FROM_TODAY and first != "last":
        return (today + timedelta(days=_DAYS_FROM_TODAY[name]),)
    if (weekday := _weekday(name)) is None:
        return ()
    latest = today - timedelta(days=(today.weekday() - weekday) % 7)
    if first != "last" or weekday > today.weekday():
        return (latest,)
    before = latest - timedelta(weeks=1)
    return (before,) if latest == today else (before, latest)  # Some mean this week's, and some last week's.


def day_first(stated: list[str]) -> bool | None:
    """The order that a folder's unambiguous dates all use, if they show one."""
    found = filter(None, (_YEAR_LAST.search(text[:_LINE_CHARS]) for text in stated))
    orders = {int(each[1]) > 12 for each in found if max(int(each[1]), int(each[3])) > 12}
    return orders.pop() if len(orders) == 1 else None


def parse_moment(stated: str) -> datetime | None:
    """An ISO timestamp, or else noon on a date that has only one reading."""
    with suppress(ValueError, OverflowError):
        exact = datetime.fromisoformat(stated)
        if ":" in stated and exact.year >= _FIRST_RECORD_YEAR:
            return in_utc(exact)
    days = readings(stated)
    return moment(days[0]) if len(days) == 1 else None


def moment(day: date) -> datetime:
    """Noon, which is the same day in nearly every reader's time zone."""
    return datetime.combine(day, time(12), UTC)


def in_utc(exact: datetime) -> datetime:
    """A time without a zone is taken to be in UTC already."""
    return exact.astimezone(UTC) if exact.tzinfo else exact.replace(tzinfo=UTC)


def _on_its_weekday(
    read: Callable[[str, date], tuple[date, ...]], words: str, today: date
) -> tuple[date, ...]:
    """A date's readings. If a weekday stands before it, only those that fall on that day."""
    first, _, rest = words.partition(" ")
    if rest and (weekday := _weekday(first)) is not None:
        return tuple(day for day in read(rest, today) if day.weekday() == weekday)
    return read(words, today)


def _dated(words: str, today: date) -> tuple[date, ...]:
    """A date's readings. Without a year it is the next such day, unless one has only just passed."""
    if days := _with_year(words):
        return tuple(day for day in days if day >= today) or days[:1]
    return _first_of_each(day for day in _in_years_around(words, today) if day >= today - _LATELY)


def _dated_back(words: str, today: date) -> tuple[date, ...]:
    """A date's readings. Without a year it is the latest such day, unless it is about to come."""
    if days := _with_year(words):
        return days
    latest_first = sorted(_in_years_around(words, today), reverse=True)
    near = _first_of_each(day for day in latest_first if day <= today + _LATELY)
    return near if len(near) == 1 else _first_of_each(day for day in latest_first if day <= today)


def _with_year(words: str) -> tuple[date, ...]:
    patterns = (_YEAR_FIRST, _COMPACT, _YEAR_LAST, _IN_WORDS, _YEAR_THEN_WORD)
    return readings(words) if any(pattern.fullmatch(words.removesuffix("日")) for pattern in patterns) else ()


def _in_years_around(words: str, today: date) -> Iterator[date]:
    """The readings of a date that has no year: last year's, this year's and next year's."""
    figures = _NO_YEAR.fullmatch(words)
    for year in (today.year - 1, today.year, today.year + 1):
        whole = figures[2].join([figures[1], figures[3], str(year)]) if figures else f"{words} {year}"
        yield from readings(whole) if figures or _IN_WORDS.fullmatch(whole) else ()


def _first_of_each(days: Iterable[date]) -> tuple[date, ...]:
    found = dict[tuple[int, int], date]()
    for day in days:
        found.setdefault((day.month, day.day), day)
    return tuple(found.values())


def _weekday(word: str) -> int | None:
    word = word.rstrip(".")
    named = (number for number, name in enumerate(_WEEKDAYS) if len(word) >= 3 and name.startswith(word))
    return next(named, None)


def _in_english(name: str) -> str:
    """A day's name, such as "vendredi" or "morgen", from any of the languages that dates are read in."""
    if name in _DAYS_FROM_TODAY or _weekday(name) is not None:
        return name
    from dateparser.languages.loader import default_loader  # Slow to import, and seldom needed.

    for locale in default_loader.get_locales(languages=_LANGUAGES):
        known = {day: locale.info[day] for day in _WEEKDAYS}
        known |= {day: locale.info["relative-type"][key] for day, key in _RELATIVE_KEYS.items()}
        for day, names in known.items():
            if name in names:
                return day
    return name


def _line(stated: str) -> str:
    return " ".join(re.sub("[\u2010-\u2015]", "-", stated[:_LINE_CHARS]).split())


def _day(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), int(month), int(day))
    except ValueError:
        return None


def _in_words(line: str) -> date | None:
    found = _IN_WORDS.findall(line) or _IN_WORDS.findall(_YEAR_THEN_WORD.sub(r"\3 \2 \1", line))
    return next(filter(None, map(_worded_day, found)), None)


def _worded_day(words: str) -> date | None:
    # Without the relative parser, "3 days 2024" is not counted back from today.
    return _parsed(words, STRICT_PARSING=True, PARSERS=["absolute-time"])


def _parsed(words: str, **settings: object) -> date | None:
    import dateparser  # Slow to import, and seldom needed.

    # A day needs no zone, and dateparser fails on a machine's own if TZ spells it as a rule, like "CET-1".
    parsed = dateparser.parse(words, languages=_LANGUAGES, settings=settings | {"TIMEZONE": "UTC"})
    return parsed.date() if parsed else None
