"""Reading a thread back from its platform, for the replies, edits and deletions that Moot did not hear."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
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
    """After every connection."""
    workspaces = context.workspaces()
    topics = await context.database.read(lambda s: topic_keys.listening(s, platform, workspaces))
    if await one_by_one(context, topics, partial(_try_to_catch_up, context, platform)):
        context.up_to_date.add(platform)


async def one_by_one(
    context: Context, topics: Sequence[int], read: Callable[[int], Awaitable[ChatError | None]]
) -> bool:
    """Read each topic in turn, which leaves the rate limit free for a ruling or a vote that is waiting.

    Once a workspace has locked Moot out, its other topics are skipped. Other workspaces go on.
    Return whether every topic was read.
    """
    locked_out, read_all = set(), True
    for topic in topics:
        workspace, _ = await context.database.read(partial(topic_keys.address, topic=topic))
        if workspace not in locked_out and (error := await read(topic)):
            read_all = False
            if error.locked_out:
                locked_out.add(workspace)
    return read_all


async def read_replies(context: Context, platform: Platform, topic: int, *, hurried: bool = False) -> bool:
    """Read a thread for somebody who is waiting. Return False if that fails or takes too long.

    If `hurried`, a rate limit skips the reading, and is no failure.
    """
    try:
        reading = _try_to_catch_up(context, platform, topic, hurried=hurried)
        return await asyncio.wait_for(reading, _PATIENCE_SECONDS) is None
    except TimeoutError:
        log.warning("The replies of topic %s could not be read in time.", topic)
        return False


async def catch_up_for_ruling(context: Context, lease: Lease) -> None:
    """Read the thread, and let the views be frozen. If it cannot be read, the ruling goes on and says so."""
    # Slack allows 50 readings a minute. If replies were heard as they came, this one only double-checks,
    # and the one before the decision still keeps whatever was missed.
    hurried = lease.platform in context.up_to_date
    read = await read_replies(context, lease.platform, lease.topic_id, hurried=hurried)

    def go_on(session: Session) -> None:
        scope = jobs.assignment(session, lease, context.clock.now(), end=TaskState.DONE).scope
        if not read:
            scope.append(Notice(text=_NOT_READ))
        apply(scope, Happened.CAUGHT_UP)
        settle(scope)

    await context.database.write(go_on)


async def _try_to_catch_up(
    context: Context, platform: Platform, topic: int, *, hurried: bool = False
) -> ChatError | None:
    try:
        await _catch_up(context, platform, topic, hurried=hurried)
    except ChatError as error:
        if hurried and error.retry_after:
            return None
        log.warning("The replies of topic %s could not be read: %s", topic, error)
        return error
    return None


async def _catch_up(context: Context, platform: Platform, topic: int, *, hurried: bool) -> None:
    """Write only where there is something to store, since under load a write waits behind many others."""
    policy = context.policy
    if not (before := await context.read(topic, partial(replies.known, defaults=policy))):
        await context.write(topic, partial(replies.follow_setting, defaults=policy))
        return
    chat = context.chats[platform]
    found = await chat.replies(before.place, before.first_post, hurried=hurried)
    dealt_with, hears_all = before.replies | before.unheard, chat.hears_replies()
    if hears_all != before.hears_all:
        follow = partial(replies.follow_platform, found=found, hears_all=hears_all)
        dealt_with |= await context.write(topic, follow)
    for message in found:
        if message.id not in dealt_with and replies.is_remark(message):
            files = await read_files(context, message)
            await context.write(topic, partial(replies.keep, message=message, files=files))
    if before.earlier:
        found = [*found, *(m for m in await chat.replies(before.place, "") if m.id in before.earlier)]
    if before.replies:
        await context.write(topic, partial(replies.follow_changes, before=before, found=found))
