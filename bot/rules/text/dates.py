"""The date that a document gives itself."""

import re
from datetime import date

_HEAD_CHARS = 2_000
_LABELLED = re.compile(
    r"^[-*:_> \t]{0,8}(?:date|dated|published|created|publié le|日期)[*_ \u00a0]{0,3}[:：](.{6,60})",
    re.IGNORECASE | re.MULTILINE,
)
_MONTHS = (
    "january february march april may june july august september october november december",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
)
_SPELLINGS = (
    re.compile(r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)(?!\d)"),
    re.compile(r"(?<!\d)(?P<day>\d\d?)[a-z]{0,2}[- ](?P<month>[^\W\d]{3,9})\.?,?[- ](?P<year>\d{4})"),
    re.compile(r"(?P<month>[^\W\d]{3,9})\.? (?P<day>\d\d?)[a-z]{0,2},? (?P<year>\d{4})"),
)


def stated_date(text: str) -> date | None:
    """The date on a line such as `Date: 2024-03-01` near the top."""
    return next(filter(None, map(parse_date, _LABELLED.findall(text[:_HEAD_CHARS]))), None)


def parse_date(text: str) -> date | None:
    """A spelling that can be read two ways, such as 01/02/2024, gives no date."""
    line = " ".join(text[:100].lower().split())
    for found in filter(None, (spelling.search(line) for spelling in _SPELLINGS)):
        try:
            return date(int(found["year"]), _month(found["month"]), int(found["day"]))
        except ValueError:
            continue
    return None


def _month(word: str) -> int:
    numbers = (n for names in _MONTHS for n, name in enumerate(names.split(), 1) if name.startswith(word))
    return next(numbers, 0) or int(word)
