"""One ADR file, taken apart: its title, its fields wherever they are written, and its sections."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

import yaml

from adapters.formats.adr.dialects import as_markdown
from adapters.formats.adr.vocabulary import ADR_PREFIX, Part, part_named
from adapters.formats.markdown import Section, beneath, outline, plain

FIELDS = (Part.STATUS, Part.DATE, Part.SUPERSEDED_BY, Part.SUPERSEDES)

_LONGEST_MATTER, _LONGEST_LINE = 20_000, 1_000
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)\n(.*?)\n(?:\1|\.\.\.)(?:\n|$)", re.DOTALL)
_KEY_AND_VALUE = re.compile(r"^([\w -]{1,40}?) ?[:=] +[\"']?(.*?)[\"']?$", re.MULTILINE)
_LABELLED = re.compile(r"[\W_]{0,12}?([^\W\d_][\w -]{0,30}?)[*_\s]{0,4}(?:[:：]|\*\*\s)[*_\s]*(.*)")
_BETWEEN_FIELDS = re.compile(r"\s[|·•]\s|<br ?/?>|\s(?=\*\*[\w ]{1,20}(?::\*\*|\*\*:))")
_RULER = re.compile(r"[\s|:-]+")
_BOX = re.compile(r"(?:\[ \]|☐).*?(?=\[[xX]\]|[☑☒]|$)|(?:\[[xX]\](?!\()|[☑☒]) *", re.MULTILINE)
_BADGE = re.compile(r"shields\.io/badge/status-([^-)\s]+)", re.IGNORECASE)
_KIND = r"(?:architect\w+ |any )?decision(?: record)?(?: \(adr\))?"
_NUMBER = re.compile(
    rf"(?:(?:{_KIND}|m?adr)(?:\s?[:：]\s*|\s[|–—-]\s))?"
    rf"(?:\[?(?:{ADR_PREFIX}(?:[-_][a-z]{{1,20}}(?=[-_]\d))?|{_KIND})[-\s#_]{{0,3}}\d[\d.-]*\]?[\s:：.|–—-]+"
    r"|\d{1,8}(?:[.)\]]\s+|\s?[:：]\s*|\s[|–—-]\s)|0\d+[\s-]+)?"
    rf"(?:(?:{_KIND}|m?adr)\s?[:：]\s*)?",
    re.IGNORECASE,
)
"""What may stand before a title: a number, the kind of document, or both."""


class Page:
    def __init__(self, name: str, text: str) -> None:
        matter = _FRONT_MATTER.match(text[:_LONGEST_MATTER])
        self.front = _front_matter(matter[2]) if matter else {}
        self.sections = outline(as_markdown(name, text[matter.end() :] if matter else text))
        first = self.sections[1] if self.sections[1:] else None
        names_a_part = first and part_named(first.heading) and (first.level > 1 or len(first.heading) < 12)
        self.top = None if names_a_part and not (first and self.by_moot) else first

    @property
    def by_moot(self) -> bool:
        return "moot-record" in self.front

    @property
    def title(self) -> str:
        """The title without its number. Moot writes no number, so in its own files nothing is cut."""
        headed = self.top and (self.top.level == 1 or "title" not in self.front)
        title = plain(self.top.heading if self.top and headed else self.front.get("title", ""))
        number = None if self.by_moot else _NUMBER.match(title)
        return title[number.end() :] or title if number else title

    @cached_property
    def head(self) -> list[Section]:
        """What comes before the record's substance."""
        opening = self.sections[: 2 if self.top else 1]
        return opening + list(takewhile(is_field, self.sections[len(opening) :]))

    @cached_property
    def fields(self) -> dict[Part, list[str]]:
        """Each field's values. Those of the front matter come first."""
        pairs = list(self.front.items())
        if not self.by_moot:
            for section in self.sections:
                if part_named(section.heading) in FIELDS and section is not self.top:
                    pairs += [(section.heading, "\n".join(_unlabelled(section.prose)))]
                if is_field(section) or section in self.head[:2] or _is_about_the_record(section):
                    pairs += _pairs(
                        section.prose if section is self.top else f"{section.heading}\n{section.prose}"
                    )
        found = defaultdict(list)
        for label, value in pairs:
            if (part := part_named(label)) in FIELDS and part and (stated := ticked(value).strip()):
                found[part].append(stated)
            elif part is Part.STATUS and value.strip():
                found[part].append("☐")  # No box is ticked, which is not the same as giving no status.
        return dict(found)

    def find(self, part: Part) -> list[Section]:
        """The first section that stands for `part`, with its subsections."""
        found = self._firsts.get(part)
        return [found, *beneath(self.sections, found)] if found else []

    @cached_property
    def _firsts(self) -> dict[Part | None, Section]:
        return {part_named(s.heading): s for s in reversed(self.sections) if s is not self.top}


def ticked(text: str) -> str:
    """Without checkboxes, and without the choices that are not ticked."""
    return _BOX.sub("", text)


def is_field(section: Section) -> bool:
    """Whether a section is one such as `## Status` or `## Date: 2024-03-01`."""
    return part_named(re.split("[:：]", section.heading)[0]) in FIELDS


def is_field_line(line: str) -> bool:
    return any(part_named(label) in FIELDS for label, _ in _pairs(line))


def _is_about_the_record(section: Section) -> bool:
    return part_named(section.heading) is Part.LINKS


def _front_matter(text: str) -> dict[str, str]:
    try:
        # The base loader leaves every value as it was typed, so a date that does not exist is no error.
        loaded = yaml.load(text, yaml.BaseLoader)  # noqa: S506
    except (yaml.YAMLError, RecursionError):
        loaded = None
    if not isinstance(loaded, dict):
        loaded = dict(_KEY_AND_VALUE.findall(text))
    values = {key: value if isinstance(value, list) else [value] for key, value in loaded.items()}
    return {
        str(key).casefold(): ", ".join(item for item in items if isinstance(item, str))
        for key, items in values.items()
    }


def _unlabelled(prose: str) -> Iterator[str]:
    """A field's own section: its lines, without the tables and other fields in it."""
    lines = (line[:_LONGEST_LINE] for line in prose.split("\n"))
    return (line for line in lines if line.strip() and not line.startswith("|") and not _names_another(line))


def _names_another(line: str) -> bool:
    return any(part_named(label) in (Part.DATE, Part.STATUS) for label, _ in list(_pairs(line))[:1])


def _pairs(prose: str) -> Iterator[tuple[str, str]]:
    """Labels and values, from lines, bullets, tables and badges."""
    header: list[str] = []
    rows: list[tuple[str, str]] = []
    for line in (line[:_LONGEST_LINE].strip() for line in prose.split("\n")):
        if not line.startswith("|"):
            header = []
            yield from (("status", badge.replace("_", " ")) for badge in _BADGE.findall(line))
            yield from ((m[1], m[2]) for m in map(_LABELLED.fullmatch, _BETWEEN_FIELDS.split(line)) if m)
        elif not _RULER.fullmatch(line):
            cells = [cell.strip() for cell in line.strip("|").split("|")]
            if header:  # A table with a row for each change ends with the present state.
                rows[:0] = zip(header, cells, strict=False)
            elif sum(part_named(cell) in FIELDS for cell in cells) > (len(cells) == 2):
                header = cells
            elif cells[1:]:
                yield cells[0], cells[1]
    yield from rows
