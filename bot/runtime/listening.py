"""The way in for people's own words: replies in a debate's thread, and plain text in a DM.

Nothing here asks the platform anything until the thread has turned out to be a debate's.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from functools import partial

from bot.cards.blocks import Button
from bot.cards.remarks import dm_card, remark_card
from bot.operations import conversation_drafts
from bot.operations.remarks import offers, replies
from bot.operations.remarks.replies import Kept
from bot.operations.transaction import topic_keys
from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.ports.chat import Place, ThreadMessage
from bot.rules.arguing import hearing
from bot.rules.identity import Actor
from bot.rules.topic.moves import remark_id
from bot.rules.values import clean
from bot.runtime.context import Context
from bot.runtime.reply import Reply
from bot.runtime.worker.catching_up import read_files

Read = Callable[[], Awaitable[ThreadMessage]]
"""Gives the message. It may have to ask the platform for names."""


class Listener:
    """`place` is a message's thread. Its channel may be left out if the thread's id is unique without it."""

    def __init__(self, context: Context) -> None:
        self._context = context

    async def posted(self, place: Place, read: Read) -> Reply | None:
        """Keep a reply. Return what to tell its author in private, or None if it is no remark."""
        topics = await self._listening(place)
        if not topics or not replies.is_remark(message := await read()):
            return None
        files = await read_files(self._context, message)
        keep = partial(replies.keep, message=message, files=files)
        return [await self._store(topic, message, keep) for topic in topics][-1]

    async def edited(self, place: Place, read: Read) -> Reply | None:
        if not (topics := await self._listening(place)):
            return None
        message = await read()
        edit = partial(replies.edit, message=message)
        return [await self._store(topic, message, edit) for topic in topics][-1]

    async def deleted(self, place: Place, messages: Collection[str]) -> None:
        context = self._context
        for topic in await context.database.read(lambda session: topic_keys.in_thread(session, place)):
            await context.write(topic, partial(replies.delete, messages=messages))
        # Look first, since nearly every deletion in a workspace is of a message that no draft quotes.
        if await context.database.read(lambda s: bool(conversation_drafts.quoting(s, place, messages))):
            await context.database.write(lambda s: conversation_drafts.erase_quotes(s, place, messages))

    async def holds_a_debate(self, place: Place) -> bool:
        """Whether an open topic is held in this thread, even one that keeps no replies."""
        return bool(
            await self._context.database.read(lambda s: topic_keys.in_thread(s, place, only_open=True))
        )

    async def in_dm(self, actor: Actor, text: str, otherwise: Reply) -> Reply:
        """Offer words that are no command as a turn or an answer that is due, above the usual offers."""
        find = partial(offers.for_dm, text=clean(text).strip())
        found = await self._context.transact(actor, find, write=True)
        return Reply(dm_card(found, otherwise.card)) if found else otherwise

    async def _listening(self, place: Place) -> list[int]:
        """The topics in this thread that keep replies. There is more than one only if it was reused."""
        context, wanting = self._context, []
        for topic in await context.database.read(lambda session: topic_keys.in_thread(session, place)):
            listens, wants = await context.read(
                topic, lambda scope: (scope.listens, replies.wants_replies(scope, context.policy))
            )
            if wants:
                wanting.append(topic)
            elif listens:
                await context.write(topic, partial(replies.follow_setting, defaults=context.policy))
        return wanting

    async def _store(
        self, topic: int, message: ThreadMessage, store: Callable[[Scope], Kept | None]
    ) -> Reply:
        context = self._context

        def transaction(scope: Scope) -> tuple[Kept, list[Button]] | None:
            if not (kept := store(scope)):
                return None
            author = Actor(scope.workspace, message.author, scope.row.channel, scope.row.thread)
            call = Call(scope.session, author, scope.now, context.house)
            return kept, offers.for_remark(call, kept.debate, remark_id(kept.entry.seq), kept.text)

        if not (stored := await context.write(topic, transaction)):
            return Reply()
        (kept, offered), mismatch = stored, None
        if hearing.has_figures(kept.text) and kept.debate.usable_evidence:
            sources = await context.read(topic, lambda scope: scope.sources(kept.debate.usable_evidence))
            mismatch = await asyncio.to_thread(hearing.mismatch, kept.text, sources)
        return Reply(remark_card(kept.debate, mismatch, kept.added, kept.unread, offered))
