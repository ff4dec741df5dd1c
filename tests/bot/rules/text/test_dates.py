from datetime import date

import pytest

from bot.rules.text.dates import days_back, readings, stated_date


@pytest.mark.parametrize(
    "line",
    [
        "Date: 2024-03-01",
        'date: "2024-03-01T09:00:00Z"',
        "- **Date:** 1st March 2024",
        ":Date: 2024/3/1",
        "Created: 01-Mar-2024",
        "Published: Friday, March 1, 2024",
        "Publié le : 1er mars 2024",
        "Date: Week 9 2024, 1 March 2024",
        "Date: 1. März 2024",
        "日期：2024年3月1日",
    ],
)
def test_a_labelled_date_is_read_in_its_usual_spellings(line):
    assert stated_date(f"Title\n\n{line}\nText.") == date(2024, 3, 1)


@pytest.mark.parametrize(
    "text",
    [
        "Date: 01/03/2024",
        "Date: 2024-02-30",
        "Date: 1 Smarch 2024",
        "It broke on 2024-03-01.",
        "Created: with version 1.2.24",
        "Update: 2024-03-01",
    ],
)
def test_a_doubtful_date_is_no_date(text):
    assert stated_date(text) is None


def test_a_span_of_time_is_not_counted_back_from_today():
    assert readings("3 days 2024") == ()


def test_a_date_far_down_belongs_to_something_else():
    assert stated_date("Text.\n" * 500 + "Date: 2024-03-01") is None


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        ("Yesterday", "2030-01-08"),
        ("gestern", "2030-01-08"),
        ("yesterday at 17:00", "2030-01-08"),
        ("Wednesday", "2030-01-09"),
        ("on Monday", "2030-01-07"),
        ("vendredi", "2030-01-04"),
        ("last Friday", "2030-01-04"),
        ("last Wednesday", "2030-01-02"),
        ("last Monday", "2029-12-31 2030-01-07"),
        ("two weeks ago", "2029-12-26"),
        ("a month ago", "2029-12-09"),
        ("3 days ago", "2030-01-06"),
        ("3 March", "2029-03-03"),
        ("the 3rd of January", "2030-01-03"),
        ("Jan 20", "2030-01-20"),
        ("Friday, March 1, 2024", "2024-03-01"),
        ("2024-03-01T09:00:00Z", "2024-03-01"),
        ("2024年3月1日", "2024-03-01"),
        ("24.12.", "2029-12-24"),
        ("01/02", "2029-02-01 2030-01-02"),
        ("01/02/2024", "2024-01-02 2024-02-01"),
        ("Monday 1 March 2024", ""),
        ("3 March 2024 or 4 March 2024", ""),
        ("before 2024-03-01", ""),
        ("some weeks ago", ""),
        ("500 years ago", ""),
        ("last week", ""),
        ("next Friday", ""),
        ("March", ""),
        ("3", ""),
        ("30 February", ""),
        ("", ""),
    ],
)
def test_a_day_is_read_looking_back_from_a_wednesday(typed, days):
    assert sorted(map(str, days_back(typed, date(2030, 1, 9)))) == days.split()
