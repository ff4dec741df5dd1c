"""Records as MADR."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import yaml

from adapters.formats.adr.page import Page, is_field, is_field_line
from adapters.formats.adr.sections import sections
from adapters.formats.adr.vocabulary import LINK_LINE, folded, status_meant, status_named
from adapters.formats.markdown import line, slug
from bot.rules.exchange import Bundle
from bot.rules.records.record import NOT_IN_FORCE, Record
from storage.vocabulary import RecordStatus

_LINK_TARGET = re.compile(r"(?<=\]\()[^()#\s]+")


def folder(bundle: Bundle) -> dict[str, str]:
    """A file for each record. The links between imported ones follow their new names."""
    records = [filed.record for filed in bundle.records]
    renamed = {record.origin.name: file_name(record) for record in records if record.origin}
    successors = defaultdict(list)
    for filed in bundle.records:
        for key in filed.supersedes:
            successors[key].append(filed.record.id)
    return {
        file_name(filed.record): write(
            filed.record,
            filed.status,
            superseded_by=successors[filed.record.id],
            supersedes=filed.supersedes,
            renamed=renamed,
        )
        for filed in bundle.records
    }


def file_name(record: Record) -> str:
    return f"{_number(record.id)}-{slug(record.question) or 'decision'}.md"


def write(
    record: Record,
    status: RecordStatus | None = None,
    *,
    superseded_by: Sequence[str] = (),
    supersedes: Sequence[str] = (),
    renamed: Mapping[str, str] | None = None,
) -> str:
    """The record as a MADR file. `status` is its present one, which its frozen body cannot know."""
    status = status or record.decision.status
    front: dict[str, Any] = {
        "status": _status(record, status, superseded_by),
        "date": record.decided_at.date() if record.decided_at else None,
        "decision-makers": record.decision.by.called if record.decision.by else None,
        "supersedes": _references(supersedes),
        "moot-record": record.id,
        "moot-status": None if status in (*NOT_IN_FORCE, RecordStatus.ACCEPTED) else str(status),
    }
    matter = yaml.safe_dump(
        {key: value for key, value in front.items() if value},
        sort_keys=False,
        allow_unicode=True,
        width=2**20,
    )
    from_adr = record.origin and record.origin.format == "adr"
    body = _original(record, renamed or {}) if from_adr else sections(record)
    if record.actions:
        ticks = (f"* [{' ' if each.is_open else 'x'}] {line(each.in_words())}" for each in record.actions)
        body = chain(body, ["## Actions", "\n".join(ticks)])
    return "\n\n".join(filter(None, [f"---\n{matter}---", f"# {line(record.question)}", *body])) + "\n"


def _number(key: str) -> str:
    return key.removeprefix("DR-").zfill(4)


def _references(keys: Sequence[str]) -> str:
    return ", ".join(f"ADR-{_number(key)}" for key in keys)


def _status(record: Record, status: RecordStatus, superseded_by: Sequence[str]) -> str:
    if superseded_by:
        return f"superseded by {_references(superseded_by)}"
    stated = record.origin.status if record.origin else ""
    # The author's own word is kept, unless it holds a number, which would now mean another record.
    if stated and status_meant(stated) is status and not re.search(r"\d", stated):
        return stated.lower() if stated.istitle() else stated
    return str(status if status in NOT_IN_FORCE else RecordStatus.ACCEPTED)


def _original(record: Record, renamed: Mapping[str, str]) -> Iterator[str]:
    """The author's text, without the title and the fields, which are written afresh."""
    name, text = (record.origin.name, record.origin.text) if record.origin else ("", "")
    page = Page(name, text)

    def relink(target: re.Match[str]) -> str:
        return renamed.get(posixpath.normpath(posixpath.join(posixpath.dirname(name), target[0])), target[0])

    for section in page.sections:
        if section is page.top or not section.level:
            kept = "\n".join(each for each in section.text.split("\n") if not is_field_line(each)).strip()
        elif is_field(section):
            kept = "\n".join(each for each in section.text.split("\n")[1:] if _is_a_remark(each)).strip()
        else:
            kept = section.source
        yield _LINK_TARGET.sub(relink, kept)


def _is_a_remark(in_status: str) -> bool:
    return bool(LINK_LINE.match(folded(in_status))) or not status_named(in_status)
