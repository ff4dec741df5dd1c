"""HTML: all that the page shows."""

import re
from collections.abc import Iterator
from datetime import date

from lxml import etree

from adapters.sources.decoding import decode, glimpse
from adapters.sources.layout import row, shifted
from bot.rules.arguing.evidence import Document, check_length
from bot.rules.refusal import Refusal
from bot.rules.text.dates import parse_date, stated_date

Element = etree._Element

_CHARSET = re.compile(r"""(?:charset|encoding)\s*=\s*["']?([-\w]+)""", re.IGNORECASE)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_DATE_NAMES = (
    "article:published_time",
    "datepublished",
    "date",
    "dc.date",
    "dcterms.issued",
    "citation_date",
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_UNSHOWN = frozenset(
    {"head", "title", "script", "style", "template", "noscript", "svg", "nav", "select", "del"}
)
_BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt", "figcaption",
    "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "ol", "p", "pre",
    "section", "summary", "table", "td", "th", "tr", "ul",
})  # fmt: skip
_MOST_SPANNED = 50


def read(name: str, content: bytes, charset: str = "") -> Document:
    return parsed(name, content, charset)[0]


def parsed(name: str, content: bytes, charset: str) -> tuple[Document, Element]:
    """The document, and the page without what it does not show."""
    declared = _CHARSET.search(glimpse(content))
    markup = decode(name, content, charset or (declared[1] if declared else ""))
    page = etree.fromstring(
        markup.encode(),
        etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True),
    )
    if page is None:
        raise Refusal("empty", f"{name} is empty.")
    title, published = page.findtext("head/title") or "", _published(page, markup)
    _simplify(page)
    _flatten_tables(page)
    text = _shown(page)
    check_length(name, len(text))
    if not text:
        raise Refusal(
            "empty", f"{name} has no text. If it needs scripts or a login, print it to PDF instead."
        )
    return Document(title.strip() or name, name, text, published=published or stated_date(text)), page


def _published(page: Element, markup: str) -> date | None:
    """Only what the page declares: a date guessed from its prose would make evidence stale by mistake."""
    declared = [
        tag.get("content") or tag.get("datetime") or ""
        for tag in page.iter("meta", "time")
        if (tag.get("property") or tag.get("itemprop") or tag.get("name") or "").lower() in _DATE_NAMES
    ]
    return next(filter(None, map(parse_date, declared + _LINKED_DATA_DATE.findall(markup))), None)


def _simplify(page: Element) -> None:
    for tag in list(page.iter()):
        hidden = tag.get("hidden") not in (None, "until-found") or _HIDDEN.search(tag.get("style") or "")
        # Some pages hide their whole body until a script has run.
        if tag.tag in _UNSHOWN or (hidden and tag.tag not in ("html", "body")):
            tag.clear(keep_tail=True)
        elif tag.tag in ("sup", "sub"):
            words = shifted("".join(_pieces(tag)), up=tag.tag == "sup")
            tag.clear(keep_tail=True)
            tag.tag, tag.text = "span", words


def _flatten_tables(page: Element) -> None:
    """Write each row of a data table as a paragraph. Layout tables are left alone."""
    for table in list(page.iter("table")):
        if next(table.iterdescendants("table", "h1", "h2"), None) is None:
            lines = [_shown(caption) for caption in table.iter("caption")] + list(_rows(table))
            table.clear(keep_tail=True)
            table.tag = "div"
            for line in filter(None, lines):
                etree.SubElement(table, "p").text = line


def _rows(table: Element) -> Iterator[str]:
    """Merged cells keep their place, so that every figure stays under its own heading."""
    hanging: dict[int, tuple[str, int]] = {}
    for number, tr in enumerate(table.iter("tr")):
        cells: list[str] = []
        for cell in tr.iter("td", "th"):
            while (above := hanging.get(len(cells))) and above[1] > number:
                cells.append(above[0])
            for words in [_shown(cell)] + [""] * (_span(cell, "colspan") - 1):
                hanging[len(cells)] = (words, number + _span(cell, "rowspan"))
                cells.append(words)
        yield row(cells)


def _span(cell: Element, attribute: str) -> int:
    typed = (cell.get(attribute) or "")[:4]
    return min(int(typed), _MOST_SPANNED) if typed.isdecimal() else 1


def _shown(root: Element) -> str:
    lines = (" ".join(line.split()) for line in "".join(_pieces(root)).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _pieces(root: Element) -> Iterator[str]:
    preformatted = 0
    for event, tag in etree.iterwalk(root, events=("start", "end")):
        starts = event == "start"
        if tag.tag == "pre":
            preformatted += 1 if starts else -1
        if tag.tag in _BLOCKS:
            yield "\n\n"
        elif tag.tag == "br" and starts:
            yield "\n"
        words = (tag.text if starts else None if tag is root else tag.tail) or ""
        yield words if preformatted else words.replace("\n", " ")
