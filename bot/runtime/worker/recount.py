"""Reading a vote's reactions back from its platform."""

import logging

from bot.operations.deciding import votes
from bot.operations.transaction import topic_keys
from bot.operations.transaction.advance import settle
from bot.operations.transaction.scope import Scope
from bot.ports.chat import ChatError
from bot.runtime.context import Context
from bot.runtime.worker.delivery import adopt_ballots
from storage.vocabulary import Platform

log = logging.getLogger(__name__)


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


async def catch_up(context: Context, platform: Platform) -> None:
    """Count the reactions that were made while Moot was not connected."""
    for topic in await context.database.read(lambda session: topic_keys.with_open_votes(session, platform)):
        await recount(context, topic)
