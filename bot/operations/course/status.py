"""Status, the transcript, the work queue and search, and the upkeep that goes with them."""

from sqlmodel import col, select

from bot.commands.catalog.admin import Archive, Compact, SetPriority
from bot.commands.catalog.buttons import Details
from bot.commands.catalog.debating import Help, ListTopics, Read, Search, Status
from bot.operations.records.search import ranked
from bot.operations.transaction import gate, inboxes
from bot.operations.transaction.advance import apply, done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope, searchable
from bot.results.base import Result
from bot.results.debates import HelpShown, InFull, Page, Standing, WorkQueue
from bot.results.records import Found, Hit
from bot.rules.arguing.options import topic_id
from bot.rules.course.events import Happened
from bot.rules.course.work_queue import work_queue
from bot.rules.records.record import record_id
from bot.rules.topic.debate import Debate
from bot.rules.topic.roles import CONDUCTOR, OBSERVER
from bot.rules.topic.transcript import BODY, Snapshot
from bot.rules.values import shorten
from storage.search import containing
from storage.tables.records import RecordRow
from storage.tables.topics import MessageRow, TopicRow

MAX_LISTED = 100
MAX_HITS = 20

_EXCERPT_MARGIN = 60


@operation(Help, writes=False)
def show_help(_: Call, command: Help) -> Result:
    return HelpShown(command.about.casefold())


@operation(Status, writes=False)
def status(call: Call, command: Status) -> Result:
    return Standing(gate.read_topic(call, command).debate)


@operation(Details, writes=False)
def details(call: Call, command: Details) -> Result:
    debate = gate.read_topic(call, command).debate
    if not 0 < command.seq <= len(debate.entries):
        raise gate.not_found(f"message {command.seq}")
    return InFull(debate, debate.entries[command.seq - 1])


@operation(Read, writes=lambda command: command.new)
def read(call: Call, command: Read) -> Result:
    scope = gate.lock_topic(call, command) if command.new else gate.read_topic(call, command)
    return page(call, scope, command)


def page(call: Call, scope: Scope, command: Read) -> Page:
    debate, watermark = scope.debate, inboxes.watermark(scope, call.actor.identity)
    after = command.after or 0
    if command.snapshot:
        after = max([after, *(entry.seq - 1 for entry, _ in debate.said(Snapshot))])
    if command.new:
        after = max(after, inboxes.position(scope, watermark))
    entries = debate.entries[after : after + (command.limit or call.page_size)]
    if command.new and entries:
        inboxes.move_forward(scope, watermark, entries[-1].seq)
    return Page(
        debate, entries, entries[-1].seq if entries and entries[-1].seq < len(debate.entries) else None
    )


@operation(ListTopics, writes=False)
def list_topics(call: Call, command: ListTopics) -> WorkQueue:
    scopes = gate.read_topics(
        call, among=None if command.all else gate.open_topics(call), most=MAX_LISTED + 1
    )
    return WorkQueue(
        work_queue((scope.debate for scope in scopes[:MAX_LISTED]), call.now), len(scopes) > MAX_LISTED
    )


@operation(Search, writes=False)
def search(call: Call, command: Search) -> Result:
    """Records come first, the best first. Then come the topics and messages that hold the very text."""
    wanted, session, most = command.text.casefold(), call.session, MAX_HITS + 1
    within, recorded = gate.visible(call), gate.visible_records(call)
    if command.topic:
        key = gate.read_topic(call, command).row.id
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
    return Found(command.text, tuple(hits[:MAX_HITS]), len(hits) > MAX_HITS)


@operation(Compact)
def compact(call: Call, command: Compact) -> Result:
    scope = gate.change_topic(call, command)
    gate.manage(call, scope, "compact the transcript")
    who = call.actor.identity
    role = CONDUCTOR if who.same(scope.debate.conductor) else OBSERVER
    entry = scope.append(Snapshot(text=command.text or _summary(scope.debate)), role, who)
    return done(scope, f"Added a snapshot to {scope.debate.id}. Nothing was deleted.", entry)


@operation(SetPriority)
def set_priority(call: Call, command: SetPriority) -> Result:
    scope = gate.change_topic(call, command)
    gate.manage(call, scope, "set the priority")
    scope.row.lane = None if command.lane == "none" else int(command.lane[1])
    scope.changed()
    return done(scope, f"{scope.debate.id}'s priority is {command.lane}.")


@operation(Archive)
def archive(call: Call, command: Archive) -> Result:
    scope = gate.lock_topic(call, command)
    gate.manage(call, scope, "archive it")
    apply(scope, Happened.ARCHIVE)
    return done(scope, f"Archived {scope.debate.id}. It can still be read and found.")


def _gist(row: RecordRow) -> str:
    return shorten(row.body["decision"]["text"], 3 * _EXCERPT_MARGIN)


def _excerpt(words: str, wanted: str) -> str:
    start = max(0, words.casefold().find(wanted) - _EXCERPT_MARGIN)
    return ("…" if start else "") + shorten(words[start:], len(wanted) + 2 * _EXCERPT_MARGIN)


def _summary(debate: Debate) -> str:
    lines = [f"{debate.question} (after round {debate.last_round} of {debate.course.rounds})"]
    for side in debate.sides:
        lines.append(f"{side.name}: {side.option}")
        own = (claim.move for claim in debate.claims.values() if claim.role == side.name)
        lines += [f"  {move.id} ({debate.status(move.id)}) {move.text}" for move in own]
        lines += [f"  Owes {point.id}: {point.text}" for point in debate.points_owed(side.name)]
    lines += [f"Open {question.id}, to {question.to}: {question.text}" for question in debate.open_questions]
    return "\n".join(lines)
