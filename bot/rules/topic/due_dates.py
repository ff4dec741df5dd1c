"""Reading what is typed after `--by`. Whatever is past, or could mean two times, is refused."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from bot.rules.refusal import Refusal
from bot.rules.text import dates
from bot.rules.text.zones import AMBIGUOUS, zone_named
from bot.rules.values import listed, shorten

_EXAMPLES = "Write it as “Friday 17:00”, “tomorrow 9am”, “8 January” or “in 2 hours”."
_END_OF_DAY = time(23, 59)
_FURTHEST = timedelta(days=3650)
_LONGEST_ZONE_WORDS = 3
_WORKING_HOURS_BEGIN = 7

_STAMP = re.compile(r"<t:(\d{1,11})(?::[a-z])?>")  # What Discord sends for a time picked with @time.
_SPAN = re.compile(
    r"(\d{1,5}(?:\.\d{1,2})?|an?\b) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)"
)
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_CLOCK = re.compile(
    r"(?<![\w:./-])(?:(?P<word>noon|midday|midnight|eod|end of (?:the )?day)"
    r"|(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\.?"
    r"|(?P<hour24>\d\d?)(?:(?P<mark>[:h])(?P<minute24>\d\d)(?::\d\d(?:\.\d+)?)?(?: uhr)?|h| uhr))(?![\w:])"
)
_FILLERS = re.compile(r"(?<!\w)(?:by|at|on|the|until|before|this|um|am|bis|à)(?!\w)|[,@()]")


@dataclass(frozen=True)
class Due:
    """When something is due. `day` is set if no time of day was given; `at` is then that day's end."""

    at: datetime
    day: date | None = None


class _Unreadable(Exception):
    """The message finishes a sentence that begins with what was typed."""


class _NoZone(Exception):
    """A time of day was given, and neither the text nor the asker has a zone."""


def read_due(typed: str, now: datetime, zone: tzinfo | None, *, has_picker: bool = False) -> Due:
    """Read a time, a day or a length of time. `zone` is the asker's, if known; one in the text wins."""
    try:
        due = _read(" ".join(typed.casefold().strip("\"'“”‘’. ").split()), now, zone)
        if due.at <= now:
            raise _Unreadable("is in the past. Give a later time.")
        if due.at > now + _FURTHEST:
            raise _Unreadable("is more than ten years away. Check the year.")
    except _Unreadable as fault:
        raise Refusal("bad_value", f"“{shorten(typed, 60)}” {fault}", field="by") from None
    except _NoZone:
        picker = "In a command, you can also pick the time with @time." if has_picker else ""
        message = (
            f"“{shorten(typed, 60)}” needs a time zone, since Moot is not told yours. Add one, as in "
            "“Friday 17:00 Berlin”. An admin can set one for everybody: "
            "admin settings time_zone Berlin."
        )
        raise Refusal("bad_value", message, flags=picker, field="by") from None
    except OverflowError:
        raise Refusal("bad_value", f"“{shorten(typed, 60)}” is too far away.", field="by") from None
    return due


def _read(words: str, now: datetime, zone: tzinfo | None) -> Due:
    if stamp := _STAMP.fullmatch(words):
        return Due(datetime.fromtimestamp(int(stamp[1]), UTC))
    if length := _length(words):
        return Due(now + length)
    words = re.sub(r"(?<=\d)t(?=\d\d:)", " ", words)  # 2027-01-08T17:00
    words = re.sub(r"(:\d\d)(z|[+-]\d\d:?\d\d)$", r"\1 \2", words)
    words, typed_zone = _without_zone(words)
    words, clock = _without_clock(words)
    zone = typed_zone or zone
    words = " ".join(_FILLERS.sub(" ", words).split())
    here = now.astimezone(zone or UTC)
    day = _day(words, here, clock)
    if clock is None:
        return Due(datetime.combine(day, _END_OF_DAY, here.tzinfo).astimezone(UTC), day)
    if zone is None:
        raise _NoZone
    return Due(_on_the_clock(datetime.combine(day, clock, zone)))


def _length(words: str) -> timedelta | None:
    """The length of "in 2 hours", "1h 30m" or "3 days"."""
    spans = _SPAN.findall(words.removeprefix("in ").removeprefix("within "))
    if not spans or _SPAN.sub("", words.removeprefix("in ").removeprefix("within ")).strip(" ,") not in (
        "",
        "and",
    ):
        return None
    if re.fullmatch(r"(1[3-9]|2[0-3])h", words):
        hours = words.removesuffix("h")
        raise _Unreadable(f"could be a time or a length. Write “{hours}:00” or “in {hours} hours”.")
    amounts = ((1 if amount.isalpha() else float(amount)) * _UNITS[unit[0]] for amount, unit in spans)
    return sum(amounts, timedelta()) or None


def _without_zone(words: str) -> tuple[str, tzinfo | None]:
    parts = re.sub("[()]", " ", words).removesuffix(" time").split()
    if parts and parts[-1] in AMBIGUOUS:
        raise _Unreadable(f"could be in several time zones. Name a city in place of {parts[-1].upper()}.")
    for size in range(min(_LONGEST_ZONE_WORDS, len(parts) - 1), 0, -1):
        if zone := zone_named(" ".join(parts[-size:])):
            return " ".join(parts[:-size]), zone
    return words, None


def _without_clock(words: str) -> tuple[str, time | None]:
    found = _CLOCK.search(words)
    if found is None:
        return words, None
    rest = f"{words[: found.start()]} {words[found.end() :]}"
    if found["word"] in ("noon", "midday"):
        return rest, time(12)
    if found["word"]:  # "By Friday midnight" is the end of Friday, and not its start.
        return rest if rest.strip() else "today", None
    hour, minute = int(found["hour"] or found["hour24"]), int(found["minute"] or found["minute24"] or 0)
    if (hour, minute) == (24, 0):
        return rest if rest.strip() else "today", None
    if hour > (12 if found["half"] else 23) or minute > 59:
        raise _Unreadable(f"has no such time of day. {_EXAMPLES}")
    if found["half"]:
        return rest, time(hour % 12 + 12 * (found["half"] == "p"), minute)
    if found["mark"] == ":" and len(found["hour24"]) == 1 and 0 < hour < _WORKING_HOURS_BEGIN:
        both = f"0{hour}:{minute:02} or {hour + 12}:{minute:02}"
        raise _Unreadable(f"could be morning or afternoon. Write {both}.")
    return rest, time(hour, minute)


def _day(words: str, here: datetime, clock: time | None) -> date:
    today = here.date()
    if not words and clock:
        return today
    days = dates.days_ahead(words, today, today_is_over=clock is not None and clock <= here.time())
    if not days:
        raise _Unreadable(f"is not a time that Moot can read. {_EXAMPLES}")
    if len(days) > 1:
        both = listed([f"{day:%A} {day.day} {day:%B %Y}" for day in sorted(days)], "or")
        raise _Unreadable(f"could be {both}. Write the day as “{min(days).day} {min(days):%B}”.")
    return days[0]


def _on_the_clock(local: datetime) -> datetime:
    """The one moment at which a zone's clocks show this time."""
    first, second = (local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
    advice = "that night. Choose another time, or give it in UTC."
    if first.astimezone(local.tzinfo).time() != local.time():
        raise _Unreadable(f"never comes, as the clocks go forward {advice}")
    if first != second:
        raise _Unreadable(f"comes twice, as the clocks go back {advice}")
    return first
