"""Writing into an Office file's text what anydoc would otherwise drop, so that no false quote can pass.

Without this, 10⁶ reads as 106, an inserted minus sign or check box vanishes, and slides and rows lose their
numbers. Elements go by their local names, which Word's Strict format shares with its usual one.
"""

import io
import re
import zipfile
from typing import Any

from lxml import etree

from adapters.sources.decoding import in_font
from bot.rules.arguing.evidence import check_length
from bot.rules.refusal import Refusal
from bot.rules.text.markup import UNREAD, shifted

Element = etree._Element
Look = dict[str, Any]
"""What a style sets: `vanish`, `strike`, `rise` (above the line, or below it if negative) and `font`."""

MAX_UNPACKED_BYTES = 100 * 2**20
NEW_PAGE = "\U0010fffd"

_OFF = ("0", "false", "off")
_UNSIGNED = re.compile(r"(?=.*[1-9])[^-−(]+")
_FIRST_SHAPE = {
    "sld": "<p:sp {}><p:txBody><a:p><a:r><a:t>{}</a:t></a:r></a:p></p:txBody></p:sp>",
    "page": '<draw:frame {} presentation:class="title"><draw:text-box><text:p>{}</text:p></draw:text-box>'
    "</draw:frame>",
}


def repaired(name: str, content: bytes) -> tuple[bytes, list[str]]:
    """The archive without its pictures, and the names of its visible sheets."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        wanted = [
            part for part in archive.infolist() if part.filename.endswith((".xml", ".rels", "mimetype"))
        ]
        if sum(part.file_size for part in wanted) > MAX_UNPACKED_BYTES:
            raise Refusal(
                "too_large",
                f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB. Add the part that matters.",
            )
        parts = dict.fromkeys(archive.namelist(), b"") | {p.filename: archive.read(p) for p in wanted}
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise Refusal("encrypted", f"{name} is encrypted. Save a copy without the password, and add that.")
    if (deck := parts.get("ppt/presentation.xml")) and b"sldId" not in deck:
        raise Refusal("empty", f"{name} has no slides.")
    # A cell takes four characters at least, as in "| 1 ".
    check_length(name, sum(4 * xml.count(b"</c>") for xml in parts.values()))
    parser = etree.XMLParser(resolve_entities=False)
    roots = {
        path: etree.fromstring(xml, parser) for path, xml in parts.items() if path[-4:] == ".xml" and xml
    }
    check_length(name, max((int(root.xpath("string-length()")) for root in roots.values()), default=0))
    styles: dict[str, Look] = {}
    sheets = []
    for path in sorted(roots, key=lambda path: not path.endswith("styles.xml")):
        _learn_styles(roots[path], styles)
        _repair_sheet(roots[path], styles)
        sheets += _sheet_names(roots[path])
        _repair_text(roots[path], styles)
        _repair_open_document(roots[path], styles)
        _mark_slides(roots[path])
        parts[path] = etree.tostring(roots.pop(path), encoding="utf-8")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for path, data in parts.items():
            archive.writestr(path, data)
    return file.getvalue(), sheets


def _get(element: Element | None, name: str) -> str:
    attributes = [] if element is None else element.items()
    return next((value for key, value in attributes if key.rpartition("}")[2] == name), "")


def _look(properties: Element | None) -> Look:
    look: Look = {}
    for setting in () if properties is None else (properties, *properties):
        tag, value = str(setting.tag).rpartition("}")[2], _get(setting, "val")
        if tag in ("vanish", "strike"):
            look[tag] = value not in _OFF
        elif tag == "vertAlign":
            look["rise"] = {"superscript": 1, "subscript": -1}.get(value)
        elif tag == "position" and re.fullmatch(r"[5-9]|\d\d", value):  # Raised by so many half points.
            look["rise"] = 1
        elif tag in ("rFonts", "rFont", "latin"):
            look["font"] = _get(setting, "ascii") or _get(setting, "typeface") or value
        elif tag == "rPr" and (baseline := setting.get("baseline", "0").strip("0%")):
            look["rise"] = -1 if baseline.startswith("-") else 1
        elif tag == "text-properties":
            if position := _get(setting, "text-position"):
                look["rise"] = -1 if position.startswith(("sub", "-")) else int(not position.startswith("0"))
            if line := _get(setting, "text-line-through-style"):
                look["strike"] = line != "none"
            if font := _get(setting, "font-name"):
                look["font"] = font.rstrip("0123456789")
            look["vanish"] = _get(setting, "display") == "none"
        elif tag == "table-properties":
            look["vanish"] = _get(setting, "display") == "false"
    return look


def _learn_styles(root: Element, styles: dict[str, Look]) -> None:
    for style in root.iter("{*}style"):
        parent = _get(style.find("{*}basedOn"), "val") or _get(style, "parent-style-name")
        own = _look(style) | _look(style.find("{*}rPr"))
        styles[_get(style, "styleId") or _get(style, "name")] = styles.get(parent, {}) | own
    styles.pop("", None)
    fonts = [_look(font) for font in root.iterfind("{*}fonts/{*}font")]
    for number, cell_style in enumerate(root.iterfind("{*}cellXfs/{*}xf") if fonts else ()):
        styles[f"cell {number}"] = fonts[int(cell_style.get("fontId", 0))]
    # In some formats red alone shows that a number is negative.
    for number_format in root.iterfind("{*}numFmts/{*}numFmt"):
        code = number_format.get("formatCode", "")
        number_format.set("formatCode", re.sub(r"(?i)^([^;\[]*;\[red\])(?![^;]*[-(−])", r"\1-", code))


def _shown(text: str, look: Look) -> str:
    if look.get("vanish") or look.get("strike"):
        return ""
    text = in_font(text, look.get("font", ""))
    return shifted(text, up=look["rise"] > 0) if look.get("rise") else text


def _repair_text(root: Element, styles: dict[str, Look]) -> None:
    for ruby in list(root.iter("{*}ruby")):  # Keep the word, without the small letters that spell it out.
        etree.strip_elements(ruby, "{*}rt", "{*}ruby-text", with_tail=False)
        if ruby.find("{*}rubyBase") is not None:
            _become_text(ruby, "".join(t.text or "" for t in ruby.iter("{*}t")))
    for symbol in list(root.iterfind(".//{*}r/{*}sym")):
        _become_text(symbol, in_font(chr(int(_get(symbol, "char"), 16)), _get(symbol, "font")))
    for hyphen in root.findall(".//{*}r/{*}noBreakHyphen"):
        _become_text(hyphen, "-")
    for hidden in root.iterfind(".//{*}cNvPr[@hidden]"):  # A slide's shape, or a group of them.
        if hidden.get("hidden") not in _OFF and (shape := hidden.find("../..")) is not None:
            etree.strip_elements(shape, "{*}t")
    for box in list(root.iterfind(".//{*}ffData/{*}checkBox")):
        states = (
            _get(box.find("{*}default"), "val") or "0",
            *(_get(c, "val") for c in box.iter("{*}checked")),
        )
        run = next(box.iterancestors("{*}r"))
        run.insert(0, text := etree.Element(run.tag))
        _become_text(text, "☐" if states[-1] in _OFF else "☒")
    for level in root.iterfind("{*}abstractNum/{*}lvl"):  # anydoc keeps a list's own marks only as numbers.
        if _get(level.find("{*}lvlText"), "val") in ("☐", "☑", "☒"):
            for kind in level.iterfind("{*}numFmt"):
                kind.attrib.update(dict.fromkeys(kind.keys(), "decimal"))
    for run in root.iter("{*}r"):
        named = (_get(run.find(path), "val") for path in ("../{*}pPr/{*}pStyle", "{*}rPr/{*}rStyle"))
        look = styles.get(next(named), {}) | styles.get(next(named), {}) | _look(run.find("{*}rPr"))
        for text in run.iterchildren("{*}t") if any(look.values()) else ():
            text.text = _shown(text.text or "", look)


def _repair_open_document(root: Element, styles: dict[str, Look]) -> None:
    for mark in root.iter("{*}fieldmark"):
        if _get(mark, "type").endswith("CHECKBOX"):
            mark.tail = ("☒" if "true" in (_get(p, "value") for p in mark) else "☐") + (mark.tail or "")
    looks: dict[Element | None, Look] = {}  # A span or a link looks like what it is in, unless it says so.
    for styled in list(root.iter("{*}p", "{*}h", "{*}span", "{*}a")):
        look = looks.get(styled.getparent(), {}) | styles.get(_get(styled, "style-name"), {})
        if any(look.values()):
            looks[styled], styled.text = look, _shown(styled.text or "", look)
            for child in styled:
                child.tail = _shown(child.tail or "", look)
                if look.get("vanish"):
                    child.clear(keep_tail=True)
    for part in root.findall("{*}body/{*}spreadsheet//*"):
        look = styles.get(_get(part, "style-name"), {})
        if look.get("vanish") or look.get("strike") or _get(part, "visibility") in ("collapse", "filter"):
            del part[:]
            etree.strip_attributes(part, "{*}value-type", "{*}value")
        elif _get(part, "value").startswith("-") and len(part) and _UNSIGNED.fullmatch(part[-1].text or ""):
            part[-1].text = f"-{part[-1].text}"  # Red alone showed that it is negative.
    etree.strip_elements(root, "{*}page-number", "{*}annotation", with_tail=False)


def _become_text(element: Element, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = f"{{{etree.QName(element).namespace}}}t", text


def _repair_sheet(root: Element, styles: dict[str, Look]) -> None:
    """Empty what is hidden or struck out in an Excel sheet, and keep every row in its place."""
    for data in root.iterfind("{*}sheetData"):
        for hidden in [row for row in data if row.get("hidden") in ("1", "true")]:
            data.remove(hidden)
        struck = {key[5:] for key, look in styles.items() if look.get("strike")}
        for cell in data.iter("{*}c") if struck else ():
            if cell.get("s") in struck:
                del cell[:]
        for cell in data.findall("{*}row/{*}c[{*}f]"):
            if not cell.findtext("{*}v") and not cell.get("t"):  # No program has worked this formula out.
                cell[:] = [value := etree.Element(etree.QName(etree.QName(cell).namespace, "v"))]
                cell.attrib["t"], value.text = "str", UNREAD
        # anydoc starts at the first row with a value, so the first row gets one. Its own cells replace these.
        cells = "".join(f'<c r="{column}1" t="str"><v>{NEW_PAGE}</v></c>' for column in "ABC")
        data.insert(0, etree.fromstring(f'<row xmlns="{etree.QName(data).namespace}" r="1">{cells}</row>'))


def _sheet_names(root: Element) -> list[str]:
    """The visible sheets. anydoc gives no name if there is only one."""
    sheets = (*root.iterfind("{*}sheets/{*}sheet"), *root.iterfind("{*}body/{*}spreadsheet/{*}table"))
    return [_get(sheet, "name") for sheet in sheets if sheet.get("state", "visible") == "visible"]


def _mark_slides(root: Element) -> None:
    """Anydoc runs slides together, so each gets a first shape that says where it starts."""
    prefixes = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in root.nsmap.items() if prefix)
    for shapes in root.iterfind("{*}cSld/{*}spTree") if etree.QName(root).localname == "sld" else ():
        shapes.insert(0, etree.fromstring(_FIRST_SHAPE["sld"].format(prefixes, NEW_PAGE)))
    for page in root.iterfind("{*}body/{*}presentation/{*}page"):
        page.insert(0, etree.fromstring(_FIRST_SHAPE["page"].format(prefixes, NEW_PAGE)))
