"""What Moot tells somebody in private about their own words. It never answers a remark in public."""

from collections.abc import Sequence

from bot.cards.blocks import Block, Bold, Button, Card, actions, quote, small, text
from bot.cards.direct_messages import topic_line
from bot.commands.catalog.debating import AddEvidence
from bot.rules.arguing.hearing import Mismatch
from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import Evidence
from bot.rules.values import listed, shorten

_PASSAGE_CHARS = 600


def remark_card(
    debate: Debate,
    mismatch: Mismatch | None,
    added: Sequence[Evidence],
    unread: Sequence[str],
    offered: Sequence[Button],
) -> Card | None:
    """None if there is nothing to say, which is usual."""
    blocks: list[Block] = []
    if mismatch:
        source = Bold(debate.evidence[mismatch.evidence].title)
        blocks += [
            text(f"You wrote {listed(list(mismatch.figures))}, but ", source, " says:"),
            quote(shorten(mismatch.passage, _PASSAGE_CHARS)),
            small("If that was a slip, edit your reply and Moot follows."),
        ]
    if added:
        blocks.append(text("📎 Now evidence: ", listed([f"{item.title} ({item.id})" for item in added])))
    blocks += [text("⚠️ Not evidence: ", why) for why in unread]
    if any(getattr(button.command, "name", "") == "argue" for button in offered):
        news = "Your turn is still due. Every side can read your reply, so it would be marked as not blind."
        blocks.append(text(news))
    elif offered:
        blocks.append(text("Moot has not read your link. As evidence, the sides could quote it."))
    withdraw = [Button(f"Withdraw {i.id}", AddEvidence(topic=debate.id, withdraw=i.id)) for i in added]
    if not blocks:
        return None
    return Card(
        f"About your reply in {debate.id}", (topic_line(debate), *blocks, *actions(*offered, *withdraw))
    )


def dm_card(offers: Sequence[tuple[Debate, Sequence[Button]]], otherwise: Card | None) -> Card:
    """`otherwise` has what else the words could mean, under a first line that this card replaces."""
    blocks: list[Block] = [text("Nothing is sent yet. A turn stays hidden until every side is in.")]
    if not any(getattr(b.command, "name", "") == "argue" for _, offered in offers for b in offered):
        blocks = [text("Nothing is sent yet. An answer is shown to everybody in the debate.")]
    for debate, offered in offers:
        blocks += [topic_line(debate), *actions(*offered)]
    if otherwise:
        blocks += [small("Or, if you meant something else:"), *otherwise.blocks[1:]]
    return Card("Nothing is sent yet", tuple(blocks))
