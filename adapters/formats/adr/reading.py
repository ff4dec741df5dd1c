"""A folder's ADRs as records."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import chain

from adapters.formats.adr.links import Index, names_a_successor, predecessors, successors
from adapters.formats.adr.page import Page, is_field, is_field_line
from adapters.formats.adr.vocabulary import (
    ADR_PREFIX,
    LINK_LINE,
    SUPERSEDED_BY,
    Part,
    folded,
    is_only_a_status,
    status_meant,
    status_named,
)
from adapters.formats.files import File, Malformed
from adapters.formats.markdown import Section, plain, unescape
from bot.rules.deciding.decisions import Decision
from bot.rules.exchange import Bundle, Edge, Filed
from bot.rules.records.record import Record
from bot.rules.records.summary import option_words
from bot.rules.text import dates
from bot.rules.topic.policy import MAX_OPTION_CHARS, MAX_QUESTION_CHARS, MAX_TEXT_CHARS
from bot.rules.values import shorten
from storage.vocabulary import RecordStatus, Relation

_MOST_OPTIONS, _STATUS_CHARS, _HISTORY_LINES = 20, 200, 20
_FRONT_PAGES = ("readme", "index", "_index")
_TEMPLATE = re.compile(r"(?:[a-z]+[-_](?=adr))?(?:[\W\d_xn]|m?adr|decision|record)*template(?:[-_.][a-z]+)?")
_PLACEHOLDER = re.compile(
    r"[{\[<].*tit(?:le|re|el).*[}\]>]|(?:short )?title|.*\b(?:NNNN?\b|NUMBER\W+(?i:title)\b).*"
)
_SERIES = rf"{ADR_PREFIX}[-_ ]?(?:[a-z]{{1,20}}[-_](?=0\d\d))?"
_NUMBERED = re.compile(rf"(?:{_SERIES}|decision[-_ ]?)?(\d{{1,8}})(?!\d)", re.IGNORECASE)
_SURELY_A_RECORD = re.compile(rf"{_SERIES}\d|0\d\d", re.IGNORECASE)
_DATED_NAME = re.compile(r"(?:19|20)\d\d-?\d\d-?\d\d(?!\d)")
_CHOSEN = re.compile(
    r"[*_]{0,2}chosen option[*_]{0,2}:[*_]{0,2}\s*(?:[\"“](.+?)[\"”]|['‘](.+?)['’])[*_]{0,2}"
    r"(?:,?\s+because\b:?(.*)|\.?(?:\n|$))",
    re.IGNORECASE | re.DOTALL,
)
_UNREAD = re.compile(r"<!--[^<>]*-->|^!\[[^\[\]\n]*\]\([^()\n]*\) *$\n*", re.MULTILINE)
"""Comments, and pictures on a line of their own."""

_CREDIT = re.compile(r"\w+ by ?:|(?:author|decider|owner|reviewer)s?:", re.IGNORECASE)
_EDITED = re.compile(r"\b(?:updated?|revised|edited|clarified|added|fixed|typos?)\b", re.IGNORECASE)
_TITLE_TAG = re.compile(r"(?i)[\[(](draft|wip|proposed|rejected|withdrawn|deprecated|superseded)[\])]")
_BULLET = re.compile(r"^(?:[-*+]|\d+[.)]) +(.+)", re.MULTILINE)


def read(files: Sequence[File]) -> Bundle:
    pages: dict[File, Page] = {}
    skipped = []
    for file in sorted(files, key=_order):
        try:
            pages[file] = _page(file)
        except Malformed as why:
            skipped.append(f"{file.name}: {why}.")

    index = Index({file.name: (stem(file), _number(file)) for file in pages})
    replaced, doubts = _supersessions({file.name: page for file, page in pages.items()}, index)
    superseded = {old for olds in replaced.values() for old in olds}
    day_first = dates.day_first([text for page in pages.values() for text in page.fields.get(Part.DATE, [])])

    records = []
    for file, page in pages.items():
        day, doubt = _date(file, page, day_first)
        doubts += [f"{file.name}: {doubt}."] if doubt else []
        record = _record(file, page, day)
        status = RecordStatus.SUPERSEDED if file.name in superseded else record.decision.status
        edges = (Edge(Relation.SUPERSEDES, old) for old in replaced[file.name])
        records.append(Filed(record, status, tuple(edges)))
    return Bundle(records=tuple(records), skipped=tuple(skipped), doubts=tuple(doubts))


def _supersessions(pages: Mapping[str, Page], index: Index) -> tuple[dict[str, list[str]], list[str]]:
    """The records that each one replaces, and a note on each proposed or rejected one that claims to."""
    replaced: dict[str, list[str]] = {name: [] for name in pages}
    for name, page in pages.items():
        for new in successors(name, page, index):
            replaced[new].append(name)
    doubts = []
    for name, page in pages.items():
        olds = [old for old in predecessors(name, page, index) if old not in replaced[name]]
        if olds and (status := _status(page)) in (RecordStatus.PROPOSED, RecordStatus.REJECTED):
            doubts += [f"{name}: it is {status}, so it does not supersede {old}." for old in olds]
        else:
            replaced[name] += olds
    return replaced, doubts


def stem(file: File) -> str:
    """The file's name without its suffix, or its folder's name if it is the README of a record's folder."""
    path = file.path
    in_own_folder = path.stem.casefold() in _FRONT_PAGES and _SURELY_A_RECORD.match(path.parent.name)
    return path.parent.name if in_own_folder else path.stem


def _number(file: File) -> int | None:
    found = None if _DATED_NAME.match(stem(file)) else _NUMBERED.match(stem(file))
    return int(found[1]) if found else None


def _order(file: File) -> tuple[bool, int, str]:
    return _number(file) is None, _number(file) or 0, stem(file)


def _page(file: File) -> Page:
    name = stem(file).casefold()
    if name in _FRONT_PAGES:
        raise Malformed("it is an index, not a record")
    page = Page(file.name, file.text)
    if not page.by_moot and (_TEMPLATE.fullmatch(name) or _PLACEHOLDER.fullmatch(page.title[:200])):
        raise Malformed("it is a template")
    if not any(char.isalnum() for char in page.title) and not page.by_moot:
        raise Malformed("it has no title. Start it with a line such as “# Use Postgres”")
    parts = sum(map(bool, (page.find(Part.CONTEXT), page.find(Part.DECISION), page.fields.get(Part.STATUS))))
    numbered = _NUMBERED.match(name)
    in_own_words = _SURELY_A_RECORD.match(name) and any(section.prose for section in page.sections[1:])
    if parts < (1 if numbered else 2) and not in_own_words:
        raise Malformed("it is not a decision record, for it lacks a status, a context or a decision")
    return page


def _status(page: Page) -> RecordStatus:
    if names_a_successor(page):
        return RecordStatus.SUPERSEDED
    status = status_meant(_stated_status(page))
    if (own := page.front.get("moot-status")) in tuple(RecordStatus) and status is RecordStatus.ACCEPTED:
        return RecordStatus(own)
    return status


def _record(file: File, page: Page, day: date | None) -> Record:
    outcome = _outcome(page)
    chosen = _CHOSEN.match(outcome)
    text = plain(chosen[1] or chosen[2]) if chosen else outcome
    reason = unescape(chosen[3] or "").strip() if chosen else ""
    options = {f"option{number}": option for number, option in enumerate(_options(page), 1)}
    option = _chosen_among(options, shorten(text, MAX_OPTION_CHARS))
    number = _number(file)
    return Record(
        id=file.name,
        question=shorten(page.title, MAX_QUESTION_CHARS),
        decided_at=dates.moment(day) if day else None,
        decision=Decision(text=text or page.title, option=option, status=_status(page), reason=reason),
        options=options,
        context=_text(page.find(Part.CONTEXT)),
        consequences=_text(page.find(Part.CONSEQUENCES)),
        origin=file.origin("adr", status=_stated_status(page), number="" if number is None else str(number)),
    )


def _chosen_among(options: Mapping[str, str], chosen: str) -> str | None:
    """The key of the option that is spelt as `chosen` is, or else of one with the same words."""
    exact = (key for key, option in options.items() if option == chosen)
    alike = (key for key, option in options.items() if option_words(option) == option_words(chosen))
    return next(chain(exact, alike), None)


def _outcome(page: Page) -> str:
    """What was decided. If the decision's section is missing or only says "Approved", it is the proposal."""
    decision, proposal = page.find(Part.DECISION), page.find(Part.PROPOSAL)
    if _verdict(page):
        return _text(decision[1:]) or _text(proposal)
    return _text(decision[:1]) or _text(decision) or _text(proposal) or _opening(page)


def _verdict(page: Page) -> str:
    """The decision's section, if it holds nothing but a status."""
    words = plain(_text(page.find(Part.DECISION)[:1])[:_STATUS_CHARS])
    return words if is_only_a_status(words) and not page.by_moot else ""


def _stated_status(page: Page) -> str:
    """The author's words for the record's status. They are empty only if the record gives none."""
    values = page.fields.get(Part.STATUS, ())
    for value in values:
        lines = [
            plain(line.lstrip("-*+> ") if line[1:2] == " " else line)
            for line in value.split("\n")[:_HISTORY_LINES]
        ]
        if lines := [line for line in lines if line and not LINK_LINE.match(folded(line))]:
            return shorten(_status_line(lines).replace("**", ""), _STATUS_CHARS)
    struck = next((value for value in values if value.startswith("~~")), "")
    tag = None if page.by_moot else _TITLE_TAG.search(page.title)
    return shorten(struck, _STATUS_CHARS) or _verdict(page) or (tag[1] if tag else "")


def _status_line(lines: list[str]) -> str:
    """The latest line of a dated history, or else the first. Remarks under it cannot accept a record."""
    history = [line for line in lines if line[0].isdigit() and dates.readings(line)]
    if any(map(status_named, history)):
        changes = [line for line in history if status_named(line) or not _EDITED.search(line)]
        return max(reversed(changes), key=dates.readings)
    lines = sorted(lines, key=lambda line: bool(_CREDIT.match(line)))
    if status_named(lines[0]):
        return lines[0]
    later = (line for line in lines if status_named(line) and not _CREDIT.match(line))
    return next(filter(is_only_a_status, later), lines[0])


def _date(file: File, page: Page, day_first: bool | None) -> tuple[date | None, str]:
    """The record's date, or else why the one that it gives was not taken."""
    stated = [value for value in page.fields.get(Part.DATE, []) if any(char.isdigit() for char in value)]
    named = _DATED_NAME.match(stem(file))
    beside_status = _accepted(page) if names_a_successor(page) else [_stated_status(page)]
    implied = () if stated else (*beside_status, *_changes(page))
    for text in (*stated, named[0] if named else "", *implied):
        days = dates.readings(text)
        if len(days) == 1 or (days and day_first is not None):
            return days[0 if day_first else -1], ""
    if not stated:
        return None, ""
    fault = "can be read in two ways" if dates.readings(stated[0]) else "cannot be read"
    return None, f"its date, “{shorten(stated[0], 40)}”, {fault}, so it has none. Write it as YYYY-MM-DD"


def _accepted(page: Page) -> list[str]:
    """The lines of a status history that accept the record. A later line dates its successor."""
    lines = (
        line for value in page.fields.get(Part.STATUS, ()) for line in value.split("\n")[:_HISTORY_LINES]
    )
    return [
        line
        for line in lines
        if status_named(line) is RecordStatus.ACCEPTED and not SUPERSEDED_BY.search(folded(line))
    ]


def _changes(page: Page) -> list[str]:
    """The dated lines of a changelog: one that accepts the record first, and then the earliest."""
    lines = (
        line for section in page.find(Part.CHANGELOG) for line in section.prose.split("\n")[:_HISTORY_LINES]
    )
    dated = sorted(filter(dates.readings, lines), key=dates.readings)
    return [line for line in dated if "accepted" in folded(line)] + dated[:1]


def _options(page: Page) -> list[str]:
    sections = page.find(Part.OPTIONS)
    named = [section.heading for section in sections if section.level == sections[0].level + 1]
    listed = _BULLET.findall(sections[0].prose) if sections else []
    return [shorten(plain(option), MAX_OPTION_CHARS) for option in (listed or named)[:_MOST_OPTIONS]]


def _opening(page: Page) -> str:
    """The first paragraph, which stands for the decision in a record that has no section for one."""
    lines = (line for s in page.sections if not is_field(s) for line in s.prose.split("\n"))
    prose = (line for line in lines if not (line.startswith("|") or is_field_line(line)))
    paragraphs = _UNREAD.sub("", "\n".join(prose)).split("\n\n")
    worded = (
        each.strip()
        for each in paragraphs
        if any(map(str.isalnum, each)) and not SUPERSEDED_BY.match(folded(plain(each)))
    )
    return "" if page.find(Part.CONTEXT) else next(worded, "")[:MAX_TEXT_CHARS]


def _text(sections: list[Section]) -> str:
    """A section with its subsections. The whole of a long one is in the record's original."""
    text = "\n\n".join(section.source if number else section.text for number, section in enumerate(sections))
    text = _UNREAD.sub("", text).strip()
    return text if len(text) <= 2 * MAX_TEXT_CHARS else f"{text[: 2 * MAX_TEXT_CHARS]}…"
