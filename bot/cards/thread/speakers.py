"""The one post that tells the people of a conversation that a topic was made from it."""

from bot.cards.blocks import Block, Button, joined, named, small, text
from bot.cards.thread.buttons import backing
from bot.commands.catalog.remarks import Back
from bot.rules.topic.debate import Debate
from bot.rules.topic.remarks import positions, remarks

_MOST_NOTIFIED = 40


def speakers_blocks(debate: Debate, news: str) -> list[Block]:
    people = {said.who.key: said.who for said in remarks(debate) if said.earlier}
    others = [who for who in people.values() if not who.same(debate.conductor)][:_MOST_NOTIFIED]
    called = joined(([named(who, ping=True)] for who in others), ", ")
    blocks: list[Block] = [text(*called, ": " if called else "", news)]
    if speakers_buttons(debate):
        blocks.append(
            small(f"The first post of {debate.id} shows how Moot read you. It is no vote; correct it here.")
        )
    return blocks


def speakers_buttons(debate: Debate) -> list[Button]:
    if not (debate.is_open and any(position.read for position in positions(debate))):
        return []
    # Beside a ballot, backing an option would be taken for voting.
    return [*([] if debate.ballot else backing(debate)), Button("Remove my line", Back(topic=debate.id))]
