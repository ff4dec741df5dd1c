"""Word, Excel, PowerPoint and OpenDocument files, as they read with every tracked change accepted."""

import re
from collections.abc import Iterable, Iterator

import anydoc

from adapters.sources.decoding import FORMATS
from adapters.sources.office_repairs import NEW_PAGE, repaired
from adapters.sources.table import date_above, row
from bot.rules.arguing.evidence import Document
from bot.rules.refusal import Refusal
from bot.rules.text.markup import UNREAD
from bot.rules.topic.transcript import Sheet


def read(name: str, content: bytes, charset: str = "") -> Document:
    """`to_document` works offline. Only anydoc's Markdown functions can upload a file, for OCR."""
    archive, sheet_names = repaired(name, content)
    if (kind := anydoc.format_from_bytes(archive)) in (None, "epub"):
        raise Refusal("unknown_type", f"{name} is an archive of another kind. Use {FORMATS}.")
    try:
        parsed = anydoc.to_document(archive)
    except anydoc.ResourceLimitError as error:
        raise MemoryError from error
    if kind in ("xlsx", "ods"):
        return _workbook(name, parsed.blocks, sheet_names[0])
    notes = (f"[^{note.id}]: {' '.join(_blocks(note.blocks))}" for note in parsed.notes)
    text = "\n\n".join([*_blocks(parsed.blocks), *notes])
    numbers = {note.id: number for number, note in enumerate(parsed.notes, 1)}
    text = re.sub(r"\[\^([^\]\s]{1,30})\]", lambda mark: f"[^{numbers.get(mark[1], mark[1])}]", text)
    if slides := kind in ("pptx", "odp"):
        text = "\n\f".join(slide.strip() for slide in re.split(f"(?:## )?{NEW_PAGE}", text)[1:])
    if not text.strip():
        raise Refusal("empty", f"{name} has no text. If it holds scanned pages, run OCR on them first.")
    # The file's own dates are often those of its template, so only a date in the text counts.
    return Document(name, name, text, paged=slides, slides=slides)


def _workbook(name: str, blocks: list[anydoc.Block], title: str) -> Document:
    """Each row is one line, an empty one too, so that a quote's line tells its row."""
    lines: list[str] = []
    sheets = []
    for block in blocks:
        if block.content:
            title = " ".join(_words(block.content).split())
        elif block.table and any(rows := list(_rows(block.table))):
            lines += ["", f"# {title}"] if lines else [f"# {title}"]
            sheets.append(Sheet(name=title, line=len(lines) + 1))
            lines += rows
    return Document(name, name, "\n".join(lines), published=date_above(lines), sheets=tuple(sheets))


def _blocks(blocks: Iterable[anydoc.Block]) -> Iterator[str]:
    for block in blocks:
        words = _words(block.content or []).strip()
        if block.table:
            yield "\n".join(filter(None, _rows(block.table)))
        elif block.list:
            yield "\n".join(_items(block.list))
        elif block.blocks:
            yield from _blocks(block.blocks)
        elif block.text:
            yield f"```\n{block.text}\n```"
        elif words.strip(f"{UNREAD} "):
            yield f"{'#' * block.level} {' '.join(words.split())}" if block.level else words


def _items(listing: anydoc.List) -> Iterator[str]:
    for number, item in enumerate(listing.items, listing.start):
        marker = item.marker_label or (f"{number}." if listing.marker == "decimal" else "-")
        if words := "\n".join(_blocks(item.blocks)):
            yield f"{marker} {words}".replace("\n", "\n  ")


def _rows(table: anydoc.Table) -> Iterator[str]:
    """A cell that spans rows is repeated in each of them."""
    above: dict[int, str] = {}
    for slots in table.grid:
        for column, slot in enumerate(slots):
            if cell := slot.cell:
                words = (_words(b.content) if b.content else "\n".join(_blocks([b])) for b in cell.blocks)
                above[column] = "\n".join(words).replace(NEW_PAGE, "")
            elif slot.origin_col != column:
                above[column] = ""
        yield row(above.get(column, "") for column in range(len(slots)))


def _words(inlines: Iterable[anydoc.Inline]) -> str:
    return "".join(map(_inline, inlines))


def _inline(inline: anydoc.Inline) -> str:
    match inline.kind:
        case "text":
            return "" if inline.style and inline.style.strike else inline.text or ""
        case "math":
            return re.sub(r"\\mathrm\{([^{}]*)\}", r"\1", inline.text or UNREAD)
        case "note_ref":
            return f"[^{inline.note_id}]"
        case "checkbox":
            return "☒ " if inline.checked else "☐ "
        case "line_break":
            return "\n"
        case "image":
            return f" {UNREAD} "
    return _words(inline.content or [])
