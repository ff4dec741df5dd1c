"""The parts of erasure that take time: blanking Moot's posts, and retention."""

import logging
from datetime import timedelta
from functools import partial

from sqlmodel import col

from bot.cards.blocks import Card, small
from bot.operations.erasure import forget
from bot.operations.transaction.scope import Scope
from bot.operations.workspace.audit import audit_own
from bot.ports.chat import ChatError, Place, Posted
from bot.rules.values import ERASED, counted
from bot.runtime.context import Context
from bot.runtime.worker.delivery import put_off
from storage import erasure, tasks
from storage.tables.work import PostRow
from storage.tasks import Lease

log = logging.getLogger(__name__)

_TOMBSTONE = Card(ERASED, (small(ERASED),))
_EXPIRED_AT_ONCE = 500


async def blank_posts(context: Context, lease: Lease) -> None:
    """Edit posts into tombstones. Those that the platform refuses are counted in the audit trail."""
    place, posts = await context.read(lease.topic_id, partial(_unblanked, lease))
    refused = 0
    for key, posted in posts.items():
        try:
            await context.chats[lease.platform].edit(place, posted, _TOMBSTONE)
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
