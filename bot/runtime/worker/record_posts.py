"""Sending and editing the posts that belong to a record: the DMs about an action, and shares."""

import logging
from functools import partial

from sqlmodel import Session

from bot.cards.split import split
from bot.operations.records import action_posts, shares
from bot.operations.records.action_posts import Letter
from bot.operations.transaction.call import Call
from bot.ports.chat import ChatError, ClosedDm, Posted
from bot.runtime.context import Context
from bot.runtime.worker.delivery import digest_of, put_off
from bot.runtime.worker.erasure import TOMBSTONE
from storage import tasks
from storage.tasks import Lease
from storage.vocabulary import TaskState

log = logging.getLogger(__name__)


async def deliver_for_record(context: Context, lease: Lease) -> None:
    end = TaskState.DONE
    try:
        if lease.kind == shares.SHARE:
            await _update_share(context, lease)
        else:
            await _update_action(context, lease)
    except ClosedDm:
        pass  # No failure: the inbox shows the same.
    except ChatError as error:
        log.warning("A post about record %s was not delivered: %s", lease.record_id, error)
        if await put_off(context, lease, error):
            return
        end = TaskState.FAILED
    await context.database.write(partial(tasks.finish, lease=lease, state=end))


async def _update_action(context: Context, lease: Lease) -> None:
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


async def _update_share(context: Context, lease: Lease) -> None:
    """If the record is erased meanwhile, the task that the erasure queues comes after this one."""
    chat = context.chats[lease.platform]
    share = await context.database.read(partial(shares.wanted, lease=lease))
    place, sent = share.place, list(share.sent)

    def key(number: int) -> str:
        return digest_of(f"{share.salt}/{number}")

    async def note(number: int, posted: Posted, digest: str) -> None:
        noting = partial(shares.note_post, lease=lease, part=number, posted=posted, digest=digest)
        await context.database.write(noting)

    if lease.attempt > 1 and (found := await chat.find(place, key(len(sent)))):
        await note(len(sent), found, "")  # Before any edit: on Discord, an edit removes its key.
        sent.append((found, ""))
    parts = split(share.card, chat.fits) if share.card else []
    for number, part in enumerate(parts + [TOMBSTONE] * (len(sent) - len(parts))):
        digest = digest_of(repr(part))
        if number >= len(sent):
            await note(number, await chat.send(place, part, key(number)), digest)
        elif sent[number][1] != digest:
            await chat.edit(place, sent[number][0], part)
            await note(number, sent[number][0], digest)
