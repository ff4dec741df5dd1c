"""Headings and links from AsciiDoc, reStructuredText and mistyped Markdown, rewritten as Markdown's."""

import re

_ASCIIDOC_HEADING = re.compile(r"^=+(?= \S)", re.MULTILINE)
_ASCIIDOC_LINK = re.compile(
    r"(?:link|xref):(?P<target>[^\s\[]{1,300})\[\[?(?P<words>[^\[\]\n]{0,300})\]\]?"
    r"|<<(?P<other>[^\s,<>]{1,300})(?:, ?(?P<label>[^<>\n]{0,300}))?>>"
)
_REST_HEADING = re.compile(
    r"^(?P<over>(?P<top>[=\-~^\"'#*+])(?P=top){2,} *\n *)?(?P<words>\S.*)\n"
    r"(?P<mark>[=\-~^\"'#*+])(?P=mark){2,} *$",
    re.MULTILINE,
)
_REST_LINK = re.compile(
    r"(?::doc:|:ref:)?`(?P<words>[^`<>\n]{0,300})<(?P<target>[^`<>\s]{1,300})>`_{0,2}"
    r"|(?::doc:|:ref:)`(?P<other>[^`<>\s]{1,300})`"
)
_HARD_SPACED_HEADING = re.compile(r"^(#+)\xa0", re.MULTILINE)  # A Mac types it if Option is still held.
_DEEPEST = 6


def as_markdown(name: str, text: str) -> str:
    if name.lower().endswith(".adoc"):
        return _ASCIIDOC_LINK.sub(_link, _ASCIIDOC_HEADING.sub(lambda marks: "#" * len(marks[0]), text))
    if name.lower().endswith(".rst"):
        return _REST_LINK.sub(_link, _rest_headings(text))
    return _HARD_SPACED_HEADING.sub(r"\1 ", text)


def _rest_headings(text: str) -> str:
    """Any punctuation can underline a heading. The order in which the styles appear gives their levels."""
    levels: dict[tuple[bool, str], int] = {}

    def heading(found: re.Match[str]) -> str:
        level = levels.setdefault((bool(found["over"]), found["mark"]), len(levels) + 1)
        return f"{'#' * min(level, _DEEPEST)} {found['words']}"

    return _REST_HEADING.sub(heading, text)


def _link(found: re.Match[str]) -> str:
    target = found["target"] or found["other"]
    words = found["words"] or found.groupdict().get("label") or target
    return f"[{words.strip()}]({target})"
