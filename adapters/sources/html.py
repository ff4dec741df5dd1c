"""HTML: all that the page shows. turbohtml lays it out, once this has dealt with what it would misread."""

import re
from dataclasses import replace
from datetime import date

import turbohtml
from turbohtml import Element, Text

from adapters.sources.decoding import decode, in_font
from adapters.sources.table import one_line, row
from bot.rules.arguing.evidence import Document
from bot.rules.refusal import Refusal
from bot.rules.text.dates import parse_date
from bot.rules.text.markup import UNREAD, shifted

_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_DATE_NAMES = re.compile(r"(?i)article:published_time|datepublished|(?:dc\.|citation_)?date|dcterms\.issued")
_UNSHOWN = "head, title, script, style, template, noscript, nav, select, del, s, strike, rt, rp"
_UNSHOWN_STYLE = re.compile(r"display:none|visibility:hidden|line-through|mso-hide:all")
_RAISED_STYLE = re.compile(r"vertical-align:(super|sub)")
_FONT_STYLE = re.compile(r"""(?<![\w-])font-family:["']?(\w+)""")
_CLASS_RULE = re.compile(r"(?<![^{}])([^{}]*+)\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_MOST_SPANNED = 50


def read(name: str, content: bytes, charset: str = "") -> Document:
    return replace(parsed(name, content, charset)[0], title=name)


def parsed(name: str, content: bytes, charset: str) -> tuple[Document, turbohtml.Document]:
    """The document, and the page without what it does not show."""
    markup = decode(name, content, charset, evidence=True)
    page = turbohtml.parse(markup)
    title = "".join(tag.text for tag in page.select("head > title")[:1])
    published = _published(page, markup)
    _inline_styles(page)
    page.remove(_UNSHOWN)
    for tag in reversed(page.select("body *")):
        _simplify(tag)
    text = re.sub(r"\n\s*\n", "\n\n", page.to_text()).strip()
    if not text:
        raise Refusal(
            "empty", f"{name} has no text. If it needs scripts or a login, print it to PDF instead."
        )
    return Document(title.strip() or name, name, text, published=published), page


def _published(page: turbohtml.Document, markup: str) -> date | None:
    """Only what the page declares: a date guessed from its prose would make evidence stale by mistake."""
    declared = [
        tag.attr("content") or tag.attr("datetime") or ""
        for tag in page.select("meta, time")
        if _DATE_NAMES.fullmatch(tag.attr("property") or tag.attr("itemprop") or tag.attr("name") or "")
    ]
    return next(filter(None, map(parse_date, declared + _LINKED_DATA_DATE.findall(markup))), None)


def _inline_styles(page: turbohtml.Document) -> None:
    """Apply the page's own rules for single classes, by which Google Docs and Outlook strike text out."""
    sheet = re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--|[\s\\]", "", "".join(s.text for s in page.select("style")))
    rules = {each: body for named, body in _CLASS_RULE.findall(sheet) for each in named.split(",")}
    # What one rule hides, another may show: on a wide screen, or in the tab that is open.
    showing = re.findall(r"(?<![^{}])([^{}]*+)\{[^{}]*?(?:display:(?!none)|visibility:visible)", sheet)
    shown = set(re.findall(r"\.([\w:-]+)", " ".join(showing)))
    for tag in page.select("[class]") if rules else ():
        if shown.isdisjoint(classes := (tag.attr("class") or "").split()):
            applied = [rules.get(f"{kind}.{each}", "") for kind in ("", tag.tag) for each in classes]
            tag.attrs["style"] = ";".join([*applied, tag.attr("style") or ""])


def _simplify(tag: Element) -> None:
    """Write out as text what the tag shows in another way. The tags inside it have been dealt with."""
    kind, style = tag.tag, "".join((tag.attr("style") or "").lower().split())
    raised = _RAISED_STYLE.search(style)
    font = "".join(_FONT_STYLE.findall(style)[-1:]) or (tag.attr("face") or "").partition(",")[0]
    if tag.attr("hidden") not in (None, "until-found") or _UNSHOWN_STYLE.search(style):
        tag.clear()
    elif font and (symbols := in_font(tag.text, font)) != tag.text:
        tag.text = symbols
    elif kind in ("sup", "sub") or (raised and kind in ("span", "a", "small")):
        tag.text = shifted(_words(tag), up=(raised[1] if raised else kind) != "sub")
    elif kind in ("img", "svg") or tag.attr("role") == "img":
        tag.replace_with(Text(_label(tag)))
    elif kind == "math":
        written = tag.attr("alttext") or "".join(note.text for note in tag.select("annotation")[:1])
        tag.replace_with(Text(written or f" {UNREAD} "))
    elif kind == "input" and tag.attr("type") in ("checkbox", "radio"):
        tag.replace_with(Text("☒ " if tag.checked else "☐ "))
    elif "data-inline-task-id" in tag.attrs:  # Confluence draws its boxes by style.
        tag.insert(0, Text("☒ " if tag.has_class("checked") else "☐ "))
    elif kind == "pre":
        tag.text = f"```\n{tag.to_text()}\n```"
    elif re.fullmatch("h[1-6]", kind) and (words := _words(tag)):
        tag.text = f"{'#' * int(kind[1])} {words}"
    elif kind == "table":
        _flatten(tag)


def _label(picture: Element) -> str:
    """Between words, a picture that is not declared to be a decoration may be a sign or a formula."""
    if label := picture.attr("alt") or picture.attr("aria-label"):
        return f" {label} "
    if "alt" in picture.attrs or picture.attr("aria-hidden"):
        return ""
    beside = (picture.previous_sibling, picture.next_sibling)
    return f" {UNREAD} " if all(isinstance(node, Text) and node.text.strip() for node in beside) else ""


def _words(tag: Element) -> str:
    return one_line(tag.to_text())


def _flatten(table: Element) -> None:
    """Write a data table's rows between bars. In a table that only lays out a page, each cell is a block."""
    if table.select_one("[data-table], h1, h2, pre"):
        for part in table.select("caption, thead, tbody, tfoot, tr, td, th"):
            part.tag = "div"
    else:
        for cell in table.select("td, th"):
            cell.text = _words(cell)
            # A wide cell is written once, and empty ones keep the next under its own heading.
            width = str(cell.attrs.pop("colspan", ""))[:4]
            for _ in range(1, min(int(width), _MOST_SPANNED)) if width.isdecimal() else ():
                cell.insert_after(Element("td", {"rowspan": cell.attr("rowspan") or "1"}))
        lines = [*map(_words, table.select("caption")), *map(row, table.rows())]
        table.clear()
        table.extend(Element("p", children=[Text(line)]) for line in lines)
    table.tag, table.attrs["data-table"] = "div", ""
