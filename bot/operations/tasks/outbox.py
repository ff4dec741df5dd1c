"""The transactions on either side of a post: drawing its card, and noting where it went."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.cards import direct_messages, phrases, vote_requests
from bot.cards.blocks import Card
from bot.cards.records import review_card
from bot.cards.reports import report_card
from bot.cards.thread.entries import entry_card
from bot.cards.thread.status import status_card
from bot.operations.records.find import record_of
from bot.operations.transaction import gate, inboxes
from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.ports.chat import Place, Posted, Thread
from bot.rules.course.post_subjects import STATUS, VOTE_DMS, About, Subject
from bot.rules.identity import Identity
from bot.rules.reports.report import Report, analyse
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.topic.transcript import ReviewDue
from storage import tasks
from storage.tables.work import PostRow, TaskRow
from storage.tasks import Beat, Lease
from storage.vocabulary import SignalKind, TaskState

_ACCOUNTED = "accounted"
_HELD_UP_AFTER = 2  # Failures. One is a hiccup.
# This runs twice for each post, and building a statement takes longer than running it.
_POSTS = (
    select(PostRow)
    .filter_by(topic_id=bindparam("topic"), subject=bindparam("subject"), recipient=bindparam("recipient"))
    .order_by(col(PostRow.id))
)


@dataclass(frozen=True)
class Parcel:
    """A card on its way.

    Attributes:
        sent: The parts that are on the platform already, with a digest of what each shows.
            A status card has none until its thread is open.
        thread_title: Set if the thread is still to be opened, under this card.
        homeless: The card belongs in a thread that could not be opened.
        report: Its files are still to be drawn, and added to the card.
    """

    card: Card
    place: Place
    sent: Mapping[int, tuple[Posted, str]]
    thread_title: str | None
    homeless: bool
    salt: str
    report: Report | None = None


def for_thread(scope: Scope, subject: Subject) -> Parcel | None:
    if subject.about is About.REPORT:
        return _report(scope, subject, "")
    return _parcel(scope, subject, "", _shared_card(scope, subject))


def for_person(call: Call, scope: Scope, subject: Subject) -> Parcel | None:
    """Draw a DM, if its reader may still see it. They may have lost access since it was queued."""
    debate, who = scope.debate, call.actor.identity
    if gate.may_read(call, scope, call.actor):
        if subject.about is About.REPORT:
            return _report(scope, subject, who.key)
        card = _shared_card(scope, subject) or _own_card(call, scope, subject, who)
    elif subject.about is About.ESCALATION and call.actor.admin and subject.number in debate.handed_over:
        card = direct_messages.unseen_escalation_card(debate.id, debate.conductor)
    else:
        card = None
    return _parcel(scope, subject, who.key, card)


def note_post(scope: Scope, subject: Subject, recipient: str, part: int, posted: Posted, digest: str) -> None:
    where: dict[str, Any] = {"subject": str(subject), "recipient": recipient, "part": part}
    known = [row for row in _posts(scope, subject, recipient) if row.part == part]
    row = known[0] if known else PostRow(topic_id=scope.row.id, **where)
    scope.session.add(
        row.sqlmodel_update({"channel": posted.channel, "message": posted.message, "digest": digest})
    )


def note_thread(scope: Scope, thread: Thread) -> None:
    scope.row.thread, scope.row.link = thread.id, thread.link


def unnoted_ballots(scope: Scope) -> list[tuple[Subject, str, Parcel]]:
    """The open ballot, for each recipient to whom a delivery has begun and not ended."""
    if not (ballot := scope.debate.ballot):
        return []
    subject = Subject(About.MESSAGE, ballot.seq)
    begun = TaskRow.kind == str(subject), TaskRow.state != TaskState.DONE, TaskRow.attempt != 0
    recipients = {task.payload["to"] for task in scope.rows(TaskRow, *begun)}
    parcels = ((to, _parcel(scope, subject, to, _shared_card(scope, subject))) for to in recipients)
    return [(subject, to, parcel) for to, parcel in parcels if parcel and not parcel.homeless]


def in_doubt(lease: Lease) -> bool:
    """Whether an earlier attempt may have changed something on the platform without noting it."""
    accounted: int = lease.payload.get(_ACCOUNTED, 0)
    return lease.attempt > accounted + 1


def note_accounted(session: Session, lease: Lease) -> None:
    """Record that no attempt so far left an unknown post behind, so the next one need not search for it."""
    session.get_one(TaskRow, lease.id).payload = {**lease.payload, _ACCOUNTED: lease.attempt}


def resume(session: Session, beat: Beat, now: datetime) -> None:
    """Try the posts that have failed again now, without waiting for their next turn."""
    tasks.hasten(session, now, *beat.conditions(), col(TaskRow.failures) > 0)


def is_held_up(session: Session, beat: Beat) -> bool:
    """Whether a post keeps failing, and waits for another try."""
    failing = select(TaskRow.id).where(*beat.conditions(), TaskRow.failures >= _HELD_UP_AFTER)
    return session.exec(failing.limit(1)).first() is not None


def _posts(scope: Scope, subject: Subject, recipient: str) -> list[PostRow]:
    """The parts of `subject` that `recipient` has been shown."""
    wanted = {"topic": scope.row.id, "subject": str(subject), "recipient": recipient}
    return list(scope.session.exec(_POSTS, params=wanted))


def _report(scope: Scope, subject: Subject, recipient: str) -> Parcel | None:
    """Draw a report on the transcript as it was when asked for, so that a later one changes no old post."""
    debate = replace(scope.debate, entries=scope.debate.entries[: subject.number])
    shown = debate.evidence.keys() - scope.debate.discredited
    report = analyse(debate, sources={key: text for key, text in scope.sources().items() if key in shown})
    parcel = _parcel(scope, subject, recipient, report_card(report))
    return parcel and replace(parcel, report=report)


def _shared_card(scope: Scope, subject: Subject) -> Card | None:
    if subject.about is About.MESSAGE:
        return entry_card(scope.debate, scope.entries[subject.number - 1])
    return status_card(scope.debate) if subject == STATUS else None


def _own_card(call: Call, scope: Scope, subject: Subject, who: Identity) -> Card | None:
    debate = scope.debate
    if subject.about in VOTE_DMS:
        shown = _posts(scope, subject, who.key)
        head = direct_messages.topic_line(debate)
        return vote_requests.vote_card(debate, subject, who, head, posted=bool(shown))
    match subject.about:
        case About.SIGNAL:
            signal = inboxes.signal(scope, subject.number, who)
            if signal and signal.kind is SignalKind.REVIEW:
                return _review_card(scope)
            return direct_messages.signal_card(debate, signal) if signal else None
        case About.SEATED:
            held = [binding.role for binding in scope.active_bindings if binding.id == subject.number]
            return direct_messages.seated_card(debate, held[0]) if held else None
        case About.CALL | About.REMINDER:
            if subject.number < debate.course.entered:  # Drawn now, it would repeat this phase's own call.
                return None
            return direct_messages.call_card(debate, who, reminder=subject.about is About.REMINDER)
        case _:
            concerned = call.actor.admin or who.key in scope.people(CONDUCTOR)
            still_open = scope.escalations[subject.number - 1].closed_at is None
            shown = _posts(scope, subject, who.key)
            return (
                direct_messages.escalation_card(debate, subject.number)
                if concerned and (still_open or shown)
                else None
            )


def _review_card(scope: Scope) -> Card | None:
    record, due, evidence = (
        record_of(scope),
        scope.debate.latest(ReviewDue),
        scope.debate.evidence,
    )
    if not (record and due):
        return None
    gone = (f"{evidence[key].title} (it could not be fetched)" for key in due.unreachable)
    return review_card(record, [*(evidence[key].title for key in due.changed), *gone])


def _parcel(scope: Scope, subject: Subject, recipient: str, card: Card | None) -> Parcel | None:
    if card is None:
        return None
    rows = _posts(scope, subject, recipient)
    opens = subject == STATUS and not recipient and not any(row.digest for row in rows)
    return Parcel(
        card=card,
        place=scope.place(recipient),
        sent={row.part: (Posted(row.channel, row.message), row.digest) for row in rows},
        thread_title=phrases.title(scope.debate) if opens else None,
        homeless=not recipient and not opens and scope.row.thread is None,
        salt=f"{scope.workspace.key}/{scope.row.number}/{scope.row.created_at.timestamp()}/{subject}/{recipient}",
    )
