"""Reading a thread back from its platform, for the replies, edits and deletions that Moot did not hear."""

import asyncio
import logging
from functools import partial

from sqlmodel import Session

from bot.operations.remarks import replies
from bot.operations.tasks import jobs
from bot.operations.transaction import topic_keys
from bot.operations.transaction.advance import apply, settle
from bot.ports.chat import ChatError, ThreadMessage
from bot.rules.arguing.evidence import Reading
from bot.rules.course.events import Happened
from bot.rules.refusal import Refusal
from bot.rules.topic.transcript import Notice
from bot.runtime.context import Context
from storage.tasks import Lease
from storage.vocabulary import Platform, TaskState

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 90
_NOT_READ = "Moot could not read this thread again before the ruling, so the judge may lack some replies."


async def read_files(context: Context, message: ThreadMessage) -> Reading:
    documents, unread = [], []
    for upload in message.uploads:
        try:
            documents.append(await context.sources.read(upload, allowed_hosts=()))
        except Refusal as refusal:
            unread.append(refusal.message)
    return Reading(tuple(documents), tuple(unread))


async def catch_up_threads(context: Context, platform: Platform) -> None:
    """After every connection. One thread at a time, to leave the rate limit free for a ruling that waits."""
    workspaces = context.workspaces()
    for topic in await context.database.read(lambda s: topic_keys.listening(s, platform, workspaces)):
        try:
            await _catch_up(context, platform, topic)
        except ChatError as error:
            log.warning("The replies of topic %s could not be read: %s", topic, error)
            if error.locked_out:
                return


async def catch_up_for_ruling(context: Context, lease: Lease) -> None:
    """Read the thread, and let the views be frozen. If it cannot be read, the ruling goes on and says so."""
    read = True
    try:
        await asyncio.wait_for(_catch_up(context, lease.platform, lease.topic_id), _PATIENCE_SECONDS)
    except (ChatError, TimeoutError) as error:
        log.warning("The replies of topic %s could not be read: %r", lease.topic_id, error)
        read = False

    def go_on(session: Session) -> None:
        scope = jobs.assignment(session, lease, context.clock.now(), end=TaskState.DONE).scope
        if not read:
            scope.append(Notice(text=_NOT_READ))
        apply(scope, Happened.CAUGHT_UP)
        settle(scope)

    await context.database.write(go_on)


async def _catch_up(context: Context, platform: Platform, topic: int) -> None:
    chat, policy = context.chats[platform], context.policy
    await context.write(topic, partial(replies.follow_setting, defaults=policy))
    if not (before := await context.read(topic, partial(replies.known, defaults=policy))):
        return
    found = await chat.replies(before.place, before.first_post)
    follow = partial(replies.follow_platform, found=found, hears_all=chat.hears_replies())
    dealt_with = before.replies | await context.write(topic, follow)
    for message in found:
        if message.id not in dealt_with and replies.is_remark(message):
            files = await read_files(context, message)
            await context.write(topic, partial(replies.keep, message=message, files=files))
    if before.earlier:
        found = [*found, *(m for m in await chat.replies(before.place, "") if m.id in before.earlier)]
    if before.replies:
        await context.write(topic, partial(replies.follow_changes, before=before, found=found))
