"""Private buttons that carry somebody's own text. A button's id is too short for it, so the text is kept."""

import json
import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from bot.cards.blocks import Button, small
from bot.cards.replies import refusal_card
from bot.commands.button_ids import encode
from bot.commands.catalog.buttons import OpenForm, TakeOffer
from bot.commands.grammar import COMMANDS, Command, build
from bot.operations import dispatch, forms
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.reply import Reply

_FILES_NOT_KEPT = (
    "A button cannot carry your files. Send them again with “start QUESTION” or “evidence D-12”."
)


class Offers:
    """Offers are kept as a form's draft is: for their author alone, until they are used, erased or old."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher

    async def make(
        self, actor: Actor, why: Refusal, commands: Mapping[str, Command], *, had_files: bool = False
    ) -> Reply:
        """Say why nothing was done, with a button for each command. The keys are the labels."""
        card = refusal_card(why, *await self.buttons(actor, commands))
        if had_files:
            card = replace(card, blocks=(*card.blocks, small(_FILES_NOT_KEPT)))
        return Reply(card, refusal=why)

    async def buttons(self, actor: Actor, commands: Mapping[str, Command]) -> list[Button]:
        if not commands:
            return []
        topic = next(filter(None, (getattr(command, "topic", "") for command in commands.values())), "")
        offer = TakeOffer(topic=topic, key=secrets.token_hex(4))
        kept, buttons = {"channel": actor.channel or "", "thread": actor.thread or ""}, []
        for number, (label, command) in enumerate(commands.items()):
            values = command.model_dump(mode="json", exclude_defaults=True, exclude={"uploads"})
            kept[str(number)] = json.dumps([command.words, values])
            # A platform must know from the button's id that it opens a form.
            action = command if isinstance(command, OpenForm) else offer.model_copy(update={"number": number})
            buttons.append(Button(label, action, primary=number == 0))
        await self._keep(actor, offer, kept)
        return buttons

    async def take(
        self, actor: Actor, pressed: TakeOffer, run: Callable[[Actor, Command], Awaitable[Reply]]
    ) -> Reply:
        offer = TakeOffer(topic=pressed.topic, key=pressed.key)
        kept = await self._dispatcher.transact(actor, lambda call: forms.kept_draft(call, encode(offer)))
        if str(pressed.number) not in kept:
            raise Refusal("stale", "That was already done, or is too old. Nothing has changed.", hint="list")
        words, values = json.loads(kept[str(pressed.number)])
        command = build(COMMANDS[words], values)
        # Discord answers a mention by DM, but the command is meant for where it was typed.
        if actor.channel is None and kept["channel"] and actor.is_in(kept["channel"]):
            actor = replace(actor, channel=kept["channel"], thread=kept["thread"] or None)
        reply = await run(actor, command)
        if dispatch.writes(command):
            await self._keep(actor, offer, {})
        return reply

    async def _keep(self, actor: Actor, offer: TakeOffer, kept: dict[str, str]) -> None:
        await self._dispatcher.transact(
            actor, lambda call: forms.keep_draft(call, encode(offer), kept), write=True
        )
