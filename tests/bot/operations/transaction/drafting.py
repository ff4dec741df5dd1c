"""The leak state machine's conversations: threads that are no debate's, and the drafts made from them."""

import random
from itertools import count

from bot.commands.button_ids import encode
from bot.commands.catalog.conversations import StartFromDraft
from bot.ports.chat import Place, ThreadMessage
from bot.runtime.conversations import Asked
from tests.bot.operations.transaction.oracle import PEOPLE, PRIVATE, PUBLIC, SHARED, Topic
from tests.standins.chat import HOME, buttons


class Drafting:
    """It has dice of its own, so that it changes no game's course. `reached` counts what happened."""

    def __init__(self, world, reached, seed):
        self.world, self.oracle, self.reached = world, world.oracle, reached
        self.dice, self.numbers = random.Random(f"drafts {seed}"), count()
        self.draft = None

    async def step(self):
        if self.draft is None:
            await self.somebody_asks()
        else:
            await self.dice.choice([self.somebody_deletes, self.somebody_clicks, self.somebody_clicks])()

    async def somebody_asks(self):
        """Once the asker has seen the draft, its words may turn up nowhere until it is used."""
        self.topic = Topic(HOME, self.dice.choice([*PUBLIC, PRIVATE, SHARED]), sealed=False)
        self.thread, self.words = f"talk{next(self.numbers)}", {}
        people = sorted(self.oracle.members[self.topic.channel])
        for name in people:
            key, word = f"{self.thread}-{name}", self.oracle.canary(self.topic)
            text = f"I want {self.dice.choice(['Postgres', 'Redis'])}, because of {word} above all"
            author = self.world.chat.actor_in(name).identity
            self.world.chat.written[self.thread][key] = ThreadMessage(key, author, text)
            self.words[key] = word
        self.asker, posted = self.dice.choice(people), len(self.world.chat.messages)
        actor = self.world.chat.actor_in(self.asker, self.topic.channel, self.thread)
        reply = await self.world.entry.draft(actor, Asked("help us decide"), event=self.thread)
        await self.world.settle()
        shown = self.oracle.found_in(repr(reply.card))
        assert set(shown) <= set(self.words.values())
        assert not set(shown) & set(self.oracle.found_in(repr(self.world.chat.messages[posted:])))
        if shown:
            self.draft = buttons(reply.card)["Debate it"].command.key
            self.only_for(set())
            self.reached["draft: made"] += 1

    async def somebody_deletes(self):
        if not self.words:
            return
        key = self.dice.choice(list(self.words))
        del self.world.chat.written[self.thread][key]
        await self.world.entry.listener.deleted(Place(HOME, self.topic.channel, self.thread), [key])
        assert self.words.pop(key) not in str(self.world.everything())
        self.reached["draft: deleted from"] += 1

    async def somebody_clicks(self):
        """From their DM, as on Discord. Only the asker can, and only while they are in the channel."""
        name = self.dice.choice([self.asker, self.dice.choice(PEOPLE)])
        may = name == self.asker and name in self.oracle.members[self.topic.channel]
        if may:
            self.only_for(None)
        question = f"Is {self.oracle.canary(self.topic)} wise?"
        mode = self.dice.choice(["debate", "vote", "vote"])
        start = StartFromDraft(key=self.draft, mode=mode, question=question, option=("Postgres | Redis",))
        reply = await self.world.entry.press(self.world.chat.actor_in(name), encode(start), event="")
        await self.world.settle()
        assert (reply.refusal and reply.refusal.code) == (None if may else "stale"), (name, reply.refusal)
        assert not self.oracle.leaks_to_person(repr(reply.card), name, HOME, None)
        self.reached[f"draft: {'used' if may else 'refused'}"] += 1
        if name == self.asker:
            self.draft = None

    def only_for(self, readers):
        for word in self.words.values():
            self.oracle.secrets[word].readers = readers
