"""A document's structure, as far as plain text shows it: headings, paragraphs and their examples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

Span = tuple[int, int]
"""Where something starts and ends in the text."""

# A block is a `#` heading, a fenced example, or else the lines up to the next blank one, heading or fence.
_BLOCK = re.compile(
    r"(?P<hashes>#{1,6})[ ][^\n\f]{1,200}+$"
    r"|(?P<fence>```|~~~)[^\n]*+(?:\n(?!(?P=fence))[^\n]*+)*+(?:\n(?P=fence)[^\n]*+)?"
    r"|(?:[-=~^*]{3,}+\n)?[^\n\f]{1,200}+\n(?P<underline>[-=~^*])(?P=underline){2,}+$"
    r"|[ \t]*+\S[^\n\f]*+(?:\n(?!#{1,6}[ ]|```|~~~)[ \t]*+\S[^\n\f]*+)*+"
    r"|[ \t]++",
    re.MULTILINE,
)
_CONTINUES = re.compile(r"```|~~~|[ \t]{2}|\t|\.\. code")
_EXAMPLE = re.compile(r"```|~~~| {4}|\t|\.\. code")
_UNDERLINES = "=-~^*"


@dataclass
class Paragraph:
    """A paragraph, with the example, list or table that it leads into."""

    start: int
    end: int
    has_example: bool = False


@dataclass
class Section:
    """`headings` are its own and those above it, outermost first. A document's header may have none."""

    headings: tuple[Span, ...]
    paragraphs: list[Paragraph] = field(default_factory=list)


def sections(text: str) -> Iterator[Section]:
    """Yield the sections that have any text."""
    open_headings: dict[int, Span] = {}
    section, leads_in = Section(()), False
    for block in _BLOCK.finditer(text):
        if not block[0].strip():
            continue
        if block["hashes"] or block["underline"]:
            if section.paragraphs:
                yield section
            level = len(block["hashes"]) if block["hashes"] else _UNDERLINES.index(block["underline"]) + 1
            open_headings = {n: span for n, span in open_headings.items() if n < level} | {
                level: block.span()
            }
            section, leads_in = Section(tuple(open_headings.values())), False
            continue
        example = bool(_EXAMPLE.match(block[0]))
        if section.paragraphs and (leads_in or _CONTINUES.match(block[0])):
            section.paragraphs[-1].end = block.end()
            section.paragraphs[-1].has_example |= example
        else:
            section.paragraphs.append(Paragraph(*block.span(), has_example=example))
        leads_in = block[0].rstrip().endswith((":", "："))
    if section.paragraphs:
        yield section
