"""Recognising what a workspace has already, so that nothing arrives in it twice."""

import re
from collections.abc import Iterable
from datetime import datetime

from sqlmodel import Session, col, select

from bot.operations import register
from bot.rules.moves import MoveKind
from bot.rules.records import Record
from bot.rules.transcript import Body, Turn
from storage.tables.records import RecordRow
from storage.tables.topics import MessageRow, TopicRow
from storage.tables.workspaces import WorkspaceRow


class Twins:
    """Make it with the workspace locked, before adding to it: two alike that arrive together are both new."""

    def __init__(self, session: Session, workspace: WorkspaceRow) -> None:
        self._session = session
        self._workspace = workspace.id
        self._last_topic, self._last_record = workspace.topics, workspace.records

    def of_record(self, record: Record) -> RecordRow | None:
        if record.origin and (
            same := register.imported(self._session, self._workspace, record.origin.sha256)
        ):
            return same
        namesakes = select(RecordRow).filter_by(workspace_id=self._workspace, title=record.question)
        rows = self._session.exec(namesakes.where(RecordRow.number <= self._last_record))
        return next((row for row in rows if _same(Record.model_validate(row.body), record)), None)

    def of_topic(self, question: str, created_at: datetime) -> TopicRow | None:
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


def same_file(kept: Record, offered: Record) -> bool:
    names = [record.origin.name.rpartition("/")[2] for record in (kept, offered) if record.origin]
    return len(names) == 2 and names[0] == names[1]


def _same(kept: Record, offered: Record) -> bool:
    """Two records with one title are the same if it is the same decision, or the same file after an edit."""
    if kept.topic and offered.topic:
        return kept.decided_at == offered.decided_at
    days = [record.decided_at and record.decided_at.date() for record in (kept, offered)]
    same_day, same_words = days[0] == days[1], _words(kept) == _words(offered)
    if same_day and same_words:
        return True
    # Many projects start with the same file, so its name alone proves nothing.
    restated = same_words and kept.decision.status is not offered.decision.status
    return same_file(kept, offered) and (restated or (same_day and days[0] is not None))


def _words(record: Record) -> list[str]:
    """Without the targets of its links, which an export renames."""
    return re.sub(r"\]\([^()]*\)", "", record.decision.text).split()


def _opening(turns: Iterable[Turn]) -> set[str]:
    moves = (move for turn in turns if turn.round == 1 for move in turn.moves)
    return {move.text for move in moves if move.kind is MoveKind.ARGUMENT}
