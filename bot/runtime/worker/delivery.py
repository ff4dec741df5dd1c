"""Sending the outbox in order, split to fit. A retry first looks for the post, to avoid a duplicate."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from sqlmodel import Session

from bot.cards.blocks import Card, small
from bot.cards.split import split
from bot.operations.course import escalations
from bot.operations.deciding import answers
from bot.operations.outcomes import review_date
from bot.operations.tasks import outbox, seeds
from bot.operations.tasks.outbox import Parcel
from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.ports.chat import Chat, ChatError, ClosedDm, Place, Posted, Thread
from bot.rules.course.post_subjects import ADMINS, About, Subject
from bot.rules.reports.report import USUAL_FORMATS
from bot.runtime.context import Context
from bot.runtime.files import report_files
from storage import tasks
from storage.tasks import Lease
from storage.vocabulary import TaskState

log = logging.getLogger(__name__)

_KEY_CHARS = 20
_UNKNOWN = "?"  # In place of a digest, for a post that is there and may show something older.
_TRIES_WITH_FILES = 3
MAX_FAILURES = 300  # About a day's. After that, a post that always fails makes way for those behind it.
_LONGEST_WAIT_SECONDS = 300


async def deliver(context: Context, lease: Lease) -> None:
    delivery = _Delivery(context, lease)
    try:
        await delivery.run()
    except ChatError as error:
        await delivery.failed(error)


async def adopt_ballots(context: Context, topic: int) -> None:
    """Find and record ballots that were posted by an interrupted delivery, so that their votes count."""
    for subject, recipient, parcel in await context.read(topic, outbox.unnoted_ballots):
        chat, part = context.chats[parcel.place.workspace.platform], len(parcel.sent)
        if part < len(split(parcel.card, chat.fits)) and (
            found := await chat.find(parcel.place, _key(parcel, part))
        ):
            note = partial(
                outbox.note_post, subject=subject, recipient=recipient, part=part, posted=found, digest=""
            )
            await context.write(topic, note)


async def put_off(context: Context, lease: Lease, error: ChatError) -> bool:
    """Postpone a task that is safe to repeat. False means that another try would not help."""
    if wait := _wait_after(error, lease.failures):
        until, failed = context.clock.now() + wait, error.retry_after is None
        await context.database.write(partial(tasks.postpone, lease=lease, until=until, failed=failed))
    return wait is not None


def _wait_after(error: ChatError, failures: int) -> timedelta | None:
    """How long to wait before retrying, or None to give up. Rate limits and lock-outs are waited out."""
    passes = error.retry_after is not None or error.locked_out
    if not passes and (error.permanent or failures >= MAX_FAILURES):
        return None
    return timedelta(seconds=error.retry_after or min(2**failures, _LONGEST_WAIT_SECONDS))


class _Delivery:
    def __init__(self, context: Context, lease: Lease) -> None:
        self.context = context
        self.lease = lease
        self.chat: Chat = context.chats[lease.platform]
        self.subject = Subject.parse(lease.kind)
        self.recipient: str = lease.payload["to"]
        self.in_doubt = outbox.in_doubt(lease)
        self.has_files = False
        self.needs_edit = False
        self.finished = False

    async def run(self) -> None:
        if self.recipient == ADMINS:
            return await self._hand_over()
        if parcel := await self._parcel():
            await self._send(parcel)
        elif self.subject.about is About.SIGNAL:
            return await self.context.write(self.lease.topic_id, self._pass_on)
        if self.needs_edit:
            return await self.context.write(self.lease.topic_id, self._leave_to_an_edit)
        if not self.finished:
            await self.context.database.write(lambda session: tasks.finish(session, self.lease))
        return None

    async def failed(self, error: ChatError) -> None:
        lease, limited = self.lease, error.retry_after is not None
        log.warning("%s of topic %s was not delivered: %s", lease.kind, lease.topic_id, error)
        if wait := _wait_after(error, lease.failures):
            until = self.context.clock.now() + wait
            await self.context.database.write(lambda session: self._postpone(session, until, limited=limited))
            return

        def give_up(scope: Scope) -> None:
            if isinstance(error, ClosedDm):  # No failure: the inbox and the transcript show the same.
                if tasks.finish(scope.session, lease) and self.subject.about is About.REQUEST:
                    answers.ask_in_thread(scope, self.recipient, self.subject.number)
            elif tasks.finish(scope.session, lease, TaskState.FAILED):
                escalations.report_undelivered(scope, str(error))

        await self.context.write(lease.topic_id, give_up)

    def _postpone(self, session: Session, until: datetime, *, limited: bool) -> None:
        """Retry at `until`. A rate-limited call posted nothing, unless the card's files went first."""
        held = tasks.postpone(session, self.lease, until, failed=not limited)
        if held and limited and not (self.in_doubt or self.has_files):
            outbox.note_accounted(session, self.lease)

    def _pass_on(self, scope: Scope) -> None:
        """Finish a signal whose recipient has left. If it asked for a review, ask the topic's readers."""
        if tasks.finish(scope.session, self.lease):
            review_date.ask_the_rest(scope, self.subject.number)

    def _leave_to_an_edit(self, scope: Scope) -> None:
        """Edits have a rate limit of their own, which the posts behind this one must not wait for."""
        if tasks.finish(scope.session, self.lease):
            scope.tell([self.recipient], self.subject)

    async def _hand_over(self) -> None:
        """Ask the platform who its admins are, and queue the escalation for each."""
        admins = await self.chat.admins(
            await self.context.read(self.lease.topic_id, lambda scope: scope.workspace)
        )

        def address(scope: Scope) -> None:
            if tasks.finish(scope.session, self.lease):
                scope.tell([admin.key for admin in admins], Subject(About.ESCALATION, self.subject.number))

        await self.context.write(self.lease.topic_id, address)

    async def _parcel(self) -> Parcel | None:
        """Render what to send, or return None if there is nothing that the recipient may be shown."""
        context, topic = self.context, self.lease.topic_id
        if not self.recipient:
            return await context.read(topic, lambda scope: outbox.for_thread(scope, self.subject))
        actor = await self.chat.actor(
            await context.read(topic, lambda scope: scope.workspace), self.recipient
        )
        if actor is None:
            return None
        return await context.read(
            topic, lambda s: outbox.for_person(Call(s.session, actor, s.now, context.house), s, self.subject)
        )

    async def _send(self, parcel: Parcel) -> None:
        """Post or edit each part of the card, skipping those that have not changed."""
        if parcel.homeless:
            raise ChatError("The debate's thread could not be opened.", permanent=True)
        files = (
            await report_files(self.context.exporter, parcel.report, USUAL_FORMATS) if parcel.report else ()
        )
        self.has_files = bool(files)
        place, parts = parcel.place, split(parcel.card.with_files(files), self.chat.fits)
        # A card that has shrunk must not leave its old ending, with its buttons, behind.
        parts += [Card(parcel.card.summary, (small("…"),))] * (len(parcel.sent) - len(parts))
        for number, part in enumerate(parts):
            digest, thread = digest_of(repr(part)), None
            posted, shown = parcel.sent.get(number, (None, ""))
            if shown == digest and not self.in_doubt:
                continue
            if posted and self.lease.trails:
                await self.chat.edit(place, posted, part)
            elif posted := posted or await self._find(place, _key(parcel, number)):
                digest, self.needs_edit = _UNKNOWN, True
            else:
                posted = await self._post(place, part, _key(parcel, number))
            if parcel.thread_title and number == 0:
                thread = await self._open_thread(place, posted, parcel.thread_title)
                place = replace(place, thread=thread.id)
            # The last part's note also ends the task, which saves a transaction.
            self.finished = number == len(parts) - 1 and not self.needs_edit
            await self._note(number, posted, digest, thread, () if shown else part.reactions)

    async def _find(self, place: Place, key: str) -> Posted | None:
        """The post that an earlier attempt made and did not note, if there is one."""
        return await self.chat.find(place, key) if self.in_doubt else None

    async def _post(self, place: Place, part: Card, key: str) -> Posted:
        """Post one part, without its files if they cannot be sent."""
        try:
            return await self.chat.send(place, part, key)
        except ChatError as error:
            hopeless = error.permanent or (not error.retry_after and self.lease.failures >= _TRIES_WITH_FILES)
            if not (part.files and hopeless):
                raise
            bare = part.without_files(str(error))
        return await self.chat.find(place, key) or await self.chat.send(place, bare, key)

    async def _open_thread(self, place: Place, root: Posted, title: str) -> Thread:
        try:
            return await self.chat.open_thread(place, root, title)
        except ChatError:
            await self._note(0, root, "", None)  # Record the post, so a later status edits it.
            raise

    async def _note(
        self, number: int, posted: Posted, digest: str, thread: Thread | None, emoji: Sequence[str] = ()
    ) -> None:
        def note(scope: Scope) -> None:
            outbox.note_post(scope, self.subject, self.recipient, number, posted, digest)
            if thread:
                outbox.note_thread(scope, thread)
            if emoji:
                seeds.enqueue(scope, self.recipient, posted, emoji)
            if self.finished:
                tasks.finish(scope.session, self.lease)

        await self.context.write(self.lease.topic_id, note)


def _key(parcel: Parcel, part: int) -> str:
    """The key that marks one part's post, by which a retry finds it."""
    return digest_of(f"{parcel.salt}/{part}")


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_KEY_CHARS]
