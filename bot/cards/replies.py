"""The private reply to a command about a debate."""

from collections.abc import Iterable
from typing import assert_never

from bot.cards import direct_messages, phrases, vote_requests
from bot.cards.actions import inbox_blocks
from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Card,
    Link,
    Moment,
    Span,
    Typed,
    actions,
    heading,
    joined,
    named,
    small,
    text,
)
from bot.cards.help import help_card
from bot.cards.records import record_lines
from bot.cards.rendering import reply_card
from bot.cards.thread import buttons
from bot.cards.thread.entries import entry_blocks
from bot.cards.thread.moves import move_in_full
from bot.cards.thread.names import Names
from bot.cards.thread.status import status_card
from bot.commands.catalog.debating import Inbox, Read
from bot.commands.catalog.remarks import Back
from bot.results.debates import (
    DebateResult,
    Done,
    Ending,
    FormWanted,
    HelpShown,
    HomeShown,
    InboxShown,
    InFull,
    Mail,
    Menu,
    Page,
    Repeated,
    Roster,
    SettingsShown,
    Standing,
    WorkQueue,
)
from bot.rules.course.work_queue import Band, awaited_roles
from bot.rules.deciding.decisions import favoured
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.text.sentences import opening
from bot.rules.topic.moves import Move
from bot.rules.topic.roles import CONDUCTOR

_MOST_LISTED = 25
_MOST_AT_HOME = 8
_BANDS = {
    Band.NEEDS_ATTENTION: "needs attention",
    Band.DUE: "due soon",
    Band.OPEN_QUESTIONS: "open questions",
}


def refusal_card(refusal: Refusal, *offered: Button) -> Card:
    hint = [small("Try: ", Typed(refusal.hint))] if refusal.hint else []
    return Card(opening(refusal.message, 150), (text(refusal.message), *hint, *actions(*offered)))


def doubtful_moves(moves: Iterable[Move], names: Names) -> list[Block]:
    """Each move that has a quote or a figure which is not in the sources, as the thread marks it."""
    doubtful = (move for move in moves if move.misquotes or move.unsourced_figures)
    return [block for move in doubtful for block in move_in_full(move, names)]


@reply_card.register
def _reply(result: DebateResult, *, roomy: bool = False) -> Card | None:
    match result:
        case Repeated() | FormWanted():
            return None
        case Done():
            names = Names.for_dm(result.debate) if result.debate else Names()
            blocks = doubtful_moves(result.moves, names)
            blocks += [text(Bold("Deadline: "), Moment(result.deadline))] if result.deadline else []
            return Card(
                opening(result.message, 150), (text(result.message), *blocks, *actions(*_next_steps(result)))
            )
        case Standing():
            card = status_card(result.debate)
            link = [small(Link("Open the thread", result.debate.link))] if result.debate.link else []
            return Card(card.summary, (*card.blocks, *link))
        case HelpShown():
            return help_card(result.about)
        case Menu():
            return _card(
                result.debate.id,
                direct_messages.topic_line(result.debate),
                *actions(*buttons.for_more(result.debate, result.reader, admin=result.admin)),
            )
        case Ending():
            return _ending(result)
        case Page():
            return _page(result, full=roomy)
        case InFull():
            return _card("Details", *entry_blocks(result.debate, result.entry, full=True))
        case WorkQueue():
            return _card("Debates", *_queue(result, None if roomy else _MOST_LISTED))
        case InboxShown():
            return _card("Your inbox", *_inbox(result, roomy=roomy))
        case Roster():
            return _roster(result)
        case SettingsShown():
            lines = (
                text(Bold(s.name), f" = {s.value or '(empty)'} ({s.source})\n{s.description}")
                for s in result.settings
            )
            return _card(
                "Settings", *lines, small("To change one: ", Typed("admin settings NAME VALUE [--here]"))
            )
        case HomeShown():
            return _home(result)
        case _:
            assert_never(result)


def _next_steps(result: Done) -> list[Button]:
    debate = result.debate
    if debate and result.opened and not debate.plan.by:  # Discord's start form has no row left for it.
        return buttons.deadline(debate)
    if debate and result.replaceable:
        return [buttons.form("Replace my turn", "argue", debate, str(debate.course.round))]
    if debate and result.backed:
        side = next(side for side in debate.sides if side.option == result.backed)
        return [
            buttons.form("Say why", "back", debate, side.name),
            Button("Take it back", Back(topic=debate.id)),
        ]
    return []


def _card(summary: str, *blocks: Block) -> Card:
    return Card(summary, blocks)


def _ending(result: Ending) -> Card:
    debate = result.debate
    chosen = favoured(debate)
    quick = [buttons.accept(f"Accept {buttons.short_option(debate.role(chosen))}", debate)] if chosen else []
    ways: list[list[Span]] = [
        ["To decide: ", Typed(f'decide {debate.id} OPTION --reason "…"')],
        ["To abandon: ", Typed(f'end {debate.id} --abandon --reason "…"')],
    ]
    return _card(
        f"End {debate.id}?",
        text(Bold(f"End {debate.id}: "), "decide now, or abandon it with a reason? Nothing has changed yet."),
        *actions(
            *quick, buttons.form("Decide now…", "decide", debate), buttons.form("Abandon…", "abandon", debate)
        ),
        small(*joined(ways, "\n")),
    )


def _page(page: Page, *, full: bool) -> Card:
    blocks: list[Block] = [heading(phrases.title(page.debate))]
    for entry in page.entries:
        shown = entry_blocks(page.debate, entry, full=full)
        blocks += [small(f"#{entry.seq} · ", Moment(entry.at)), *shown]
    blocks += [] if page.entries else [text("Nothing more to read.")]
    more = [Button("Read on", Read(topic=page.debate.id, after=page.after))] if page.after else []
    return _card(page.debate.id, *blocks, *actions(*more))


def _queue(queue: WorkQueue, most: int | None) -> list[Block]:
    blocks: list[Block] = []
    for queued in queue.topics[:most]:
        debate, title = queued.debate, phrases.title(queued.debate)
        band = f"P{debate.lane}" if queued.band is Band.PRIORITY else _BANDS.get(queued.band)
        name = Link(title, debate.link) if debate.link else title
        blocks.append(text(name, f" [{band}]" if band else "", "\n", *phrases.waiting(debate)))
    if queue.more or len(blocks) < len(queue.topics):
        blocks.append(small("There are more. To find one: ", Typed("search TEXT")))
    return blocks or [text("No debate is open. Begin one with ", Typed("start QUESTION"))]


def _inbox(inbox: InboxShown, most: int | None = None, *, roomy: bool = False) -> list[Block]:
    blocks = [
        block for mail in inbox.mail[:most] for block in _mail(mail, inbox.reader, read=inbox.acknowledged)
    ]
    blocks += inbox_blocks(inbox.actions, roomy=roomy)
    return blocks or [text("Nothing is waiting for you.")]


def _mail(mail: Mail, reader: Identity, *, read: bool) -> list[Block]:
    debate = mail.debate
    own = {role.name for role in debate.roles_of(reader)}
    blocks = [
        direct_messages.topic_line(debate),
        *(block for signal in mail.signals for block in direct_messages.signal_blocks(signal, debate)),
    ]
    if mail.signals:
        latest = Inbox(topic=debate.id, ack=True, through=max(signal.number for signal in mail.signals))
        blocks += [small("Marked as read.")] if read else actions(Button("Mark as read", latest))
    for question in debate.open_questions if debate.is_open else ():
        if question.to in own:
            blocks.append(text(Bold(f"{question.id} awaits your answer: "), question.text))
            blocks += actions(buttons.form(f"Answer {question.id}", "answer", debate, question.id))
    escalations = debate.escalations if CONDUCTOR in own else ()
    blocks += [
        block for escalation in escalations for block in direct_messages.escalation_blocks(debate, escalation)
    ]
    called = direct_messages.call_blocks(debate, reader)
    if not called and not escalations and own.intersection(awaited_roles(debate)):
        called = [text(*phrases.waiting(debate)), *actions(*buttons.for_phase(debate))]
    return [*blocks, *vote_requests.awaited_blocks(debate, reader), *called]


def _roster(roster: Roster) -> Card:
    lines: list[list[Span]] = []
    for role in roster.debate.roles:
        holders = joined(([named(binding.holder)] for binding in role.bindings), ", ") or ("free",)
        lines.append(
            [
                Bold(f"{role.marker} {role.name}".strip()),
                f" ({role.option})" if role.option else "",
                ": ",
                *holders,
            ]
        )
    before = joined(([named(r.holder), f" held {r.role} until ", Moment(r.at)] for r in roster.retired), "\n")
    return _card(
        "Roles",
        direct_messages.topic_line(roster.debate),
        text(*joined(lines, "\n")),
        *([small(*before)] if before else []),
    )


def _home(home: HomeShown) -> Card:
    return _card(
        "Moot",
        heading("Waiting for you"),
        *_inbox(home.inbox, _MOST_AT_HOME),
        heading("Open debates"),
        *_queue(home.queue, _MOST_AT_HOME),
        heading("Recent decisions"),
        *record_lines(home.records),
    )
