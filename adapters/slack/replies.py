"""Showing a reply to one person, by whichever way still works."""

import json
import logging
import secrets
from dataclasses import asdict, dataclass

from adapters.patience import patiently
from adapters.slack import blocks, modals
from adapters.slack.api import Api, translated
from adapters.slack.chat import SlackChat
from adapters.slack.directory import Directory
from bot.cards.blocks import Card, text
from bot.cards.split import split
from bot.ports.chat import ChatError, Place, Posted
from bot.runtime.chat import ChatEntry
from bot.runtime.reply import Reply

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Origin:
    """Where somebody acted. A modal carries it, since a submission does not say where it was opened.

    Attributes:
        channel: `None` in a DM or on the Home tab.
        response_url: Good for five messages in half an hour, even where Moot is not a member.
    """

    person: str
    channel: str | None = None
    thread: str | None = None
    response_url: str | None = None
    home: bool = False

    def packed(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def unpacked(cls, metadata: str) -> "Origin":
        return cls(**json.loads(metadata))


class Replies:
    def __init__(self, api: Api, directory: Directory, entry: ChatEntry) -> None:
        self._api = api
        # The pace is stored by channel, so it would keep the time of a secret vote's reply in a DM.
        self._chat = SlackChat(api.unpaced(), directory)
        self._directory = directory
        self._entry = entry

    async def show(self, origin: Origin, reply: Reply, trigger: str | None = None) -> None:
        card = reply.card
        if reply.form and trigger:
            try:
                view = modals.modal(reply.form, origin.packed())
                await self._api.post("views.open", trigger_id=trigger, view=view)
                return
            except ChatError as error:  # A trigger lasts three seconds. The card's button makes a new one.
                log.warning("A form could not be opened: %s", error)
        if origin.home:
            news = card if card and blocks.fits(card) and not card.files else None
            if await self.refresh_home(origin.person, news) and news:
                return
        for part in split(card, blocks.fits) if card else ():
            await self._deliver(origin, part)

    async def refresh_home(self, person: str, news: Card | None = None) -> bool:
        try:
            reply = await self._entry.home(await self._directory.actor(person))
            view = blocks.home(reply.card or Card("", ()), news)
            await self._api.post("views.publish", user_id=person, view=view)
        except ChatError as error:
            log.warning("The Home tab could not be shown: %s", error)
            return False
        return True

    async def _deliver(self, origin: Origin, card: Card) -> None:
        if card.files:  # Slack cannot show a file to only one person in a channel.
            await self._send_file(origin, card)
        elif not await self._in_place(origin, card):
            await self._write(origin, card)

    async def _send_file(self, origin: Origin, card: Card) -> None:
        try:
            await self._write(origin, card)
        except ChatError as error:
            await self._deliver(origin, card.without_files(str(error)))
        else:
            if origin.channel:
                await self._in_place(origin, Card("Sent", (text("The file is in your DM with Moot."),)))

    async def _in_place(self, origin: Origin, card: Card) -> bool:
        """Answer where they asked, if that can be done."""
        ways = [self._respond] if origin.response_url else []
        ways += [self._whisper] if origin.channel else []
        if origin.thread:  # Through a response URL, a private reply may land in the channel's own view.
            ways.reverse()
        for way in ways:
            try:
                await way(origin, card)
            except ChatError as error:
                log.info("A reply takes another way: %s", error)
            else:
                return True
        return False

    async def _respond(self, origin: Origin, card: Card) -> None:
        # For a button, Slack's default is to replace the message that it is on, for everybody.
        body = blocks.message(card) | {"response_type": "ephemeral", "replace_original": False}
        body |= {"thread_ts": origin.thread} if origin.thread else {}
        url, proxy = origin.response_url or "", self._api.client.proxy
        with translated():
            async with self._api.session.post(url, json=body, proxy=proxy) as response:
                response.raise_for_status()

    async def _whisper(self, origin: Origin, card: Card) -> None:
        where = {"channel": origin.channel, "user": origin.person, "thread_ts": origin.thread}
        await self._api.post("chat.postEphemeral", **where, **blocks.message(card))

    async def _write(self, origin: Origin, card: Card) -> None:
        """The last way, so a rate limit or a hiccup is waited out, with a look before each new try."""
        place = Place(self._directory.workspace, person=origin.person)
        key = f"reply-{secrets.token_hex(8)}"

        async def again() -> Posted:
            return await self._chat.find(place, key) or await self._chat.send(place, card, key)

        await patiently(lambda: self._chat.send(place, card, key), again)
