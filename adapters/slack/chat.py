"""The outgoing side: Slack as a `Chat`."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from adapters.patience import patiently, through_hiccups, through_limits
from adapters.slack import blocks, conversation, files
from adapters.slack.api import Api, Json, SlackError
from adapters.slack.directory import Directory
from adapters.slack.emoji import character, name_of
from adapters.slack.thread_messages import thread_message, written_after
from bot.cards.blocks import Card, File
from bot.ports.chat import ChatError, ClosedDm, Conversation, Place, Posted, Reaction, Thread, ThreadMessage
from bot.rules.identity import Actor, Identity, Workspace

log = logging.getLogger(__name__)

_EVENT_TYPE = "moot_post"  # With a dot in it, Slack would drop the metadata.
_LOOK_BACK = 1_000
_DM_CLOSED = ("cannot_dm_bot", "restricted_action", "user_disabled", "user_not_found", "user_not_visible")


class SlackChat:
    def __init__(self, api: Api, directory: Directory) -> None:
        self._api = api
        self._directory = directory
        self._dms: dict[str | None, str] = {}
        self._files_found: set[str] = set()

    def workspaces(self) -> list[str]:
        return [self._directory.workspace.key]

    def fits(self, card: Card) -> bool:
        return blocks.fits(card)

    async def send(self, place: Place, card: Card, key: str) -> Posted:
        with _noticing_closed_dm(place):
            return await self._send(place, card, key)

    async def find(self, place: Place, key: str) -> Posted | None:
        """If only the card's files are there, the `send` that follows leaves them out."""
        with _noticing_closed_dm(place):
            return await patiently(partial(self._find, place, key))

    async def edit(self, place: Place, posted: Posted, card: Card) -> None:
        with _noticing_closed_dm(place):
            await self._api.post(
                "chat.update", channel=posted.channel, ts=posted.message, **blocks.message(card)
            )

    async def open_thread(self, place: Place, root: Posted, title: str) -> Thread:
        """A Slack thread has no name, and exists as soon as something is posted in it."""
        link = None
        try:
            found = await self._api.call("chat.getPermalink", channel=root.channel, message_ts=root.message)
            link = found["permalink"]
        except ChatError as error:
            log.warning("A thread goes without its link: %s", error)
        return Thread(place.thread or root.message, link)

    async def react(self, place: Place, posted: Posted, emoji: Sequence[str]) -> None:
        for shown in emoji:
            if not (name := name_of(shown)):
                raise ChatError(f"Moot does not know Slack's name for {shown}.", permanent=True)
            where = {"channel": posted.channel, "timestamp": posted.message}
            try:
                await patiently(partial(self._api.call, "reactions.add", name=name, **where))
            except SlackError as error:
                if error.code != "already_reacted":
                    raise

    async def reactions(self, place: Place, posted: Posted) -> Sequence[Reaction]:
        """No task stands behind the recount on connecting, or the one before a decision."""
        return await patiently(partial(self._reactions, posted))

    def hears_replies(self) -> bool:
        return True

    async def replies(self, place: Place, after: str, *, hurried: bool = False) -> Sequence[ThreadMessage]:
        api, directory = self._api, self._directory
        read = partial(written_after, api, directory, place, after)
        found = await (through_hiccups if hurried else through_limits)(read)
        return [await patiently(partial(thread_message, api, directory, message)) for message in found]

    async def actor(self, workspace: Workspace, person: str) -> Actor | None:
        if workspace != self._directory.workspace or not await self._directory.is_present(person):
            return None
        return await self._directory.actor(person)

    async def admins(self, workspace: Workspace) -> Sequence[Identity]:
        return await self._directory.admins() if workspace == self._directory.workspace else []

    async def _send(self, place: Place, card: Card, key: str) -> Posted:
        channel = await self._channel(place)
        # Files first: once the message exists, `find` takes the whole card as delivered.
        if key in self._files_found:
            self._files_found.remove(key)
        elif attached := [block for block in card.blocks if isinstance(block, File)]:
            await files.share(self._api, attached, channel, place.thread, key)
        sent = await self._api.post(
            "chat.postMessage",
            channel=channel,
            thread_ts=place.thread,
            metadata={"event_type": _EVENT_TYPE, "event_payload": {"key": key}},
            **blocks.message(card),
        )
        return Posted(sent["channel"], sent["ts"])

    async def conversation(self, workspace: Workspace, channel: str, message: str) -> Conversation | None:
        return await conversation.linked(self._api, self._directory, channel, message)

    async def guests(self, workspace: Workspace, channel: str) -> Collection[str]:
        return await self._directory.guests(channel)

    async def _find(self, place: Place, key: str) -> Posted | None:
        channel, seen, has_files = await self._channel(place), 0, False
        where = {"channel": channel, "include_all_metadata": "true"}
        messages = (
            self._api.each("conversations.replies", "messages", ts=place.thread, **where)
            if place.thread
            else self._api.each("conversations.history", "messages", **where)
        )
        async for message in messages:
            if message.get("user") == self._directory.bot:
                if _key(message) == key:
                    return Posted(channel, message["ts"])
                has_files = has_files or files.is_share(message, key)
            seen += 1
            if seen == _LOOK_BACK and not place.thread:  # A channel is read newest first, a thread oldest.
                break
        if has_files:
            self._files_found.add(key)
        return None

    async def _reactions(self, posted: Posted) -> Sequence[Reaction]:
        found = await self._api.call(
            "reactions.get", channel=posted.channel, timestamp=posted.message, full="true"
        )
        reactions = []
        for reaction in found["message"].get("reactions", ()):
            if not (shown := character(reaction["name"])):
                continue
            if len(reaction["users"]) < reaction["count"]:
                raise ChatError("Slack lists only some of the people who reacted.", permanent=True)
            reactions += [Reaction(person, shown, shown) for person in reaction["users"]]
        bots = await self._directory.bots.among({reaction.person for reaction in reactions})
        return [reaction for reaction in reactions if reaction.person not in bots]

    async def _channel(self, place: Place) -> str:
        if place.channel:
            return place.channel
        if place.person not in self._dms:
            opened = await self._api.call("conversations.open", users=place.person)
            self._dms[place.person] = opened["channel"]["id"]
        return self._dms[place.person]


@contextmanager
def _noticing_closed_dm(place: Place) -> Iterator[None]:
    try:
        yield
    except SlackError as error:
        if place.person and error.code in _DM_CLOSED:
            raise ClosedDm(str(error)) from None
        raise


def _key(message: Json) -> object:
    return message.get("metadata", {}).get("event_payload", {}).get("key")
