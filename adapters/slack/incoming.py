"""The incoming side: each thing that people do in Slack, as a call to `ChatEntry`."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from slack_bolt.async_app import AsyncAck

from adapters.patience import patiently
from adapters.slack import files, markup, modals, voters
from adapters.slack.api import Api, Json
from adapters.slack.directory import Directory
from adapters.slack.emoji import character
from adapters.slack.replies import Origin, Replies
from adapters.slack.thread_messages import is_by_person, thread_message
from bot.cards.blocks import Card
from bot.cards.replies import refusal_card
from bot.commands.parser import EXIT_PHRASES
from bot.ports.chat import ChatError, Place, Posted, Reaction
from bot.rules.identity import Actor
from bot.runtime.chat import ChatEntry
from bot.runtime.chat_lines import Via
from bot.runtime.conversations import Asked
from bot.runtime.failures import platform_failed
from bot.runtime.listening import Read
from bot.runtime.reply import Reply

DEBATE_THIS, RECORD_IT = "debate_this", "record_it"
"""The message shortcuts, by their ids in the manifest."""

FORM_PATIENCE_SECONDS = 2.0
"""How long a form stays open for its answer. Slack wants an acknowledgement within three."""


class Incoming:
    def __init__(self, api: Api, directory: Directory, entry: ChatEntry, replies: Replies) -> None:
        self._api = api
        self._directory = directory
        self._entry = entry
        self._replies = replies

    async def command(self, body: Json) -> None:
        origin = Origin(body["user_id"], _channel(body["channel_id"]), None, body["response_url"])

        async def ask(actor: Actor) -> Reply:
            return await self._entry.typed(actor, await self._plain(body["text"]), event=body["trigger_id"])

        voter = body.get("user_name", "") if voters.is_typed_vote(body["text"]) else None
        await self._replies.show(origin, await self._answer(origin, ask, voter), body["trigger_id"])

    async def button(self, body: Json) -> None:
        container, trigger = body["container"], body["trigger_id"]
        thread = container.get("thread_ts") or body.get("message", {}).get("thread_ts")
        origin = _origin(
            body,
            container.get("channel_id"),
            None if thread == container.get("message_ts") else thread,  # A thread's root is in the channel.
        )
        action = body["actions"][0].get("value", "")
        voter = body["user"].get("username", "") if voters.is_vote(action) else None
        reply = await self._answer(
            origin, lambda actor: self._entry.press(actor, action, event=trigger), voter
        )
        await self._replies.show(origin, reply, trigger)

    async def shortcut(self, body: Json) -> None:
        channel, message = body["channel"]["id"], body["message"]
        origin = _origin(body, channel, message.get("thread_ts"))

        async def ask(actor: Actor) -> Reply:
            asked = Asked(to_record=body["callback_id"] == RECORD_IT)
            if self._is_by_person(message):
                asked = replace(asked, chosen=await thread_message(self._api, self._directory, message))
            elif message.get("user") != self._directory.bot:
                asked = replace(asked, pasted=markup.plain(message.get("text", ""), {}, prose=True))
            return await self._entry.draft(
                actor, asked, event=body["trigger_id"], meanwhile=partial(self._show_card, origin)
            )

        await self._replies.show(origin, await self._answer(origin, ask), body["trigger_id"])

    async def submission(self, body: Json, ack: AsyncAck) -> None:
        view = body["view"]
        origin, (values, attached) = Origin.unpacked(view["private_metadata"]), modals.entered(view)
        voter = body["user"].get("username", "") if voters.is_vote(view["callback_id"], values) else None

        async def ask(actor: Actor) -> Reply:
            # A modal can stay open for hours, so where it was opened no longer proves membership.
            # A vote still counts then, as the reaction of somebody who has left does.
            if (
                voter is None
                and actor.channel
                and await self._directory.has_left(origin.person, actor.channel)
            ):
                actor = await self._directory.actor(origin.person)
            # A refusal records no event, so the view's id lets a form be corrected but not sent twice.
            uploads = files.uploads(self._api, attached)
            return await self._entry.submit(
                actor, view["callback_id"], values, event=view["id"], uploads=uploads
            )

        answering = asyncio.create_task(self._answer(origin, ask, voter))
        await asyncio.wait([answering], timeout=FORM_PATIENCE_SECONDS)
        refusal = answering.result().refusal if answering.done() else None
        if refusal and (errors := modals.errors(view, refusal)):
            await ack(response_action="errors", errors=errors)
        else:
            await ack()
            await self._replies.show(origin, await answering)

    async def mention(self, event: Json) -> None:
        if self._is_by_person(event) and _channel(event["channel"]):
            origin = Origin(event["user"], event["channel"], event.get("thread_ts"))
            words = markup.after_mention(event["text"], self._directory.bot)
            await self._typed(origin, event, words, Via.MENTION)

    async def message(self, event: Json) -> None:
        """Everything in the DM is for Moot. In a channel, only what is written in a debate's thread is."""
        words, thread = event.get("text", ""), event.get("thread_ts")
        if event.get("channel_type") == "im":
            if self._is_by_person(event):
                bot = self._directory.bot
                words = markup.after_mention(words, bot) if words.startswith(f"<@{bot}") else words
                await self._typed(Origin(event["user"]), event, words, Via.DM)
        elif event.get("subtype") == "message_deleted":
            # A message with no thread may still be in a draft.
            thread = event.get("previous_message", {}).get("thread_ts") or event["deleted_ts"]
            await self._entry.listener.deleted(self._place(event, thread), [event["deleted_ts"]])
        elif event.get("message", {}).get("subtype") == "tombstone":  # A deleted root that has replies.
            root = event["message"]["ts"]
            await self._entry.listener.deleted(self._place(event, root), [root])
        elif event.get("subtype") == "message_changed":
            # Slack also sends this when it previews a link, and for a thread's root at each new reply.
            if event["message"].get("text") != event.get("previous_message", {}).get("text"):
                await self._in_thread(self._entry.listener.edited, event, event["message"])
        elif thread and words.strip().casefold() in EXIT_PHRASES and self._is_by_person(event):
            if await self._entry.listener.holds_a_debate(self._place(event, thread)):
                await self._typed(Origin(event["user"], event["channel"], thread), event, words, Via.MENTION)
        else:
            await self._in_thread(self._entry.listener.posted, event, event)

    async def reaction(self, event: Json) -> None:
        """Slack will not send it again, so it is stored first, and taken back if a bot made it."""
        item, person, shown = event["item"], event["user"], character(event["reaction"])
        on_moots = item["type"] == "message" and event.get("item_user") in (None, self._directory.bot)
        if not (shown and on_moots) or person == self._directory.bot:
            return
        store = partial(
            self._entry.react,
            self._directory.workspace,
            Posted(item["channel"], item["ts"]),
            Reaction(person, shown, shown),
            at=datetime.fromtimestamp(float(event["event_ts"]), UTC),
        )
        added = event["type"] == "reaction_added"
        if await store(added=added) and added:
            with suppress(ChatError):  # The recount asks again before the vote closes.
                if await self._directory.bots.among([person]):
                    await store(added=False)

    async def home_opened(self, event: Json) -> None:
        if event.get("tab") == "home":
            await self._replies.refresh_home(event["user"])

    async def changed(self, event: Json) -> None:
        """A person, their membership or a channel has changed."""
        user = event.get("user") if event["type"].startswith(("member_", "user_")) else None
        self._directory.forget(user["id"] if isinstance(user, dict) else user)

    def events(self) -> dict[str, Callable[[Json], Coroutine[Any, Any, None]]]:
        return {
            "app_home_opened": self.home_opened,
            "app_mention": self.mention,
            "message": self.message,
            "reaction_added": self.reaction,
            "reaction_removed": self.reaction,
            "member_joined_channel": self.changed,
            "member_left_channel": self.changed,
            "channel_left": self.changed,
            "group_left": self.changed,
            "channel_shared": self.changed,
            "user_change": self.changed,
        }

    async def _in_thread(
        self, hear: Callable[[Place, Read], Awaitable[Reply | None]], event: Json, message: Json
    ) -> None:
        if (thread := message.get("thread_ts")) and self._is_by_person(message):
            read = partial(patiently, partial(thread_message, self._api, self._directory, message))
            if reply := await hear(self._place(event, thread), read):
                await self._replies.show(Origin(message["user"], event["channel"], thread), reply)

    def _place(self, event: Json, thread: str) -> Place:
        return Place(self._directory.workspace, event["channel"], thread)

    async def _typed(self, origin: Origin, event: Json, words: str, via: Via) -> None:
        async def ask(actor: Actor) -> Reply:
            # The message's own id: an edited mention comes again under a new event id.
            key, uploads = f"{event['channel']}/{event['ts']}", event.get("files", [])
            line = await self._plain(words)
            return await self._entry.typed(
                actor,
                line,
                event=key,
                via=via,
                uploads=files.uploads(self._api, uploads),
                meanwhile=partial(self._show_card, origin),
            )

        await self._replies.show(origin, await self._answer(origin, ask))

    async def _show_card(self, origin: Origin, card: Card) -> None:
        await self._replies.show(origin, Reply(card))

    async def _answer(
        self, origin: Origin, ask: Callable[[Actor], Awaitable[Reply]], voter: str | None = None
    ) -> Reply:
        """`voter` is the name that came with a plain vote, which is first tried without any look-up."""
        if voter is not None and origin.channel:
            reply = await ask(voters.least_trusted(self._directory.workspace, origin, voter))
            if not (reply.refusal and reply.refusal.code == "not_found"):
                return reply
        try:
            return await ask(await self._directory.actor(origin.person, origin.channel, origin.thread))
        except ChatError as error:
            refusal = platform_failed(error)
            return Reply(refusal_card(refusal), refusal=refusal)

    async def _plain(self, text: str) -> str:
        return markup.plain(text, await self._directory.names(markup.people_in(text)))

    def _is_by_person(self, event: Json) -> bool:
        return is_by_person(event, self._directory.bot)


def _channel(conversation_id: str | None) -> str | None:
    """A DM's id starts with D, whether it is with Moot or with a colleague."""
    return None if not conversation_id or conversation_id.startswith("D") else conversation_id


def _origin(body: Json, conversation_id: str | None, thread: str | None) -> Origin:
    channel, home = _channel(conversation_id), body.get("view", {}).get("type") == "home"
    return Origin(body["user"]["id"], channel, thread if channel else None, body.get("response_url"), home)
