"""PDF, page by page. PDFium gives the characters; their places tell what is raised, struck out or apart."""

import ctypes
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import pypdfium2
from pypdfium2 import raw

from bot.rules.arguing.evidence import Document, check_length
from bot.rules.refusal import Refusal
from bot.rules.text.dates import parse_date, stated_date
from bot.rules.text.markup import UNREAD, shifted

MAX_PAGES = 2_000
_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page |p\. ?|seite )?\d{1,4}(?: ?(?:/|of|sur|von) ?\d+)?[-–— ]*")
_EDGE, _MARGIN, _WIDE_MARGIN = 0.06, 0.09, 0.2  # Shares of the page's height.
_SMALL_PRINT, _THIN, _THIN_IN_LARGE_PRINT = 18, 3, 8  # Points.


def read(name: str, content: bytes, charset: str = "") -> Document:
    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code not in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise
        advice = "Save a copy without the password, and add that."
        raise Refusal("encrypted", f"{name} is encrypted. {advice}") from error
    if len(pdf) > MAX_PAGES:
        raise Refusal("too_large", f"{name} has more than {MAX_PAGES:,} pages. Add the part that matters.")
    length = 0
    for page in pdf:
        check_length(name, length := length + page.get_textpage().count_chars())
        page.close()
    pdf.init_forms()
    running, pages = _without_edges([_Page(pdf, number) for number in range(len(pdf))])
    if not any(re.search(r"\w", page) for page in pages):
        raise Refusal("scanned", f"{name} has no text: its pages are scanned or blank. Run OCR on it first.")
    title = f"{name} (no text on {pages.count('')} of {len(pages)} pages)" if "" in pages else name
    text = "\n\n".join([*running, "\n\f".join(pages)])
    created = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", pdf.get_metadata_value("CreationDate"))
    published = stated_date(text) or (parse_date("-".join(created.groups())) if created else None)
    return Document(title, name, text, published=published, paged=True)


def _without_edges(pages: list["_Page"]) -> tuple[list[str], list[str]]:
    """The running headers and footers, once each, and the pages without them or their numbers.

    Left in place, they would finish a sentence that runs over the end of a page.
    """
    counts = Counter(shape for page in pages for shape in {shape for _, shape in page.edges})
    running: dict[str, str] = {}
    for page in pages:
        for at, shape in page.edges:
            if page.lines[at] and (not shape or counts[shape] > 1):
                running.setdefault(shape, page.lines[at])
                page.lines[at] = ""
    kept = [line for line in dict.fromkeys(running.values()) if not _PAGE_NUMBER.fullmatch(line)]
    return kept, ["\n".join(filter(None, page.lines)) for page in pages]


class _Page:
    """A page's `lines`, and in `edges` those that may be its number, header or footer."""

    def __init__(self, pdf: Any, number: int) -> None:
        self._page = pdf[number]
        self._text = self._page.get_textpage()
        self._box = cache(lambda at: self._text.get_charbox(at, loose=True))
        self._chars = [_character(self._text.raw, at) for at in range(self._text.count_chars())]
        plain = "".join(char[:1] or " " for char in self._chars)
        self._mend_figures(plain)
        self._drop_struck(plain)
        self._add_fields(pdf.formenv)
        # PDFium takes the way down from a raised figure for a new line.
        spans = [line.span() for line in re.finditer(r"\S(?:[^\n]|\n(?=[.,;:)]\s))*+", plain)]
        self.lines = [
            re.sub(r"\n(?=[.,;:)])", "", "".join(self._chars[start:end])).strip() for start, end in spans
        ]
        self.edges = list(self._edges([self._box(start) for start, _ in spans], number))
        self._page.close()
        del self._chars, self._box

    def _mend_figures(self, plain: str) -> None:
        """Raise or lower small figures as they are printed, and part those that stand in different cells."""
        for figure in re.finditer(r"(?<=\S)(\s{0,2})([-−]?\d[\d,]*+|(?<=\d)[A-Za-z]\b)", plain):
            base = figure.start() - 1
            for at in range(*figure.span(2)):
                (_, low, edge, high), (left, bottom, _, top) = self._box(base), self._box(at)
                size = high - low
                up, down = low + 0.2 * size < bottom < high, bottom < low < top < high - 0.25 * size
                if (up or down) and abs(left - edge) < 0.5 * size * (at - base) and top - bottom < 0.9 * size:
                    self._chars[at] = shifted(plain[at], up=up)
                    continue
                if (
                    at == figure.start(2)
                    and figure[1] == " "
                    and plain[base].isdigit()
                    and left - edge > size
                ):
                    self._chars[at - 1] = "\t"
                base = at

    def _drop_struck(self, plain: str) -> None:
        """Drop text with a thin line through it. A chart's grid line runs on beyond the text."""
        lines = [path.get_bounds() for path in self._page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1)]
        for _, (left, bottom, right, top) in self._annotations(raw.FPDF_ANNOT_STRIKEOUT):
            lines += [(left, y, right, y) for y in range(int(bottom), int(top))]
        thin = [line for line in lines if line[3] - line[1] < _THIN_IN_LARGE_PRINT]
        by_height = defaultdict(list)
        for at in (at for at, char in enumerate(plain) if not char.isspace()) if thin else ():
            left, bottom, right, top = self._box(at)
            for y in range(round(bottom + 0.35 * (top - bottom)), round(top - 0.3 * (top - bottom)) + 1)[:50]:
                by_height[y].append(((left + right) / 2, at, top - bottom))
        for left, low, right, high in thin:
            hit = sorted(char for char in by_height[round((low + high) / 2)] if left <= char[0] <= right)
            if not hit or high - low >= max(_THIN, 0.2 * hit[0][2]):  # A thicker one is a highlight.
                continue
            if max(hit[0][0] - left, right - hit[-1][0]) < 1.5 * hit[0][2]:
                for _, at, _ in hit:
                    self._chars[at] = ""

    def _add_fields(self, form: Any) -> None:
        """Put each form field's value, or its box, beside the nearest character on its line."""
        for field, (left, bottom, _, top) in self._annotations(raw.FPDF_ANNOT_WIDGET) if form else ():
            buffer = (ctypes.c_ushort * 10_000)()
            raw.FPDFAnnot_GetFormFieldValue(form, field, buffer, ctypes.sizeof(buffer))
            value = bytes(buffer).decode("utf-16-le", "replace").partition("\0")[0]
            kind = raw.FPDFAnnot_GetFormFieldType(form, field)
            if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
                value = "☒" if raw.FPDFAnnot_IsChecked(form, field) else "☐"
            near = (self._text.get_index(left, (bottom + top) / 2, 2_000, reach) for reach in (4, 2_000))
            if value and (at := next((at for at in near if at is not None), None)) is not None:
                before = self._box(at)[0] > left
                self._chars[at] = f" {value} {self._chars[at]}" if before else f"{self._chars[at]} {value} "

    def _annotations(self, kind: int) -> Iterator[tuple[Any, tuple[float, float, float, float]]]:
        for number in range(raw.FPDFPage_GetAnnotCount(self._page)):
            annotation, box = raw.FPDFPage_GetAnnot(self._page, number), raw.FS_RECTF()
            if raw.FPDFAnnot_GetSubtype(annotation) == kind and raw.FPDFAnnot_GetRect(annotation, box):
                yield annotation, (box.left, box.bottom, box.right, box.top)
            raw.FPDFPage_CloseAnnot(annotation)

    def _edges(self, boxes: list[tuple[float, ...]], page: int) -> Iterator[tuple[int, str]]:
        """Each line in a margin, with each shape by which it could recur. A sure page number has none."""
        height, lows = self._page.get_height(), sorted(box[1] for box in boxes)
        for at, (_, bottom, _, top) in enumerate(boxes if len(boxes) > 1 else ()):
            line, size = self.lines[at], top - bottom
            is_lowest = bottom == lows[0] and lows[1] - bottom > 1.5 * size
            is_highest = bottom == lows[-1] and bottom - lows[-2] > 1.5 * size
            inset, is_number = min(bottom, height - top) / height, _PAGE_NUMBER.fullmatch(line)
            if (
                (is_lowest or is_highest)
                and size < _SMALL_PRINT
                and inset < (_WIDE_MARGIN if is_number else _MARGIN)
            ):
                yield at, "" if is_number and inset < _EDGE else line
                for figure in re.finditer(r"\d{1,4}", line):  # One figure may rise with the pages.
                    yield at, f"{line[: figure.start()]}#{int(figure[0]) - page}{line[figure.end() :]}"


def _character(text: Any, at: int) -> str:
    code = raw.FPDFText_GetUnicode(text, at)
    if code == 2:  # PDFium's mark for a hyphen at a line's end.
        return "-\n"
    char = chr(code)
    if char in "\r\n\t ":
        return char.replace("\r", "")
    if unicodedata.category(char) in ("Cc", "Cs") or raw.FPDFText_HasUnicodeMapError(text, at):
        return UNREAD
    return char
