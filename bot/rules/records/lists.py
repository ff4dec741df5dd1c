"""Lists in a record's text, for showing it on one line or point by point."""

import re

_MARK = r"(?:[-*+]|\d+[.)]|[a-z]\))[ \t]+"
_OUTER_MARK = re.compile(rf"^ ?{_MARK}", re.MULTILINE)
_NUMBER_IN_A_LINE = re.compile(r"(?:^|[,;]? )\d\) ")
_ITEM = re.compile(rf"^[ \t]*+{_MARK}(.++(?:\n(?![ \t]*+(?:{_MARK}|$)).++)*+)", re.MULTILINE)
_LEADS_ON = re.compile(r"(?:[.!?:;,。！？]|\b(?:and|or))[*_\"”)]*\Z")


def items(text: str) -> list[str]:
    """The text before a list, and then each item with its own sublist. "1) this, 2) that" is a list too."""
    if text.startswith("1) ") and "\n" not in text:
        return _NUMBER_IN_A_LINE.split(text)
    return _OUTER_MARK.split(text)


def as_sentences(text: str) -> str:
    """Drop the marks of lists, and end each item, so that items do not run together on one line."""

    def ended(item: re.Match[str]) -> str:
        words = item[1].rstrip()
        return words if _LEADS_ON.search(words) else f"{words}."

    return _ITEM.sub(ended, text)
