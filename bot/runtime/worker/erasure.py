"""The parts of erasure that take time: a person's debates, blanking Moot's posts, and retention."""

import asyncio
import logging
import time
from dataclasses import replace
from datetime import timedelta
from functools import partial

from sqlmodel import col

from bot.cards.blocks import Card, small
from bot.operations.erasure import forget, people
from bot.operations.transaction.scope import Scope
from bot.operations.workspace.audit import audit_own
from bot.ports.chat import ChatError, Place, Posted
from bot.results.admin import Erasure, Forgetting
from bot.rules.identity import Identity
from bot.rules.values import ERASED, counted
from bot.runtime.context import Context
from bot.runtime.worker.delivery import put_off
from storage import erasure, tasks
from storage.tables.work import PostRow
from storage.tasks import Lease

log = logging.getLogger(__name__)

TOMBSTONE = Card(ERASED, (small(ERASED),))
_EXPIRED_AT_ONCE = 500


async def finish_forgetting(context: Context, begun: Forgetting) -> Erasure:
    """Erase a person from each of their debates, and only then return the confirmation."""
    kept = frozenset[str]()
    for topic in begun.topics:
        finished = await _erase_person(context, topic, begun.who)
        kept = (kept - finished.added) | finished.kept  # A document goes with the last debate that has it.
    return replace(begun.erasure, beyond=(*forget.shared_note(kept), *begun.erasure.beyond))


async def resume_forgetting(context: Context, lease: Lease) -> None:
    """The last step deletes the task. Two processes may take steps at once, as each locks the topic."""
    await _erase_person(context, lease.topic_id, Identity.model_validate(lease.payload["who"]))


async def _erase_person(context: Context, topic: int, who: Identity) -> people.Finished:
    while True:
        began = time.monotonic()
        if finished := await context.write(topic, partial(people.step, who=who)):
            return finished
        # Rest as long as it worked, so that a command of several transactions gets through between steps.
        await asyncio.sleep(time.monotonic() - began)


async def blank_posts(context: Context, lease: Lease) -> None:
    """Edit posts into tombstones. Those that the platform refuses are counted in the audit trail."""
    place, posts = await context.read(lease.topic_id, partial(_unblanked, lease))
    refused = 0
    for key, posted in posts.items():
        try:
            await context.chats[lease.platform].edit(place, posted, TOMBSTONE)
        except ChatError as error:
            if await put_off(context, lease, error):
                return
            log.warning("A post of topic %s could not be blanked: %s", lease.topic_id, error)
            refused += 1
        else:
            await context.write(lease.topic_id, partial(_note_blank, key))

    def finish(scope: Scope) -> None:
        if tasks.finish(scope.session, lease) and refused:
            action = f"could not blank {counted(refused, 'post')}"
            audit_own(scope.session, scope.row.workspace_id, action, scope.debate.id, scope.now)

    await context.write(lease.topic_id, finish)


async def apply_retention(context: Context, kept: timedelta) -> None:
    """Erase topics idle for longer than `kept`, one transaction each so that commands are not held up."""
    now = context.clock.now()
    topics = await context.database.read(lambda session: forget.expired(session, now, kept, _EXPIRED_AT_ONCE))
    for topic in topics:
        await context.write(topic, forget.expire)
    if topics:
        await context.database.write(erasure.purge_traces)


def _unblanked(lease: Lease, scope: Scope) -> tuple[Place, dict[int, Posted]]:
    recipient, keys = lease.payload["to"], lease.payload["posts"]
    chosen = [] if keys is None else [col(PostRow.id).in_(keys)]
    rows = scope.rows(PostRow, PostRow.recipient == recipient, PostRow.digest != ERASED, *chosen)
    return scope.place(recipient), {row.id: Posted(row.channel, row.message) for row in rows}


def _note_blank(key: int, scope: Scope) -> None:
    scope.session.get_one(PostRow, key).digest = ERASED
