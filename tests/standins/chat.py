"""A chat platform in memory, for testing rules. The real adapters have the contract suite."""

from collections import defaultdict
from dataclasses import dataclass, field

from bot.cards.blocks import Actions, Card, Fields, File, Mention, Moment, Text
from bot.ports.chat import ClosedDm, Place, Posted, Thread
from bot.rules.identity import Actor, Identity, Workspace
from storage.vocabulary import Platform

HOME = Workspace(Platform.SLACK, "T1")


def words(card):
    """Everything that a card says, as plain text."""

    def span(part):
        if isinstance(part, Mention):
            return f"@{part.who.key}"
        return part.at.isoformat() if isinstance(part, Moment) else getattr(part, "text", part)

    lines = []
    for block in card.blocks:
        if isinstance(block, Text):
            lines.append("".join(map(span, block.spans)))
        elif isinstance(block, Fields):
            lines += [f"{label}: {''.join(map(span, spans))}" for label, spans in block.items]
    return "\n".join(lines)


def buttons(card):
    return {b.label: b for block in card.blocks if isinstance(block, Actions) for b in block.buttons}


def files(card):
    return {block.name: block for block in card.blocks if isinstance(block, File)}


@dataclass
class Message:
    place: Place
    posted: Posted
    key: str
    card: Card
    reactions: list = field(default_factory=list)
    seeded: tuple = ()

    @property
    def text(self):
        return words(self.card)

    @property
    def buttons(self):
        return buttons(self.card)

    @property
    def files(self):
        return files(self.card)


class MemoryChat:
    """Everybody is in every channel, unless `members` lists that channel's people."""

    def __init__(self):
        self.messages = []
        self.written = defaultdict(dict)
        """People's messages, by thread and id."""
        self.channels = {"general", "random"}
        self.private = set()
        self.external = set()
        self.members = {}
        self.guests = set()
        self.admin_names = {"adm"}
        self.closed_dms = set()
        self.longest = 100_000
        self.troubles = defaultdict(list)
        """By method name, the errors that its next calls raise. "sent" raises after a message is made."""

    def actor_in(self, name, channel=None, thread=None, workspace=HOME):
        everywhere = self.channels | self.private | self.external
        return Actor(
            workspace,
            Identity(key=name, name=name.capitalize()),
            channel,
            thread,
            member_of=frozenset(c for c in everywhere if name in self.members.get(c, [name])),
            public=frozenset(self.channels - self.private - self.external),
            admin=name in self.admin_names,
            confined=name in self.guests or channel in self.external,
        )

    def workspaces(self):
        return None

    def fits(self, card):
        return len(words(card)) <= self.longest

    async def send(self, place, card, key):
        self._trouble("send")
        if place.person in self.closed_dms:
            raise ClosedDm("Their DMs are closed.")
        # Numbered by channel, so that a thread's id does not depend on when the DMs went out.
        channel = place.channel or f"dm-{place.person}"
        posted = Posted(channel, f"{channel}-{sum(each.posted.channel == channel for each in self.messages)}")
        self.messages.append(Message(place, posted, key, card))
        self._trouble("sent")
        return posted

    async def find(self, place, key):
        return next((message.posted for message in self.messages if message.key == key), None)

    async def edit(self, place, posted, card):
        self._trouble("edit")
        self._message(posted).card = card

    async def open_thread(self, place, root, title):
        self._trouble("open_thread")
        return Thread(place.thread or root.message)

    async def react(self, place, posted, emoji):
        self._trouble("react")
        self._message(posted).seeded = tuple(emoji)

    async def reactions(self, place, posted):
        self._trouble("reactions")
        return list(self._message(posted).reactions)

    def hears_replies(self):
        return True

    async def replies(self, place, after, *, hurried=False):
        self._trouble("replies")
        return list(self.written[place.thread].values())

    async def actor(self, workspace, person):
        return self.actor_in(person, workspace=workspace)

    async def admins(self, workspace):
        return [Identity(key=name) for name in sorted(self.admin_names)]

    def _message(self, posted):
        return next(message for message in self.messages if message.posted == posted)

    def _trouble(self, method):
        if self.troubles[method]:
            raise self.troubles[method].pop(0)
