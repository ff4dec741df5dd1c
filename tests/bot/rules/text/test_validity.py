from datetime import date

import pytest

from bot.rules.text.validity import valid_until

MARCH = date(2026, 3, 31)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Quote 17\n**Valid until:** 2026-03-31", MARCH),
        ("| Valid until | 31/03/2026 |", MARCH),
        ("This quote is valid through March 31, 2026, and excludes tax.", MARCH),
        ("Prices are valid until 31 March\n2026.", MARCH),
        ("Vendor quote (valid until 2026-03-31)", MARCH),
        ("Ce devis est valable jusqu'au 31 mars 2026.", MARCH),
        ("Gültig bis 31.03.2026", MARCH),
        ("This offer is valid for 30 days.", MARCH),
        ("Terms.\n" * 2_000 + "Expires: 2026-03-31", MARCH),
        ("Valid until 04/03/2026", date(2026, 4, 3)),
        ("Valid until 2026-01-31\nValid until 2026-03-31", MARCH),
        ("Our certificate was valid until 2020-01-01.", None),
        ("The lease expires on 2020-01-01.", None),
        ("Valid until further notice. Signed 2020-01-01.", None),
        ("Valid until revoked. 2020-01-01", None),
        ("This token is valid for 30 days.", None),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_document_is_valid_until_the_day_that_it_names_for_itself(text, day):
    assert valid_until(text, date(2026, 3, 1)) == day


def test_a_number_of_days_needs_a_date_to_count_from():
    assert valid_until("This offer is valid for 30 days.", None) is None
