"""What an argument leaves open. A side makes an attack of it, and the judge a missing fact."""

from collections.abc import Sequence

from bot.agents.small_steps.options import Option
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.small_steps.wording import capital, invents_figures, reason_of, repeats, whole_sentence
from bot.rules.judging.blind_views import SeenQuote
from bot.rules.topic.moves import Ground
from bot.rules.values import shorten

LEAVES_OPEN = "That does not tell us whether"

_SUBSTANCE_CHARS = 260


def substance(text: str, grounds: Sequence[Ground | SeenQuote]) -> str:
    """What a move rests on: its first checked quote, or else its own reason."""
    quote = next((ground.quote for ground in grounds if ground.checked), "")
    return shorten(" ".join(quote.split()) or f"{capital(reason_of(text))}.", _SUBSTANCE_CHARS)


async def left_open(steps: Steps, question: str, option: Option, basis: str) -> str:
    """The clause that follows "whether"; nothing if the model only questions what the basis states."""
    start = f"Argument: {capital(option.position)}. {basis}\n{LEAVES_OPEN}"
    doubt = whole_sentence(await steps.finish(prompt("doubt", question), start))
    return "" if invents_figures(doubt, f"{question} {basis}") or repeats(doubt, [basis]) else doubt
