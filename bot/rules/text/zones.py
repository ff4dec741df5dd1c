"""Time zones, by the names that people type."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

AMBIGUOUS = frozenset({"ast", "cst", "ist"})
"""Abbreviations that each stand for zones which are hours apart."""

# People write EST all year round, so an abbreviation means its region's clock, summer time included.
_REGIONS = {
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/London": "bst uk",
    "Europe/Berlin": "cet cest mez mesz",
    "Europe/Athens": "eet eest",
    "Asia/Kolkata": "india",
    "Asia/Singapore": "sgt",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest aedt",
}
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?")


def zone_named(typed: str) -> tzinfo | None:
    """The zone that is called Europe/Berlin, Berlin, CET or UTC+1, in any case."""
    name = "_".join(typed.casefold().split())
    if name in ("utc", "gmt", "z"):
        return UTC
    if offset := _OFFSET.fullmatch(name):
        sign, hours, minutes = offset.groups()
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + (minutes or "0"))))
    key = _keys().get(name) if name else None
    return ZoneInfo(key) if key else None


@cache
def _keys() -> dict[str, str]:
    """The key of each zone in the IANA database, by every name that it answers to."""
    keys = sorted(available_timezones())
    cities = {key.rpartition("/")[2].casefold(): key for key in keys if "/" in key and "Etc/" not in key}
    short = {name: key for key, names in _REGIONS.items() for name in names.split()}
    return cities | {key.casefold(): key for key in keys} | short
