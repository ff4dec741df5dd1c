"""Carrying out a command for somebody in chat, where Moot can ask first and answer with buttons."""

from bot.cards.blocks import Button
from bot.cards.rendering import reply_card
from bot.cards.replies import refusal_card
from bot.commands import meanings
from bot.commands.catalog.buttons import OpenForm
from bot.commands.catalog.debating import Argue, Decide, End
from bot.commands.grammar import Command
from bot.operations.transaction import gate
from bot.results.answers import Answered
from bot.results.records import RecordShown
from bot.rules.arguing.turns import Doubtful
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.runtime import answers, misquotes
from bot.runtime.context import Context
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.files import files_of
from bot.runtime.forms import Forms
from bot.runtime.offers import Offers
from bot.runtime.reply import Reply

_SWITCHES = {"defer": "Defer them and go on", "everyone": meanings.FOR_EVERYONE}
"""The switches that a refusal can ask for, with the label of the button that turns each on."""


class ChatCommands:
    """`page` is how many blanks fit in one of the platform's forms."""

    def __init__(self, context: Context, page: int) -> None:
        self._context = context
        self.dispatcher = Dispatcher(context)
        self.offers = Offers(self.dispatcher)
        self.forms = Forms(self.dispatcher, self.run, page)

    async def run_if_sure(self, actor: Actor, command: Command, event: str) -> Reply:
        """Ask first if a command that cannot be undone would have to guess its topic."""
        transact = self.dispatcher.transact
        if isinstance(command, Decide | End) and not (
            command.topic or await transact(actor, gate.in_this_thread)
        ):
            try:
                guessed = await transact(actor, lambda call: gate.prepare_change(call, command).debate)
            except Refusal as refusal:
                return await self.offers.make(actor, refusal, meanings.as_new_record(command))
            if doubt := meanings.before_closing(command, guessed):
                return await self.offers.make(actor, *doubt)
        return await self.run_or_offer(actor, command, event)

    async def run_pressed(self, actor: Actor, command: Command, event: str) -> Reply:
        """Where a typed decision would need a flag, one from a button gets the form that asks for it."""
        try:
            return await self.run_or_offer(actor, command, event)
        except Refusal as refusal:
            if not (isinstance(command, Decide) and refusal.flags):
                raise
            form = Button("Decide…", OpenForm(topic=command.topic, name="decide"))
            return Reply(refusal_card(Refusal(refusal.code, refusal.cause), form), refusal=refusal)

    async def run_or_offer(self, actor: Actor, command: Command, event: str) -> Reply:
        """If the command lacks only a switch, offer it again with that switch on."""
        try:
            return await self.run(actor, command, event)
        except Refusal as refusal:
            switch = refusal.field
            if switch not in _SWITCHES or switch not in type(command).model_fields:
                raise
            switched = command.model_copy(update={switch: True})
            plain = Refusal(refusal.code, refusal.cause, hint=refusal.hint, field=switch)
            return await self.offers.make(actor, plain, {_SWITCHES[switch]: switched})

    async def run(self, actor: Actor, command: Command, event: str | None, *, guessed: bool = False) -> Reply:
        """`guessed` means that the line named no command, and may have been meant to start a debate."""
        if isinstance(command, OpenForm):
            return await self.forms.open(actor, command)
        if isinstance(command, Argue):
            return await self._argue(actor, command, event)
        result = await self.dispatcher.dispatch(actor, command, event)
        files = await files_of(self._context.exporter, result)
        card = reply_card(result)
        if isinstance(result, Answered) and card:
            card = await answers.with_offers(card, self.offers, actor, result, anyway=guessed)
        if isinstance(result, RecordShown) and card:
            card = await answers.with_share(card, self._context, self.offers, actor, result.record.id)
        return Reply(card and card.with_files(files))

    async def _argue(self, actor: Actor, command: Argue, event: str | None) -> Reply:
        careful = command.model_copy(update={"warn_first": True})
        try:
            return Reply(reply_card(await self.dispatcher.dispatch(actor, careful, event)))
        except Doubtful as doubt:
            return await misquotes.warn(self._context, self.offers, actor, command, doubt)
