"""Adding the reactions that people click to vote."""

import logging
from functools import partial

from bot.operations.tasks import seeds
from bot.ports.chat import ChatError
from bot.runtime.context import Context
from bot.runtime.worker.delivery import put_off
from storage import tasks
from storage.tasks import Lease

log = logging.getLogger(__name__)


async def seed_ballot(context: Context, lease: Lease) -> None:
    """A refusal for good is only logged, since people can add the reactions themselves."""
    if wanted := await context.read(lease.topic_id, partial(seeds.wanted, lease=lease)):
        try:
            await context.chats[lease.platform].react(wanted.place, wanted.ballot, wanted.emoji)
        except ChatError as error:
            log.warning("The ballot of topic %s has no reactions to click: %s", lease.topic_id, error)
            if await put_off(context, lease, error):
                return
    await context.database.write(partial(tasks.finish, lease=lease))
