"""Asking the decision log in chat: the buttons under a private answer or record."""

from dataclasses import replace

from bot.cards.blocks import Actions, Card, actions
from bot.commands.catalog.debating import Start
from bot.commands.catalog.sharing import ShareRecord
from bot.commands.grammar import Command
from bot.operations.records.ask import may_share
from bot.operations.records.find import find_record
from bot.results.answers import Answered
from bot.rules.identity import Actor
from bot.runtime.context import Context
from bot.runtime.offers import Offers


async def with_offers(card: Card, offers: Offers, actor: Actor, answered: Answered, *, anyway: bool) -> Card:
    """Add Share, and with `anyway` a button that debates the question after all."""
    wanted: dict[str, Command] = {}
    if answered.shareable:
        wanted["Share"] = ShareRecord(record=answered.records[0].record.id)
    if anyway and actor.channel is None:
        wanted["Debate it anyway, sealed"] = Start(question=answered.question, sealed=True)
    elif anyway:
        wanted["Debate it anyway"] = Start(question=answered.question)
    # An offer each, so that pressing one button does not use up the other.
    buttons = [(await offers.buttons(actor, {label: command}))[0] for label, command in wanted.items()]
    buttons[1:] = [replace(button, primary=False) for button in buttons[1:]]
    return replace(card, blocks=(*card.blocks, *actions(*buttons)))


async def with_share(card: Card, context: Context, offers: Offers, actor: Actor, key: str) -> Card:
    """Add Share to the last row of a record's buttons, if everybody in the actor's channel may read it."""
    if not await context.transact(actor, lambda call: may_share(call, find_record(call, key)), write=False):
        return card
    [share] = await offers.buttons(actor, {"Share": ShareRecord(record=key)})
    *blocks, last = card.blocks
    if isinstance(last, Actions):
        return replace(card, blocks=(*blocks, *actions(*last.buttons, replace(share, primary=False))))
    return replace(card, blocks=(*card.blocks, *actions(share)))
