"""What the team's people have said in a topic, and where each of them stands."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from bot.rules.identity import Identity
from bot.rules.topic.debate import Debate
from bot.rules.topic.moves import remark_id
from bot.rules.topic.positions import Position
from bot.rules.topic.transcript import Comment, Entry, Post, Remark
from bot.rules.values import ERASED, Value


class Cited(Value):
    """A remark that a claim or a ruling rests on. Records store it, so a new field needs a default."""

    id: str
    who: Identity
    text: str
    edited: bool = False


@dataclass(frozen=True)
class Said:
    """A person's reply in the thread, or their post to everybody."""

    entry: Entry
    body: Comment
    who: Identity

    @property
    def id(self) -> str:
        return remark_id(self.entry.seq)

    @property
    def text(self) -> str:
        return "" if self.body.text == ERASED else self.body.text

    @property
    def edited_at(self) -> datetime | None:
        return self.body.edited_at if isinstance(self.body, Remark) else None

    @property
    def earlier(self) -> bool:
        return isinstance(self.body, Remark) and self.body.earlier


def remarks(debate: Debate) -> Iterator[Said]:
    for entry, body in debate.said(Comment):
        addressed = isinstance(body, Post) and (body.to_roles or body.to_people) and body.backs is None
        if entry.author and entry.author.is_person and not addressed:
            yield Said(entry, body, entry.author)


def cited(debate: Debate) -> dict[str, Cited]:
    """The remarks that a claim quotes or the ruling cites, by id. An erased one is left out."""
    keys = {g.evidence for played in debate.played for g in played.move.grounds if g.from_remark}
    if ruling := debate.ruling:
        reasons = (*ruling.reasons, *(reason for verdict in ruling.orders for reason in verdict.reasons))
        keys.update(key for reason in reasons for key in reason.claims)
    return {
        said.id: Cited(id=said.id, who=said.who, text=said.text, edited=said.edited_at is not None)
        for said in remarks(debate)
        if said.id in keys and said.text
    }


def positions(debate: Debate) -> tuple[Position, ...]:
    """Where each person stands now. A model's reading never overrules what they chose themselves."""
    chosen: dict[str, Position] = {}
    read: dict[str, Position] = {}
    for said in remarks(debate):
        body, key = said.body, said.who.key
        if body.backs is not None:
            position = Position(who=said.who, option=body.backs, words=said.text, remark=said.id)
            earlier = chosen.get(key)
            if said.text or not earlier or earlier.option != body.backs:
                chosen[key] = position
        elif body.read_as and said.text and body.read_from != ERASED:
            read[key] = Position(
                who=said.who, option=body.read_as, words=body.read_from, read=True, remark=said.id
            )
    for key, position in chosen.items():  # A click confirms a reading of the same option, with its words.
        if not position.words and key in read and read[key].option == position.option:
            chosen[key] = read[key].model_copy(update={"read": False})
    options = debate.options.values()
    return tuple(position for position in (read | chosen).values() if position.option in options)
