"""Reading a vote's reactions back from its platform, and closing the vote on them."""

import logging
from datetime import timedelta
from functools import partial

from sqlmodel import Session

from bot.operations.deciding import decisions, votes
from bot.operations.tasks import jobs, outbox
from bot.operations.transaction import topic_keys
from bot.operations.transaction.advance import settle
from bot.operations.transaction.scope import Scope
from bot.ports.chat import ChatError
from bot.runtime.context import Context
from bot.runtime.worker.catching_up import catch_up_threads, one_by_one, read_replies
from bot.runtime.worker.delivery import adopt_ballots
from storage import tasks
from storage.tasks import Beat, Lease
from storage.vocabulary import Lane, Platform, TaskState

log = logging.getLogger(__name__)

_RETRY_SECONDS = (5, 15, 40, 120, 120)
_LOCKED_OUT_SECONDS = 30


async def recount(context: Context, topic: int) -> ChatError | None:
    """Update an open vote from the platform's reactions. Return the error if they could not be read."""
    found = []
    try:
        await adopt_ballots(context, topic)
        poll = await context.read(topic, votes.poll)
        if poll is None:
            return None
        for place, posted in poll.posts:
            reactions = await context.chats[place.workspace.platform].reactions(place, posted)
            found += [(posted, reaction) for reaction in reactions]
    except ChatError as error:
        log.warning("The reactions of topic %s could not be read: %s", topic, error)
        return error

    def store(scope: Scope) -> None:
        if votes.reconcile(scope, poll, found):
            settle(scope)

    await context.write(topic, store)
    return None


async def count_and_close(context: Context, lease: Lease) -> None:
    """Recount a vote and close it. If the platform stays down, close it on the reactions that were heard."""
    error = await recount(context, lease.topic_id)
    if error and (seconds := _seconds_to_wait(error, lease.failures)):
        until = context.clock.now() + timedelta(seconds=seconds)
        failed = not (error.retry_after or error.locked_out)
        await context.database.write(lambda session: tasks.postpone(session, lease, until, failed=failed))
        return
    if await context.read(lease.topic_id, lambda scope: scope.plan.policy.quorum):
        await read_replies(context, lease.platform, lease.topic_id)  # The count may end the topic.

    def close(session: Session) -> None:
        scope = jobs.assignment(session, lease, context.clock.now(), end=TaskState.DONE).scope
        decisions.close_vote(scope, reconciled=error is None)
        settle(scope)

    await context.database.write(close)


async def catch_up(context: Context, platform: Platform) -> None:
    """Resume the posts that wait after a failure, and fetch the reactions and replies that Moot missed."""
    context.up_to_date.discard(platform)
    own = Beat([platform], [Lane.OUTBOX], workspaces=context.workspaces())
    await context.database.write(lambda session: outbox.resume(session, own, context.clock.now()))
    voting = await context.database.read(lambda s: topic_keys.with_open_votes(s, platform, own.workspaces))
    await one_by_one(context, voting, partial(recount, context))
    await catch_up_threads(context, platform)


def _seconds_to_wait(error: ChatError, failures: int) -> float | None:
    """None means that the vote closes without its recount."""
    if error.locked_out:
        return _LOCKED_OUT_SECONDS
    if error.retry_after:
        return error.retry_after
    if error.permanent or failures >= len(_RETRY_SECONDS):
        return None
    return _RETRY_SECONDS[failures]
