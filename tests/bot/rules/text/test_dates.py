from datetime import date

import pytest

from bot.rules.text.dates import readings, stated_date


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
