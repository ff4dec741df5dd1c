"""`status`, `read`, `list`, `help`, the More menu and App Home: showing where debates stand."""

from bot.commands.catalog.buttons import Details, Home, More
from bot.commands.catalog.debating import Help, Inbox, ListTopics, Read, Status
from bot.operations.arguing import messages
from bot.operations.records.find import newest_records
from bot.operations.transaction import gate, inboxes
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.results.debates import HelpShown, HomeShown, InFull, Menu, Page, Standing, WorkQueue
from bot.rules.course.work_queue import work_queue
from bot.rules.topic.transcript import Snapshot

MAX_LISTED = 100

_RECENT_RECORDS = 5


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
    scope = (
        gate.not_half_erased(gate.lock_topic(call, command))
        if command.new
        else gate.read_topic(call, command)
    )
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


@operation(More, writes=False)
def more(call: Call, command: More) -> Result:
    debate = gate.read_topic(call, command).debate
    return Menu(debate, call.actor.identity, call.actor.admin) if debate.is_open else Standing(debate)


@operation(Home, writes=False)
def home(call: Call, _: Home) -> Result:
    inbox, queue = messages.inbox(call, Inbox()), list_topics(call, ListTopics())
    return HomeShown(inbox, queue, newest_records(call, _RECENT_RECORDS))
