"""Moot's own JSON: the envelope around its rows."""

import re
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from adapters.formats.files import File, Malformed, as_json
from bot.rules.exchange import Archive, Bundle, Filed, objects_in, renumbered
from bot.rules.records.record import Record
from bot.rules.text import dates
from bot.rules.values import faulty_field

FORMAT, VERSION = "moot", 1

_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"')


def may_be_in(text: str) -> bool:
    """Whether `text` may be one of Moot's exports. This is much cheaper than parsing it."""
    return bool(_MARK.search(text))


def recognises(content: Any) -> bool:
    return isinstance(content, dict) and content.get("format") == FORMAT


def read(file: File, content: dict[str, Any]) -> Bundle:
    if content.get("version") != VERSION:
        raise Malformed(f"this Moot reads only version {VERSION} of its format. Upgrade Moot")
    parts = {"topics": dict, "records": dict, "documents": str}
    for part, kind in parts.items():
        if not isinstance(content.get(part), list) or not all(
            isinstance(each, kind) for each in content[part]
        ):
            raise Malformed(f"its “{part}” are missing or damaged")
    return Bundle(archives=(Archive(file.name, *(content[part] for part in parts)),))


def recognises_record(content: Any) -> bool:
    return isinstance(content, dict) and "question" in content and isinstance(content.get("decision"), dict)


def read_record(file: File, content: dict[str, Any]) -> Bundle:
    """The file that `record export` sends. Neither its debate nor its sources come with it."""
    for ground in objects_in(content):
        ground.update({"checked": False} if "checked" in ground else {})
    try:
        record = Record.model_validate(renumbered(content, {}) | {"id": file.name, "topic": None})
    except ValidationError as error:
        raise Malformed(f"it is damaged at “{faulty_field(error)}”") from None
    if not record.question.strip():
        raise Malformed("it has no question")
    if at := record.decided_at:
        try:
            record = record.model_copy(update={"decided_at": dates.in_utc(at)})
        except OverflowError:
            raise Malformed("it is damaged at “decided_at”") from None
    doubt = f"{file.name}: its debate is not with it, so nobody will be reminded of its review date."
    return Bundle(
        records=(Filed(record, record.decision.status),), doubts=(doubt,) if record.review_on else ()
    )


def write(archive: Archive, now: datetime) -> str:
    envelope = {"format": FORMAT, "version": VERSION, "exported_at": now.isoformat()}
    return as_json(
        envelope | {"topics": archive.topics, "records": archive.records, "documents": archive.documents}
    )
