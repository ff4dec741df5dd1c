"""Warning somebody in chat of a misquote, while they can still mend their turn."""

import secrets
from functools import partial

from bot.cards.blocks import Card, actions, text
from bot.cards.questionnaire import as_typed
from bot.cards.replies import doubtful_moves
from bot.cards.thread.names import Names
from bot.commands.button_ids import encode
from bot.commands.catalog.buttons import OpenForm
from bot.commands.catalog.debating import Argue
from bot.operations import forms
from bot.rules.arguing.turns import Doubtful
from bot.rules.identity import Actor
from bot.runtime.context import Context
from bot.runtime.offers import Offers
from bot.runtime.reply import Reply


async def warn(context: Context, offers: Offers, actor: Actor, command: Argue, doubt: Doubtful) -> Reply:
    """Keep the turn behind two buttons: one opens it in the form, and one sends it unchanged."""
    turn = doubt.turn
    # The random part sets this form's text apart from that of the form just sent, which is cleared.
    form = OpenForm(
        topic=doubt.topic, name="argue", about=f"{turn.round}~{secrets.token_hex(3)}~{turn.remark}"
    )
    typed = as_typed(turn) | {"credit": next(iter(command.credit), "")}
    await context.transact(actor, partial(forms.keep_draft, form=encode(form), typed=typed), write=True)
    unchanged = command.model_copy(update={"topic": doubt.topic, "warned_in": turn.round})
    buttons = await offers.buttons(actor, {"Mend it": form, "Send it as it is": unchanged})
    blocks = (text(doubt.message), *doubtful_moves(turn.moves, Names()), *actions(*buttons))
    return Reply(Card("Your turn is not sent yet", blocks))
