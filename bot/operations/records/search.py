"""`search`: finding a text in records, debates and evidence."""

from collections.abc import Iterator
from itertools import count, islice

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from bot.commands.catalog.debating import Search
from bot.operations.records.by_words import ranked
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope, searchable
from bot.results.base import Result
from bot.results.records import Found, Hit
from bot.rules.arguing.evidence import location
from bot.rules.ids import record_id, topic_id
from bot.rules.text.finding import first_match, folded_query
from bot.rules.text.sentences import opening
from bot.rules.topic.moves import Ground
from bot.rules.topic.transcript import BODY
from bot.rules.values import shorten
from storage.search import TRIGRAM, containing
from storage.tables.content import CitationRow, MessageRow, RecordRow, TopicRow
from storage.tables.workspaces import DocumentRow

MAX_HITS = 20
_KEPT_FOR_EVIDENCE = 5
"""So many of the hits go to evidence, however many messages match."""

_CANDIDATES = 25
_EXCERPT_MARGIN = 60


@operation(Search, writes=False)
def search(call: Call, command: Search) -> Result:
    """Find records by their words, the best first, then the topics, messages and evidence with the text."""
    wanted, session, most = command.text.casefold(), call.session, MAX_HITS + 1
    within, recorded = _searched(call), gate.visible_records(call)
    scope = gate.read_topic(call, command) if command.topic else None
    if scope:
        key = scope.row.id
        within, recorded = col(TopicRow.id) == key, col(RecordRow.topic_id) == key

    literal = containing(session, select(RecordRow).where(recorded), RecordRow, wanted)
    records = [*ranked(call, command.text, recorded, most), *session.exec(literal.limit(most))]
    topics = containing(session, select(TopicRow).where(within), TopicRow, wanted)
    messages = containing(
        session, select(MessageRow, TopicRow).join(TopicRow).where(within), MessageRow, wanted
    )
    hits = [
        Hit(record_id(row.number), row.title, None, _gist(row), row.status)
        for row in {row.id: row for row in records}.values()
    ]
    hits += [Hit(topic_id(row.number), row.question, None, "") for row in session.exec(topics.limit(most))]
    for message, topic in session.exec(messages.limit(most)):
        words = searchable(BODY.validate_python(message.body))
        hits.append(Hit(topic_id(topic.number), topic.question, message.seq, _excerpt(words, wanted)))
    in_evidence = list(
        islice(_evidence_hits(call, command.text, scope), max(most - len(hits), _KEPT_FOR_EVIDENCE))
    )
    shown = hits[: MAX_HITS - len(in_evidence[:_KEPT_FOR_EVIDENCE])] + in_evidence
    return Found(command.text, tuple(shown[:MAX_HITS]), len(hits) + len(in_evidence) > MAX_HITS)


def _searched(call: Call) -> ColumnElement[bool]:
    return gate.visible(call) & col(TopicRow.id).not_in(gate.half_erased(call.workspace_id))


def _evidence_hits(call: Call, typed: str, only: Scope | None) -> Iterator[Hit]:
    """The first match in each item that may still be quoted, in one topic or in all that can be read."""
    wanted = folded_query(typed)
    if not wanted or (len(wanted) < TRIGRAM and not only):  # No index finds it, and evidence is long.
        return
    query = (
        select(CitationRow.topic_id, CitationRow.sha256)
        .join(TopicRow)
        .join(DocumentRow, col(DocumentRow.sha256) == CitationRow.sha256)
        .where(DocumentRow.workspace_id == call.workspace_id)
    )
    if only:
        holds = col(DocumentRow.folded).contains(wanted, autoescape=True)
        query = query.where(TopicRow.id == only.row.id, holds).order_by(col(DocumentRow.id).desc())
    else:
        query = containing(call.session, query.where(_searched(call)), DocumentRow, wanted)

    met: set[tuple[int, str]] = set()
    for offset in count(0, _CANDIDATES):
        page = call.session.exec(query.offset(offset).limit(_CANDIDATES)).all()
        for topic, sha256 in page:
            if (topic, sha256) not in met:
                met.add((topic, sha256))
                for scope in [only] if only else gate.read_topics(call, TopicRow.id == topic, most=1):
                    yield from _hits_in(scope, sha256, typed)
        if len(page) < _CANDIDATES:
            return


def _hits_in(scope: Scope, sha256: str, typed: str) -> Iterator[Hit]:
    debate = scope.debate
    items = {key: item for key, item in debate.usable_evidence.items() if item.sha256 == sha256}
    for key, text in scope.sources(items).items():
        if span := first_match(text, typed, _EXCERPT_MARGIN):
            item = items[key]
            place = location(
                Ground(evidence=key, quote=typed, checked=True, line=span.line, page=span.page), item
            )
            yield Hit(
                debate.id, debate.question, None, span.shown, evidence=key, source=item.title, location=place
            )


def _gist(row: RecordRow) -> str:
    return opening(row.body["decision"]["text"], 3 * _EXCERPT_MARGIN)


def _excerpt(words: str, wanted: str) -> str:
    start = max(0, words.casefold().find(wanted) - _EXCERPT_MARGIN)
    return ("…" if start else "") + shorten(words[start:], len(wanted) + 2 * _EXCERPT_MARGIN)
