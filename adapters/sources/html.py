"""HTML: all that the page shows. inscriptis lays it out, once this has dealt with what it would misread."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from inscriptis import Inscriptis, ParserConfig
from inscriptis.css_profiles import STRICT_CSS_PROFILE
from lxml import etree

from adapters.sources.decoding import decode
from adapters.sources.table import row
from bot.rules.arguing.evidence import Document
from bot.rules.refusal import Refusal
from bot.rules.text.dates import parse_date
from bot.rules.text.markup import UNREAD, shifted

Element = etree._Element

_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_DATE_NAMES = re.compile(r"(?i)article:published_time|datepublished|(?:dc\.|citation_)?date|dcterms\.issued")
_UNSHOWN = re.compile("head|title|script|style|template|noscript|nav|select|del|s|strike|rt|rp")
_UNSHOWN_STYLE = re.compile(r"display:none|visibility:hidden|line-through|mso-hide:all")
_RAISED_STYLE = re.compile(r"vertical-align:(super|sub)")
_CLASS_RULE = re.compile(r"(?<![^{}])([^{}]*+)\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "section", "summary",
})  # fmt: skip
_LAYOUT = ParserConfig(css={**STRICT_CSS_PROFILE, **dict.fromkeys(_BLOCKS, STRICT_CSS_PROFILE["p"])})
_MOST_SPANNED = 50


def read(name: str, content: bytes, charset: str = "") -> Document:
    return replace(parsed(name, content, charset)[0], title=name)


def parsed(name: str, content: bytes, charset: str) -> tuple[Document, Element]:
    """The document, and the page without what it does not show."""
    markup = decode(name, content, charset, evidence=True)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    if (page := etree.fromstring(markup.encode(), parser)) is None:
        raise Refusal("empty", f"{name} is empty.")
    title, published = page.findtext("head/title") or "", _published(page, markup)
    _inline_styles(page)
    _simplify(page)
    _flatten_tables(page)
    sys.setrecursionlimit(10_000)  # inscriptis recurses, and lxml nests elements up to 2,048 deep.
    text = re.sub(r"\n\s*\n", "\n\n", Inscriptis(page, _LAYOUT).get_text()).strip()
    if not text:
        raise Refusal(
            "empty", f"{name} has no text. If it needs scripts or a login, print it to PDF instead."
        )
    return Document(title.strip() or name, name, text, published=published), page


def _published(page: Element, markup: str) -> date | None:
    """Only what the page declares: a date guessed from its prose would make evidence stale by mistake."""
    declared = [
        tag.get("content") or tag.get("datetime") or ""
        for tag in page.iter("meta", "time")
        if _DATE_NAMES.fullmatch(tag.get("property") or tag.get("itemprop") or tag.get("name") or "")
    ]
    return next(filter(None, map(parse_date, declared + _LINKED_DATA_DATE.findall(markup))), None)


def _inline_styles(page: Element) -> None:
    """Apply the page's own rules for single classes, by which Google Docs strikes out and raises text."""
    sheet = re.sub(r"(?s)/\*.*?(?:\*/|\Z)|[\s\\]", "", "".join(s.text or "" for s in page.iter("style")))
    rules = {each: body for named, body in _CLASS_RULE.findall(sheet) for each in named.split(",")}
    # What one rule hides, another may show: on a wide screen, or in the tab that is open.
    showing = re.findall(r"(?<![^{}])([^{}]*+)\{[^{}]*?(?:display:(?!none)|visibility:visible)", sheet)
    shown = set(re.findall(r"\.([\w:-]+)", " ".join(showing)))
    for tag in page.iterfind(".//*[@class]") if rules else ():
        if shown.isdisjoint(classes := tag.get("class", "").split()):
            tag.set(
                "style", ";".join([*(rules.get(f".{each}", "") for each in classes), tag.get("style", "")])
            )


def _simplify(page: Element) -> None:
    for tag in reversed(list(page.iter())):
        kind, style = str(tag.tag), "".join(tag.attrib.pop("style", "").lower().split())
        hidden = tag.get("hidden") not in (None, "until-found") or _UNSHOWN_STYLE.search(style)
        raised = _RAISED_STYLE.search(style)
        # Some pages hide their whole body until a script has run.
        if _UNSHOWN.fullmatch(kind) or (hidden and kind not in ("html", "body")):
            _write(tag, "")
        elif kind in ("sup", "sub") or (raised and kind in ("span", "a", "small")):
            _write(tag, shifted(_words(tag), up=(raised[1] if raised else kind) != "sub"))
        elif kind in ("img", "svg") or tag.get("role") == "img":
            label = tag.get("alt") or tag.get("aria-label")
            _write(tag, f" {label} " if label else "")
        elif kind == "math":
            _write(tag, tag.get("alttext") or tag.findtext(".//annotation") or f" {UNREAD} ")
        elif kind == "input" and tag.get("type") in ("checkbox", "radio"):
            _write(tag, "☒ " if "checked" in tag.attrib else "☐ ")
        elif kind == "li" and "data-inline-task-id" in tag.attrib:  # Confluence draws its boxes by style.
            tag.text = ("☒ " if "checked" in tag.get("class", "").split() else "☐ ") + (tag.text or "")
        elif kind == "ol" and tag.get("start", "1") != "1":
            tag.tag = "ul"  # inscriptis would number it from 1.
        elif kind == "pre":
            tag.text = "```\n" + (tag.text or "").removeprefix("\n")
            etree.SubElement(tag, "span").text = "\n```"
        elif re.fullmatch("h[1-6]", kind) and (words := _words(tag)):
            _write(tag, f"{'#' * int(kind[1])} {words}")


def _write(tag: Element, words: str) -> None:
    tag.clear(keep_tail=True)
    tag.text = words


def _words(root: Element) -> str:
    """The text on one line."""
    for block in root.iterdescendants("br", "p", "li", "h3", "h4", "h5", "h6", *_BLOCKS):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    return " ".join("".join(map(str, root.itertext())).split())


def _flatten_tables(page: Element) -> None:
    """Write a data table's rows between bars. In a table that only lays out a page, each cell is a block."""
    for table in list(page.iter("table")):
        if next(table.iterdescendants("table", "h1", "h2", "pre"), None) is None:
            lines = [_words(caption) for caption in table.iter("caption")] + list(_rows(table))
            _write(table, "")
            for line in filter(None, lines):
                etree.SubElement(table, "p").text = line
    for part in list(page.iter("table", "tr", "td", "th")):
        part.tag = "div"


def _rows(table: Element) -> Iterator[str]:
    """Merged cells keep their place, so that every figure stays under its own heading."""
    hanging: dict[int, tuple[str, int]] = {}
    for number, tr in enumerate(table.iter("tr")):
        cells: list[str] = []
        for cell in (*tr.iter("td", "th"), etree.Element("td")):
            while (above := hanging.get(len(cells))) and above[1] > number:
                cells.append(above[0])
            for words in [_words(cell)] + [""] * (_span(cell, "colspan") - 1):
                hanging[len(cells)] = (words, number + _span(cell, "rowspan"))
                cells.append(words)
        yield row(cells)


def _span(cell: Element, attribute: str) -> int:
    typed = (cell.get(attribute) or "")[:4]
    return min(int(typed), _MOST_SPANNED) if typed.isdecimal() else 1
