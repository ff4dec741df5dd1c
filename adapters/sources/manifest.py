"""Persona manifests, as MDAN and BMAD write them (`agent-manifest.csv`)."""

import hashlib
import html
import re
import unicodedata
from collections.abc import Collection
from itertools import count, islice

from adapters.sources.decoding import decode
from adapters.sources.table import Row, rows
from bot.rules.refusal import Refusal
from bot.rules.topic.personas import NEUTRAL, Manifest, Persona
from bot.rules.values import clean, shorten

MAX_ROWS = 200
_KEY_CHARS, _NAME_CHARS, _TITLE_CHARS, _ICON_CHARS, _TEXT_CHARS = 24, 40, 80, 12, 400
_CELL_CHARS = 4_000
_NAMING = {"name", "displayname"}
_DESCRIBING = {"title", "role", "capabilities", "identity", "communicationstyle", "principles"}
# Not `text.sentences`: a cell's list is on one line, and a missed end would drop the words beside an order.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\s+(?=- )")
_LANGUAGE_ORDER = re.compile(
    r"\blanguage rule\b|\b(?:answer|respond|reply|speak|write|communicate|répond\w*|parle\w*)\b.{0,40}"
    r"\b(?:english|french|spanish|german|arabic|chinese|darija|anglais|français|espagnol|allemand|arabe)\b",
    re.IGNORECASE,
)


def read(name: str, content: bytes) -> Manifest:
    if content.startswith(b"PK\x03\x04"):
        raise Refusal("unknown_type", f"{name} is a workbook or an archive. Save the manifest as CSV.")
    table = rows(name, decode(name, content, evidence=True))
    header = next((columns for row in islice(table, MAX_ROWS) if (columns := _columns(row))), None)
    if header is None:
        raise Refusal(
            "unreadable",
            f"{name} is not a persona manifest. It needs a CSV header such as name, title, role.",
        )
    personas: dict[str, Persona] = {}
    lines: dict[tuple[str, ...], int] = {}
    skipped = []
    for number, row in enumerate(table):
        if number == MAX_ROWS:
            raise Refusal(
                "too_large", f"{name} has more than {MAX_ROWS} rows. Keep the personas that you use."
            )
        cells = {column: _plain(cell) for column, cell in zip(header, row.cells, strict=False)}
        first = lines.setdefault(tuple(row.cells), row.line)
        if fault := f"repeats line {first}" if first != row.line else _fault(row, header, cells):
            where = (
                f"Line {row.line}" if row.line == row.last_line else f"Lines {row.line} to {row.last_line}"
            )
            label = shorten(cells.get("name") or cells.get("displayname", ""), _NAME_CHARS)
            skipped.append(f"{where} ({label}): {fault}." if label else f"{where}: {fault}.")
        else:
            persona = _persona(cells, personas)
            personas[persona.key] = persona
    if not personas:
        raise Refusal("empty", " ".join([f"{name} holds no persona.", *skipped[:3]]))
    return Manifest(tuple(personas.values()), tuple(skipped))


def _columns(row: Row) -> list[str]:
    columns = [re.sub(r"[\W_]", "", cell.lower()) for cell in row.cells]
    return columns if _NAMING & set(columns) and _DESCRIBING & set(columns) else []


def _plain(cell: str) -> str:
    return " ".join(clean(html.unescape(cell[:_CELL_CHARS])).split())


def _fault(row: Row, header: list[str], cells: dict[str, str]) -> str:
    if len(row.cells) > len(header) or (row.last_line > row.line and len(row.cells) * 2 <= len(header)):
        return "its cells do not fit the header; look for a missing quote"
    if _columns(row):
        return "repeats the header"
    if not any(map(cells.get, _NAMING)):
        return "has no name"
    return "" if any(map(cells.get, _DESCRIBING)) else "has no title, role or other description"


def _persona(cells: dict[str, str], taken: Collection[str]) -> Persona:
    def text(most: int, *columns: str) -> str:
        return shorten(next(filter(None, (_without_orders(cells.get(c, "")) for c in columns)), ""), most)

    icon = cells.get("icon", "")
    expertise = "; ".join(filter(None, (text(_TEXT_CHARS, column) for column in ("role", "capabilities"))))
    return Persona(
        key=_key(cells.get("name") or cells["displayname"], taken),
        name=shorten(cells.get("displayname") or cells["name"], _NAME_CHARS),
        # A file saved as Windows-1252 has question marks where its emoji were.
        icon=icon if len(icon) <= _ICON_CHARS and not icon.isascii() else NEUTRAL.icon,
        title=text(_TITLE_CHARS, "title", "role") or NEUTRAL.title,
        expertise=shorten(expertise, _TEXT_CHARS)
        or text(_TEXT_CHARS, "identity", "title")
        or NEUTRAL.expertise,
        style=text(_TEXT_CHARS, "communicationstyle") or NEUTRAL.style,
        principles=text(_TEXT_CHARS, "principles") or NEUTRAL.principles,
    )


def _without_orders(text: str) -> str:
    """The debate sets the language, so a sentence that orders one is dropped."""
    return " ".join(part for part in _SENTENCE_END.split(text) if not _LANGUAGE_ORDER.search(part))


def _key(name: str, taken: Collection[str]) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    slug = (
        "-".join(re.findall("[a-z0-9]+", letters))
        or f"persona-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    )
    endings = (f"-{number}" if number > 1 else "" for number in count(1))
    keys = (slug[: _KEY_CHARS - len(ending)].rstrip("-") + ending for ending in endings)
    return next(key for key in keys if key not in taken)
