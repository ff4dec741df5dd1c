"""Markdown as an outline of sections, and text made safe to write into it."""

import re
import unicodedata
from dataclasses import dataclass

from markdown_it import MarkdownIt

_BLOCKS = MarkdownIt("commonmark").disable("inline")
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_LONGEST_INLINE = 10_000
_SLUG_CHARS = 60
_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|^[>+=-]", re.MULTILINE)
_ORDINAL = re.compile(r"^(\d+)([.)])(?= |$)", re.MULTILINE)
_ESCAPED = re.compile(r"\\([\\`*\[\]<|~_&#>+=.)-])")


@dataclass(frozen=True)
class Section:
    """A heading and what follows it, up to the next. Level 0 is the text before the first heading.

    Attributes:
        source: The lines as they were written, the heading's too.
        text: The lines under the heading.
        prose: The same without code blocks and comments.
    """

    level: int
    heading: str
    source: str
    text: str
    prose: str


def outline(text: str) -> list[Section]:
    lines = text.split("\n")
    prose = list(lines)
    marks = [(0, "", 0, 0)]
    tokens = _BLOCKS.parse(text)
    for number, token in enumerate(tokens):
        first, end = token.map or (0, 0)
        if token.type == "heading_open" and token.level == 0:
            marks.append((int(token.tag[1]), tokens[number + 1].content, first, end))
        elif token.type == "fence" or (token.type == "html_block" and token.content.startswith("<!--")):
            prose[first:end] = [""] * (end - first)
    ends = [first for _, _, first, _ in marks[1:]] + [len(lines)]
    return [
        Section(level, heading, *map(_joined, (lines[first:end], lines[start:end], prose[start:end])))
        for (level, heading, first, start), end in zip(marks, ends, strict=True)
    ]


def beneath(sections: list[Section], parent: Section) -> list[Section]:
    """The subsections of `parent`, at any depth."""
    following = sections[next(n for n, section in enumerate(sections) if section is parent) + 1 :]
    end = next((n for n, section in enumerate(following) if section.level <= parent.level), len(following))
    return following[:end]


def plain(markdown: str) -> str:
    """A heading or a paragraph as it reads, on one line. What is struck out is left out."""
    words, struck = [], False
    for token in _INLINE.parseInline(markdown[:_LONGEST_INLINE])[0].children or ():
        if token.tag == "s":
            struck = token.nesting > 0
        elif not struck and token.type != "image" and not token.content.startswith("<!--"):
            words.append(" " if token.type.endswith("break") else token.content)
    return " ".join("".join(words).split())


def escape(text: str) -> str:
    """Text that stays text: it can make no heading, list, link, picture or tag."""
    flush = "\n".join(line.strip() for line in text.strip().split("\n"))
    return _ORDINAL.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", flush))


def line(text: str) -> str:
    return escape(" ".join(text.split()))


def unescape(markdown: str) -> str:
    return _ESCAPED.sub(r"\1", markdown)


def slug(text: str) -> str:
    """A part of a file name that is safe on every system. It is empty if `text` has no Latin letters."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "-".join(re.findall(r"[a-z0-9]+", letters.casefold()))[:_SLUG_CHARS].rstrip("-")


def _joined(lines: list[str]) -> str:
    return "\n".join(lines).strip()
