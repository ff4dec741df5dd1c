"""A record as MADR."""

from collections.abc import Iterable, Iterator

import yaml

from adapters.formats.markdown import escape, line, slug
from bot.rules.records import Record


def file_name(record: Record) -> str:
    return f"{int(record.id.removeprefix('DR-')):04}-{slug(record.question) or 'decision'}.md"


def write(record: Record) -> str:
    front = {"status": str(record.decision.status), "date": record.decided_at.date()}
    matter = yaml.safe_dump(front, sort_keys=False, allow_unicode=True)
    return "\n\n".join([f"---\n{matter}---", f"# {line(record.question)}", *_sections(record)]) + "\n"


def _sections(record: Record) -> Iterator[str]:
    decision = record.decision
    yield from ("## Context and Problem Statement", escape(record.question))
    yield from ("## Considered Options", _bullets(record.options.values()))
    because = f", because {line(decision.reason)}" if decision.reason else "."
    yield from ("## Decision Outcome", f'Chosen option: "{line(decision.text)}"{because}')


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"* {line(item)}" for item in items)
