"""Recognising what a workspace has already, so that nothing arrives in it twice."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from posixpath import basename

from sqlmodel import Session, and_, col, select

from bot.operations.records import decision_log
from bot.rules.records.record import Record
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.transcript import Body, Turn
from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.workspaces import WorkspaceRow
from storage.vocabulary import RecordStatus

_LEAST_SHARED, _NEARLY_ALL = 0.6, 0.95
_LINK_TARGET = re.compile(r"\]\([^()]*\)")  # Ignored when comparing: an export rewrites link targets.


class Duplicates:
    """Finds the workspace's existing copy of an arriving topic or record.

    Create it with the workspace locked, before adding anything. It looks only at what was there then,
    so two similar items in one import are both kept.
    """

    def __init__(self, session: Session, workspace: WorkspaceRow) -> None:
        self._session = session
        self._workspace = workspace.id
        self._last_topic = workspace.topics
        self._earlier = and_(RecordRow.workspace_id == workspace.id, RecordRow.number <= workspace.records)

    def of_record(self, record: Record) -> RecordRow | None:
        if record.origin and (
            same := decision_log.imported(self._session, self._workspace, record.origin.sha256)
        ):
            return same
        filed_alike = col(RecordRow.id).in_(self._files.get(_file_name(record), ()))
        query = select(RecordRow).where(self._earlier, filed_alike | (RecordRow.title == record.question))
        for row in self._session.exec(query.order_by(col(RecordRow.number))).all():
            kept = Record.model_validate(row.body)
            if (kept.question == record.question and _same(kept, record)) or _edited(kept, record):
                return row
        return None

    @cached_property
    def _files(self) -> dict[str, list[int]]:
        """The keys of the imported records, by their file's name."""
        path = col(RecordRow.body)["origin"]["name"].as_string()
        found = defaultdict(list)
        imported = select(RecordRow.id, path).where(self._earlier, col(RecordRow.origin_sha256).is_not(None))
        for key, name in self._session.exec(imported):
            found[basename(name or "")].append(key)
        return found

    def of_topic(self, question: str, created_at: datetime) -> TopicRow | None:
        """The topic with the same question and creation time."""
        return next((row for row in self._asked(question) if row.created_at == created_at), None)

    def of_transcript(self, question: str, bodies: Iterable[Body]) -> TopicRow | None:
        """The topic with the same question and the same opening claims."""
        opening = _opening(body for body in bodies if isinstance(body, Turn))
        for row in self._asked(question):
            stored = self._session.exec(select(MessageRow.body).filter_by(topic_id=row.id, kind="turn"))
            if _opening(map(Turn.model_validate, stored)) == opening:
                return row
        return None

    def _asked(self, question: str) -> list[TopicRow]:
        query = select(TopicRow).filter_by(workspace_id=self._workspace, question=question)
        return list(self._session.exec(query.where(col(TopicRow.number) <= self._last_topic)))


def catch_up(row: RecordRow, offered: Record, status: RecordStatus) -> str:
    """Update an imported record's status from a re-import of its file. Return a remark for the report."""
    if not (offered.origin and _same_file(Record.model_validate(row.body), offered)):
        return ""
    if row.status not in (status, RecordStatus.SUPERSEDED):
        row.status = status
        return f", which is now {status}"
    if offered.origin.sha256 == row.origin_sha256:
        return ""
    return ", which keeps the text that was first imported" + " and stays superseded" * (row.status != status)


def _file_name(record: Record) -> str:
    return basename(record.origin.name) if record.origin else ""


def _same_file(kept: Record, offered: Record) -> bool:
    return bool(kept.origin) and _file_name(kept) == _file_name(offered)


def _edited(kept: Record, offered: Record) -> bool:
    """Whether `offered` is an edit of the same file: the paths end alike, and most words are shared."""
    if not (kept.origin and offered.origin) or kept.topic or offered.topic:
        return False
    short, long = sorted((f"/{kept.origin.name}", f"/{offered.origin.name}"), key=len)
    # Many projects start with the same record, and differ only in its date.
    stock = offered.origin.number in ("0", "1") and kept.decision.status is offered.decision.status
    if not long.endswith(short) or (stock and kept.decided_at != offered.decided_at):
        return False
    ours, theirs = (_vocabulary(f"{r.question} {r.context} {r.decision.text}") for r in (kept, offered))
    return len(ours & theirs) >= _LEAST_SHARED * len(ours | theirs)


def _same(kept: Record, offered: Record) -> bool:
    """Whether two records with the same title are the same decision, or the same file after an edit."""
    if kept.topic and offered.topic:
        return kept.decided_at == offered.decided_at
    days = [record.decided_at and record.decided_at.date() for record in (kept, offered)]
    same_day, same_words = days[0] == days[1], _words(kept) == _words(offered)
    if same_day and (same_words or _holds_the_original(kept, offered)):
        return True
    # Many projects start with the same file, so its name alone proves nothing.
    restated = same_words and kept.decision.status is not offered.decision.status
    return _same_file(kept, offered) and (restated or (same_day and days[0] is not None))


def _holds_the_original(kept: Record, offered: Record) -> bool:
    """Whether the two source files have nearly the same sections, as an original and its export do.

    This matches them even if another release of Moot read a different decision from those sections.
    """
    if not (kept.origin and offered.origin):
        return False
    ours, theirs = (
        _vocabulary(origin.text.partition("\n## ")[2]) for origin in (kept.origin, offered.origin)
    )
    return bool(ours) and len(ours & theirs) >= _NEARLY_ALL * len(ours | theirs)


def _words(record: Record) -> list[str]:
    return _LINK_TARGET.sub("", record.decision.text).split()


def _vocabulary(text: str) -> set[str]:
    return set(re.findall(r"\w+", _LINK_TARGET.sub("", text).casefold()))


def _opening(turns: Iterable[Turn]) -> set[str]:
    moves = (move for turn in turns if turn.round == 1 for move in turn.moves)
    return {move.text for move in moves if move.kind is MoveKind.ARGUMENT}
