"""Restoring Moot's own JSON export. The file is untrusted, so everything in it is validated."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError
from sqlalchemy import delete
from sqlalchemy.exc import StatementError

from bot.cards.rendering import document
from bot.cards.thread.entries import entry_card
from bot.operations.exchange import arrival
from bot.operations.exchange.export_bundle import DERIVED, TOPIC_PARTS, cited
from bot.operations.exchange.import_log import ImportLog
from bot.operations.records import decision_log
from bot.operations.transaction import ungated
from bot.operations.transaction.documents import keep
from bot.operations.transaction.scope import Scope
from bot.results.debates import Standing
from bot.results.exchange import Arrival
from bot.rules.arguing.evidence import content_hash
from bot.rules.course.agenda import agenda
from bot.rules.exchange import Archive, Rows, objects_in, renumbered
from bot.rules.identity import Identity
from bot.rules.ids import record_id, topic_id
from bot.rules.records.record import Record
from bot.rules.refusal import Refusal
from bot.rules.text.quotes import prepare
from bot.rules.topic.moves import remark_id
from bot.rules.topic.remarks import Cited
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.values import faulty_field, shorten
from storage.tables.base import Row
from storage.tables.content import RecordRow, TopicRow
from storage.tables.records import EdgeRow, RecordReviewRow
from storage.vocabulary import Relation

R = TypeVar("R", bound=Row)
Stored = Mapping[str, Any]

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, StatementError, Refusal)


def restore(log: ImportLog, archive: Archive) -> None:
    _Restoration(log, archive).run()


class _Restoration:
    def __init__(self, log: ImportLog, archive: Archive) -> None:
        self.log, self.archive = log, archive
        self.call, self.session = log.call, log.call.session
        self.documents = {content_hash(text): text for text in archive.documents}
        self.topics: dict[str, TopicRow] = {}
        self.records: dict[str, RecordRow] = {}
        self.edges: dict[str, Rows] = {}
        self.new: set[str] = set()

    def run(self) -> None:
        self._each(self.archive.topics, self._topic)
        self._each(self.archive.records, self._record)
        ids = {old: topic_id(row.number) for old, row in self.topics.items()}
        ids |= {old: record_id(row.number) for old, row in self.records.items()}
        topics = {old: row for old, row in self.topics.items() if old in self.new}
        records = {old: row for old, row in self.records.items() if old in self.new}
        arrival.follow_references(self.session, topics.values(), records.values(), ids)
        for old in records:
            self._edges(old, ids)
        self.log.topics += (Arrival(ids[old], old, row.question) for old, row in topics.items())
        self.log.records += (Arrival(ids[old], old, row.title) for old, row in records.items())

    def _each(self, rows: Rows, restore_one: Callable[[str, Stored], None]) -> None:
        """Restore each row in its own savepoint, so that a damaged one is skipped and the rest are kept."""
        for stored in rows:
            old = shorten(str(stored.get("id")), 20)
            try:
                if old in self.topics or old in self.records:
                    raise ValueError("Its id is used twice.")
                with self.session.begin_nested():
                    restore_one(old, stored)
            except _DAMAGE as error:
                self.log.skipped.append(f"{self._name(old)}: it is damaged{_where(error)}.")

    def _name(self, old: str) -> str:
        return f"{self.archive.name}, {old}"

    def _topic(self, old: str, stored: Stored) -> None:
        workspace = self.log.workspace
        row = _row(TopicRow, stored, workspace_id=workspace.id)
        if duplicate := self.log.duplicates.of_topic(row.question, row.created_at):
            self.topics[old] = duplicate
            self.log.has_already(self._name(old), topic_id(duplicate.number))
            return
        workspace.topics += 1
        row.number, row.thread = workspace.topics, topic_id(workspace.topics)
        row.channel = self.log.channel or row.channel.casefold()
        row.alias = arrival.free_alias(self.session, workspace.id, row.alias)
        self.session.add(row)
        self.session.flush()
        for sha256 in cited(stored["message"]):
            keep(self.session, workspace.id, sha256, self.documents[sha256])
        self._check_quotes(old, stored["message"])
        own = {"topic_id": row.id, "workspace_id": workspace.id, "inbox_start": 0, "inbox_cursor": 0}
        for table in TOPIC_PARTS:
            self.session.add_all(
                _row(table, part, **own) for part in stored.get(str(table.__tablename__), ())
            )
        self.session.flush()

        scope = ungated.system_scope(self.session, row.id, self.call.now, lock=False)
        row.state = scope.course.state
        scope.cite(scope.debate.usable_evidence.values())
        arrival.restart_clock(scope)
        if stored.get("platform") != scope.workspace.platform and scope.debate.is_open:
            arrival.hand_over(scope, self.call.actor.identity)
        _prove_usable(scope)
        self.session.flush()
        self.topics[old] = row
        self.new.add(old)

    def _record(self, old: str, stored: Stored) -> None:
        workspace, record = self.log.workspace, Record.model_validate(stored["body"])
        if duplicate := self.log.duplicates.of_record(record):
            self.records[old] = duplicate
            self.log.has_already(self._name(old), record_id(duplicate.number))
            return
        if record.topic and record.topic not in self.new:
            # A record's topic decides who may read it, so it cannot be imported alone.
            self.log.skipped.append(f"{self._name(old)}: its debate was not imported with it.")
            return
        for edge in stored["edge"]:
            _edge(edge)
        self._check_quotes(old, stored["body"])
        record = Record.model_validate(stored["body"] | {"id": old, "actions": stored.get("actions", ())})
        topic = self.topics[record.topic].id if record.topic else None
        row = decision_log.keep(self.session, workspace.id, lambda _: record, topic_id=topic)
        # `keep` made edges from the old ids. `_edges` adds the right ones once every record is in.
        self.session.exec(delete(EdgeRow).filter_by(record_id=row.id))
        made = row.model_dump(include={"id", "workspace_id", "topic_id", "number", "body", *DERIVED})
        row.sqlmodel_update(RecordRow.model_validate({**stored, **made}).model_dump())
        row.channel = self.log.channel or row.channel.casefold()
        for review in stored["record_review"]:
            self.session.add(_row(RecordReviewRow, review, record_id=row.id))
        self.session.flush()
        self.records[old], self.edges[old] = row, stored["edge"]
        self.new.add(old)

    def _edges(self, old: str, ids: Mapping[str, str]) -> None:
        row = self.records[old]
        for stored in self.edges[old]:
            edge, target = _edge(stored), self.records.get(str(stored.get("target")))
            by = Identity.model_validate(edge.author) if edge.author else None
            if target and edge.relation is Relation.SUPERSEDES:
                self.log.supersede(self._name(old), target, row, by)
            elif target or not stored.get("target"):
                title, locator = renumbered([edge.title, edge.locator], ids)
                decision_log.relate(self.session, row, edge.relation, target or title, locator=locator, by=by)

    def _check_quotes(self, old: str, stored: Any) -> None:
        """Mark as unchecked, in place, each checked quote that is not found in the archive's documents."""
        sources = {
            each.get("id"): self.documents.get(each["sha256"])
            for each in objects_in(stored)
            if "sha256" in each
        }
        for each in objects_in(stored):  # Remarks, as a transcript has them and as a record does.
            if each.get("kind") in ("remark", "post") and "seq" in each:
                sources[remark_id(each["seq"])] = each["body"]["text"]
            elif each.keys() == Cited.model_fields.keys():
                sources[each["id"]] = each["text"]
        for ground in [each for each in objects_in(stored) if "quote" in each and each.get("checked")]:
            if not prepare(sources.get(ground["evidence"]) or "").find(ground["quote"]):
                ground["checked"] = False
                quote = shorten(ground["quote"], 40)
                self.log.doubts.append(
                    f"{self._name(old)}: “{quote}” is not in its source, so it is unchecked."
                )


def _row(table: type[R], stored: Stored, **own: Any) -> R:
    """A new row with every column of `stored` that the table has, each checked against its type."""
    if stored.get("author"):
        Identity.model_validate(stored["author"])
    return table(**table.model_validate({**stored, **own, "id": 0}).model_dump(exclude={"id"}))


def _edge(stored: Stored) -> EdgeRow:
    return _row(EdgeRow, stored, record_id=0, target_id=None, key="")


def _prove_usable(scope: Scope) -> None:
    """Raise if commands could not read the topic, so that damage fails the import and not later lists."""
    debate = scope.debate
    if [entry.seq for entry in debate.entries] != list(range(1, len(debate.entries) + 1)):
        raise ValueError("Its transcript has a gap.")
    if not debate.role(CONDUCTOR).holder:
        raise ValueError("It has no conductor.")
    agenda(debate)
    document(Standing(debate))
    for entry in debate.entries:
        entry_card(debate, entry)


def _where(error: Exception) -> str:
    """Return " at “field”" for a validation error that names a field, and otherwise ""."""
    if isinstance(error, ValidationError) and (field := faulty_field(error)):
        return f" at “{shorten(field, 60)}”"
    return ""
