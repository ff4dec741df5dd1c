"""The private answer to a command, a button or a form."""

from dataclasses import dataclass

from bot.cards.blocks import Card, Form
from bot.rules.refusal import Refusal


@dataclass(frozen=True)
class Reply:
    """What to show the actor, and nobody else. With neither card nor form, show nothing.

    Attributes:
        form: To be opened if the platform can at this moment. If it cannot, `card` has a button for it.
        refusal: Set if the answer is no. `card` says so too.
    """

    card: Card | None = None
    form: Form | None = None
    refusal: Refusal | None = None
