"""A world in which everything that leaves Moot is shown to the oracle, at the moment that it leaves."""

import json
import sqlite3

from bot.cards.json_results import error_document
from bot.cards.rendering import document, reply_card
from bot.cards.replies import refusal_card
from bot.rules.refusal import Refusal
from bot.rules.topic.drafts import StanceDraft, TurnDraft
from tests.bot.operations.transaction.oracle import GUEST, PERSONA, PRIVATE, SHARED, Oracle
from tests.standins.chat import MemoryChat
from tests.standins.debater import Script, data_in
from tests.world import World


class WatchedChat(MemoryChat):
    def __init__(self, oracle, leaks):
        super().__init__()
        self.oracle, self.leaks = oracle, leaks
        self.private, self.external, self.guests, self.members = {PRIVATE}, {SHARED}, {GUEST}, oracle.members

    async def send(self, place, card, key):
        self._watch(place, card)
        return await super().send(place, card, key)

    async def edit(self, place, posted, card):
        self._watch(place, card)
        await super().edit(place, posted, card)

    def _watch(self, place, card):
        if place.person:
            words = self.oracle.leaks_to_person(repr(card), place.person, place.workspace, None)
        else:
            words = self.oracle.leaks_to_channel(repr(card), place.workspace, place.channel)
        self.leaks += [(words, place, card)] if words else []


class WatchedScript(Script):
    def __init__(self, oracle, leaks):
        super().__init__()
        self.oracle, self.leaks = oracle, leaks

    def draft(self, text, schema):
        if words := self.oracle.leaks_to_model(text, data_in(text)["assignment"].get("role")):
            self.leaks.append((words, text))
        if schema in (TurnDraft, StanceDraft):
            topic = next(iter(self.oracle.found_in(text).values())).topic
            self.inject = self.oracle.canary(topic, author=PERSONA)
        draft = super().draft(text, schema)
        return draft.model_copy(update={"text": self.inject}) if schema is StanceDraft else draft


class WatchedWorld(World):
    def __init__(self, path, **policy):
        super().__init__(f"sqlite:///{path}", **policy)
        self.sql = sqlite3.connect(path, isolation_level=None)
        self.leaks = []
        self.oracle = Oracle(blind=self.blind)
        self.chat = WatchedChat(self.oracle, self.leaks)
        self.model.script = WatchedScript(self.oracle, self.leaks)

    def query(self, statement, *values):
        return self.sql.execute(statement, values).fetchall()

    def blind(self):
        """What hidden turns say and bring. Their quotes may come from evidence that is public already."""
        turns = [json.loads(body) for (body,) in self.query("SELECT body FROM held_turn")]
        return str([([move["text"] for move in turn["moves"]], turn["evidence"]) for turn in turns])

    def everything(self):
        tables = self.query("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {name: self.query(f'SELECT * FROM "{name}"') for (name,) in tables}

    async def attempt(self, name, line, workspace, where):
        """A command's result or its refusal, which must have written nothing."""
        before = self.everything()
        try:
            outcome = await self.do(name, line, channel=where, workspace=workspace, settle=False)
        except Refusal as refusal:
            outcome = refusal
        if isinstance(outcome, Refusal):
            assert self.everything() == before, line
        return outcome

    def watch(self, outcome, name, workspace, where):
        if isinstance(outcome, Refusal):
            shown = repr(refusal_card(outcome)) + json.dumps(error_document(outcome))
        else:
            shown = repr(outcome) + repr(reply_card(outcome)) + json.dumps(document(outcome))
        words = self.oracle.leaks_to_person(shown, name, workspace, where)
        assert not words, (name, where, [self.oracle.secrets[word] for word in words], outcome)
