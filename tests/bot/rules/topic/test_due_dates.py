from datetime import UTC, date, datetime

import pytest

from bot.rules.refusal import Refusal
from bot.rules.text.zones import zone_named
from bot.rules.topic.due_dates import read_due

WEDNESDAY = datetime(2027, 1, 6, 9, tzinfo=UTC)
BERLIN = zone_named("Europe/Berlin")


@pytest.mark.parametrize(
    ("typed", "in_utc"),
    [
        ("Friday 17:00", "01-08 16:00"),
        ("by fri at 5pm", "01-08 16:00"),
        ("5:30 p.m. on Friday", "01-08 16:30"),
        ("“Friday, 17:00”", "01-08 16:00"),
        ("vendredi 17h30", "01-08 16:30"),
        ("morgen um 17 Uhr", "01-07 16:00"),
        ("tomorrow noon", "01-07 11:00"),
        ("tomorrow 12am", "01-06 23:00"),
        ("9:30 tomorrow", "01-07 08:30"),
        ("17:00", "01-06 16:00"),
        ("Wednesday 17:00", "01-06 16:00"),
        ("Wednesday 09:00", "01-13 08:00"),
        ("next Monday 09:00", "01-11 08:00"),
        ("Friday 8 January 17:00", "01-08 16:00"),
        ("Jan 8th 5pm", "01-08 16:00"),
        ("8.1. 17:00", "01-08 16:00"),
        ("13/01 17:00", "01-13 16:00"),
        ("1 July 17:00", "07-01 15:00"),
        ("2027-01-08 17:00", "01-08 16:00"),
        ("2027-01-08T17:00:00Z", "01-08 17:00"),
        ("2027-01-08T17:00-05:00", "01-08 22:00"),
        ("Friday 17:00 America/New_York", "01-08 22:00"),
        ("Friday 17:00 New York time", "01-08 22:00"),
        ("Friday 17:00 (UTC+5:30)", "01-08 11:30"),
        ("1 July 5pm EST", "07-01 21:00"),
        ("Wednesday 23:00 Honolulu", "01-07 09:00"),  # It is still Tuesday there.
        ("<t:1799424000:F>", "01-08 16:00"),
        ("in 2 hours", "01-06 11:00"),
        ("in an hour", "01-06 10:00"),
        ("1h 30m", "01-06 10:30"),
        ("48h", "01-08 09:00"),
        ("3 days", "01-09 09:00"),
    ],
)
def test_a_time_is_read_in_the_askers_zone(typed, in_utc):
    due = read_due(typed, WEDNESDAY, BERLIN)
    assert (f"{due.at:%Y-%m-%d %H:%M %Z}", due.day) == (f"2027-{in_utc} UTC", None)


@pytest.mark.parametrize("typed", ["Friday", "8 January", "8 janvier 2027", "Friday midnight", "EOD Friday"])
def test_a_day_lasts_until_its_end(typed):
    due = read_due(typed, WEDNESDAY, BERLIN)
    assert (due.day, due.at) == (date(2027, 1, 8), datetime(2027, 1, 8, 22, 59, tzinfo=UTC))


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("03/04", "could be Thursday 4 March 2027 or Saturday 3 April 2027"),
        ("03/04/2027 17:00", "could be"),
        ("next Friday", "could be Friday 8 January 2027 or Friday 15 January 2027"),
        ("Friday 5:00", "05:00 or 17:00"),
        ("17h", "a time or a length"),
        ("Friday 17:00 IST", "several time zones"),
        ("28 March 02:30", "never comes"),
        ("31 October 02:30", "comes twice"),
        ("09:30", "in the past"),
        ("yesterday", "in the past"),
        ("30 December", "in the past"),
        ("2020-01-01", "in the past"),
        ("<t:1000>", "in the past"),
        ("9999-12-31 23:59 UTC-12", "too far"),
        ("99999 weeks", "ten years"),
        ("Friday 25:00", "no such time"),
        ("Thursday 8 January", "not a time"),
        ("30 February", "not a time"),
        ("Friday 17:00 Narnia", "not a time"),
        ("Friday 17", "not a time"),
        ("soon", "not a time"),
        ("March", "not a time"),
        ("0 hours", "not a time"),
        (",", "not a time"),
    ],
)
def test_what_is_past_or_doubtful_is_refused(typed, says):
    with pytest.raises(Refusal) as refused:
        read_due(typed, WEDNESDAY, BERLIN)
    assert says in refused.value.message
    assert refused.value.field == "by"


def test_only_a_time_of_day_needs_a_zone():
    with pytest.raises(Refusal, match="needs a time zone"):
        read_due("Friday 17:00", WEDNESDAY, None)
    for typed in ("Friday", "in 2 hours", "Friday 17:00 Berlin", "<t:1799424000>"):
        assert read_due(typed, WEDNESDAY, None).at > WEDNESDAY
