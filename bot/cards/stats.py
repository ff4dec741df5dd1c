"""Statistics on a workspace's records, as a card and as JSON."""

from itertools import groupby

from bot.cards.blocks import Block, Bold, Card, Typed, heading, small, text
from bot.cards.rendering import Document, content, reply_card
from bot.cards.thread.rulings import labelled
from bot.results.records import ClashCount, OutcomeCount, Stats
from bot.rules.records.attack_stats import UNDEFENDED
from bot.rules.records.outcomes import Basis
from bot.rules.topic.drafts import DefenceType
from bot.rules.values import counted

_BASES = {
    Basis.HIGH: "High confidence",
    Basis.MEDIUM: "Medium confidence",
    Basis.LOW: "Low confidence",
    Basis.PREVIEW: "Preview ruling",
    Basis.AGAINST_RULING: "Departed from the ruling",
    Basis.NO_CONFIDENCE: "No confidence given",
}
_DEFENCES = {
    DefenceType.REINFORCE: "when reinforced",
    DefenceType.CLARIFY: "when clarified",
    DefenceType.CONCEDE_AND_PIVOT: "by concession",
    UNDEFENDED: "when undefended",
}
_METHOD = (
    "An attack succeeds if the claim is conceded, or the judge scores it above the best defence (with none,"
    " above the claim). Attacks of a last round are left out. A few cases prove little."
)


@reply_card.register
def _stats_card(stats: Stats, **_: bool) -> Card:
    if not stats.records:
        return Card("Stats", (text("No decisions yet."),))
    blocks: list[Block] = [heading(f"How {counted(stats.records, 'decision')} turned out")]
    blocks += labelled((_BASES[count.basis], _outcome_line(count)) for count in stats.outcomes)
    if any(count.unreviewed for count in stats.outcomes):
        blocks.append(small("Say how one went: ", Typed("record review ID")))
    if stats.clashes:
        attacks = groupby(stats.clashes, lambda count: count.attack)
        blocks.append(text(Bold("Attacks that succeeded")))
        blocks += labelled(
            (f"On the {attack.removesuffix('_attack')}", " · ".join(map(_clash_line, counts)))
            for attack, counts in attacks
        )
        blocks.append(small(_METHOD))
    return Card("Stats", tuple(blocks))


@content.register
def _stats(stats: Stats) -> Document:
    outcomes = [
        {"basis": count.basis, "decisions": count.decisions}
        | {str(outcome): number for outcome, number in count.reviews.items()}
        | {"unreviewed": count.unreviewed, "superseded": count.superseded}
        for count in stats.outcomes
    ]
    return {"records": stats.records, "attacks": stats.clashes, "outcomes": outcomes}


def _outcome_line(count: OutcomeCount) -> str:
    parts = [*count.reviews.items(), ("not reviewed", count.unreviewed)]
    told = ", ".join(f"{number:,} {word}" for word, number in parts if number)
    return f"{told} ({count.superseded:,} superseded)" if count.superseded else told


def _clash_line(count: ClashCount) -> str:
    return f"{count.succeeded:,} of {count.attacks:,} {_DEFENCES.get(count.defence, count.defence)}".rstrip()
