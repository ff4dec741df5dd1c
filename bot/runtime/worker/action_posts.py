"""Sending and editing the DMs about an action."""

import logging
from functools import partial

from sqlmodel import Session

from bot.operations.records import action_posts
from bot.operations.records.action_posts import Letter
from bot.operations.transaction.call import Call
from bot.ports.chat import ChatError, ClosedDm
from bot.runtime.context import Context
from bot.runtime.worker.delivery import digest_of, put_off
from storage import tasks
from storage.tasks import Lease
from storage.vocabulary import TaskState

log = logging.getLogger(__name__)


async def deliver_action(context: Context, lease: Lease) -> None:
    end = TaskState.DONE
    try:
        await _bring_up_to_date(context, lease)
    except ClosedDm:
        pass  # No failure: the inbox shows the same.
    except ChatError as error:
        log.warning("A DM about an action of record %s was not delivered: %s", lease.record_id, error)
        if await put_off(context, lease, error):
            return
        end = TaskState.FAILED
    await context.database.write(partial(tasks.finish, lease=lease, state=end))


async def _bring_up_to_date(context: Context, lease: Lease) -> None:
    chat = context.chats[lease.platform]
    place = await context.database.read(partial(action_posts.address, lease=lease))
    owner = await chat.actor(place.workspace, place.person or "")

    def outdated(session: Session) -> Letter | None:
        call = Call(session, owner, context.clock.now(), context.house) if owner else None
        letters = action_posts.letters(session, lease, call)
        return next((letter for letter in letters if letter.digest != digest_of(repr(letter.card))), None)

    # Look again after each call, since the action may have been closed or erased while it was under way.
    while letter := await context.database.read(outdated):
        key, posted = digest_of(letter.salt), letter.posted
        digest = digest_of(repr(letter.card))
        if posted:
            await chat.edit(place, posted, letter.card)
        elif lease.attempt > 1 and (posted := await chat.find(place, key)):
            digest = ""  # Note it now and edit it next time round: on Discord, an edit removes its key.
        else:
            posted = await chat.send(place, letter.card, key)
        await context.database.write(
            partial(action_posts.note_post, lease=lease, letter=letter, posted=posted, digest=digest)
        )
