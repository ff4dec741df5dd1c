"""Moot's own JSON: the envelope around its rows."""

from datetime import datetime
from typing import Any

from adapters.formats.files import File, Malformed, as_json
from bot.rules.bundle import Archive, Bundle

FORMAT, VERSION = "moot", 1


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


def write(archive: Archive, now: datetime) -> str:
    envelope = {"format": FORMAT, "version": VERSION, "exported_at": now.isoformat()}
    return as_json(
        envelope | {"topics": archive.topics, "records": archive.records, "documents": archive.documents}
    )
