"""The list of personas."""

from bot.cards.blocks import Bold, Card, Typed, joined, line, small, text
from bot.cards.rendering import Document, content, reply_card
from bot.results.debates import Cast
from bot.rules.values import counted


@reply_card.register
def _card(cast: Cast, **_: bool) -> Card:
    news = [text(Bold(f"Loaded {counted(len(cast.loaded), 'persona')}."))] if cast.loaded else []
    lines = (line(f"{p.icon} ", Bold(p.name), f" ({p.key}) {p.title}") for p in cast.personas)
    return Card(
        "Personas",
        (
            *news,
            *(text("⚠️ Skipped: ", why) for why in cast.skipped),
            text(*joined(lines, "\n")),
            small("The best fit takes each side. To choose: ", Typed("start QUESTION --pro KEY")),
        ),
    )


@content.register
def _content(cast: Cast) -> Document:
    return {"personas": cast.personas, "loaded": cast.loaded, "skipped": cast.skipped}
