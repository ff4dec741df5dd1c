"""The people of one debate. They know only what Slack shows them, and try again when they get no answer."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import count
from typing import TypeVar

from benchmarks.crashes.faults import FlakySlack, Json
from tests.standins.slack import reading
from tests.standins.slack.workspace import BOT, TEAM, user_id

T = TypeVar("T")

CHANNELS = 10

_VOTERS = ("typist", "early", "late")  # They do nothing else, so a secret vote must leave no trace of them.
_ROLES = ("conductor", "arguer", "poster", "signaller", "remarker", "approver", *_VOTERS)
_EMOJI = {"accept": "+1", "reject": "-1", "abstain": "shrug"}
_TRY_AGAIN = ("Nothing was changed.", "Moot failed at that.")
_GLANCE_SECONDS, _RETRY_SECONDS, _PATIENCE_SECONDS = 0.1, 2, 90


class Kind(StrEnum):
    COMMAND = "commands"
    TURN = "turns"
    VOTE = "votes"
    SIGNAL = "signals"
    REMARK = "remarks"
    UNHEARD = "unheard remarks"
    SECRET_VOTE = "secret votes"
    APPROVAL = "approvals"


@dataclass(frozen=True)
class Act:
    """Something that a person sent. `mark` is a word that only its text has, or else the step's name."""

    kind: Kind
    mark: str
    confirmed: bool


class Party:
    """Odd debates have two rounds and a person on one side. Even ones have three, with timed pauses.

    Every fourth is sealed. Its conductor and its arguer do everything, and read it in their DMs.
    Every third has a secret ballot, and half have an approver. The first has both.

    Attributes:
        votes: What the count must be.
        reasons: Those that stand with the secret votes.
    """

    def __init__(self, number: int, seed: int, slack: FlakySlack) -> None:
        self.name, self.channel = f"case{number}x", f"C{number % CHANNELS}"
        self.has_arguer = bool(number % 2)
        self.sealed = number % 4 == 3
        self.secret = number % 3 == 1
        self.has_approver = number % 4 in (1, 2)
        self.wants_report = number % 5 == 2 and not self.sealed
        self.rounds = 2 if self.has_arguer else 3
        self.acts: list[Act] = []
        self.votes: Counter[str] = Counter()
        self.reasons: list[str] = []
        self.step = "start"
        self.people = {role: user_id(f"{role}{number}x") for role in _ROLES}
        self.voters = [f"{role}{number}x" for role in _VOTERS]
        self._slack, self._deciding = slack, False
        self._random, self._marks = random.Random(f"{seed}/{number}"), count(1)
        if self.channel not in slack.channels:
            slack.add_channel(self.channel, ["moot"])
        for role in _ROLES:
            slack.add_user(f"{role}{number}x")
        slack.members[self.channel].update(self.people.values())

    def card(self) -> Json | None:
        """The debate's status card."""
        if self.sealed:
            return next(iter(self.dms("conductor")), None)
        return self._latest(self._slack.places[self.channel, None], self.name)

    def thread(self) -> list[Json]:
        if self.sealed:
            return self.dms("conductor")[1:]
        return self._slack.places[self.channel, card["ts"]] if (card := self.card()) else []

    def dms(self, role: str) -> list[Json]:
        """Without the replies to commands, which come by DM when Slack has failed the other ways."""
        return list(filter(is_from_outbox, self._slack.places[f"D{self.people[role]}", None]))

    def may_remark(self) -> bool:
        return not (self.sealed or self._deciding) and self.card() is not None

    def remark(self, kind: Kind) -> Json:
        """Reply in the thread. Slack shows it whether or not Moot is there, so it counts as confirmed."""
        mark = self._mark()
        self.acts.append(Act(kind, mark, confirmed=True))
        text = f"I was on call that week, {mark}."
        return self._slack.write(self.people["remarker"], self.channel, self.card()["ts"], text=text)

    async def debate(self) -> None:
        """Everything up to the close of the vote."""
        seats = f"--pro <@{self.people['arguer']}> --pause 0" if self.has_arguer else "--pause 1"
        start = f'start "Which queue for {self.name}?" --option "Postgres | Redis" --name {self.name}'
        start += f" --rounds {self.rounds} {seats}{' --sealed' * self.sealed}{' --secret' * self.secret}"
        start += f" --approver <@{self.people['approver']}>" * self.has_approver
        await self._type("conductor", start, "Opened", step="start")
        await _until(self.card)
        ballot = await (self._in_private() if self.sealed else self._in_the_open())
        await self._press(lambda: ballot, "Close vote")
        await self._read(self.thread, "Vote closed")

    async def decide(self) -> None:
        """With an approver, the conductor first tries too early, which puts the decision to them."""
        line = f"decide {self.name} accept --reason Agreed"
        if self.has_approver and await self._type("conductor", line, "Not decided", step="propose"):
            self.step = "Approve"
            await _until(lambda: any(_button(dm, "Approve") for dm in self.dms("approver")))
            await self._type("approver", f"vote {self.name} accept", "You approved", Kind.APPROVAL, "approve")
        self._deciding = True
        await self._type("conductor", line, "Decided", step="decide")
        await self._read(lambda: [self.card()], "Decided:")
        self.step = ""

    async def _in_the_open(self) -> Json:
        """Argue and vote, and return the ballot."""
        await asyncio.gather(
            self._argue() if self.has_arguer else self._press(self.card, "Start"),
            self._post("poster"),
            self._signal("signaller"),
            self._remark(),
        )
        ballot = await self._read(self.thread, "Ruling:")
        await asyncio.gather(self._vote("typist"), self._react("early", ballot), self._remark())
        if self.has_approver and self.has_arguer:  # The other approvers stay silent until they are asked.
            await self._type("approver", f"vote {self.name} abstain", "Your vote", Kind.VOTE, "vote")
            self.votes["abstain"] += 1
        if self.wants_report:
            await self._type("poster", f"report {self.name}", "goes to its thread", step="report")
        await self._react("late", ballot)
        return ballot

    async def _in_private(self) -> Json:
        await asyncio.gather(self._post("conductor"), self._signal("arguer"))
        await self._argue()
        ballot = await self._read(self.thread, "Ruling:")
        if self.secret:
            await asyncio.gather(self._vote("conductor"), self._vote("arguer"))
            return ballot
        # Known by Moot's own reactions, since the status card can show the ruling first.
        own = await _until(lambda: next((dm for dm in self.dms("arguer") if "marks" in dm), None))
        await asyncio.gather(self._vote("conductor"), self._react("arguer", own))
        return ballot

    async def _post(self, role: str) -> None:
        await self._type(role, f"post {self.name} Note MARK", "Posted in")

    async def _remark(self) -> None:
        """The event comes twice, as it does when Slack misses the acknowledgement."""
        event = self._slack.callback(self.remark(Kind.REMARK) | {"channel_type": "channel"})
        await asyncio.gather(self._send("events_api", event), self._send("events_api", event))

    async def _signal(self, role: str) -> None:
        await self._type(
            role, f"signal {self.name} <@{self.people['conductor']}> Psst MARK", "Sent to", Kind.SIGNAL
        )

    async def _argue(self) -> None:
        for phase, answer in (("opening", ""), ("closing", '--answer "It is covered."')):
            await self._read(lambda: self.dms("arguer"), f"Your {phase}")
            line = f'argue {self.name} "One store is simpler, MARK." {answer}'
            await self._type("arguer", line, "Your turn in", Kind.TURN)

    async def _vote(self, role: str) -> None:
        """In secret, they change their mind once, and give a reason each time."""
        first, choice = self._random.sample(list(_EMOJI), 2)
        if self.secret:
            for each in (first, choice):
                line = f"vote {self.name} {each} --reason {(reason := self._mark())}"
                await self._type(role, line, "Your secret vote", Kind.SECRET_VOTE, step="vote")
            self.reasons.append(reason)
        else:
            await self._type(role, f"vote {self.name} {choice}", "Your vote", Kind.VOTE, step="vote")
        self.votes[choice] += 1

    async def _react(self, role: str, ballot: Json) -> None:
        """Slack shows a reaction whether or not Moot is there, so each one counts as confirmed."""
        if self.secret:  # A secret ballot takes no reactions.
            await self._vote(role)
            return
        await asyncio.sleep(self._random.random())
        choice, person = self._random.choice(list(_EMOJI)), self.people[role]
        self._slack.mark(ballot, person, _EMOJI[choice])
        self.votes[choice] += 1
        self.acts.append(Act(Kind.VOTE, "vote", confirmed=True))
        item = {"type": "message", "channel": ballot["channel"], "ts": ballot["ts"]}
        event = {"type": "reaction_added", "user": person, "reaction": _EMOJI[choice], "item_user": BOT}
        await self._send("events_api", self._slack.callback(event | {"item": item}))

    async def _type(self, role: str, line: str, yes: str, kind: Kind = Kind.COMMAND, step: str = "") -> bool:
        """Type it until Moot confirms (True) or refuses. It refuses what an unanswered try has done."""
        person, answer = self.people[role], None
        while answer is None:
            mark = step or self._mark()
            payload = {"command": "/debate", "text": line.replace("MARK", mark), "team_id": TEAM}
            payload |= {"user_id": person, "channel_id": self.channel}
            answer = await self._ask(person, "slash_commands", payload)
            self.acts.append(Act(kind, mark, confirmed=yes in (answer or "")))
        return yes in answer

    def _mark(self) -> str:
        return f"{self.name}mark{next(self._marks)}x"

    async def _press(self, message: Callable[[], Json], label: str) -> None:
        """A button is refused once it is out of date, so pressing it again does no harm."""
        person, self.step = self.people["conductor"], label
        await _until(lambda: _button(message(), label))
        channel = message()["channel"]
        while button := _button(message(), label):
            payload = {"type": "block_actions", "actions": [button], "team": {"id": TEAM}}
            payload |= {"user": {"id": person, "team_id": TEAM}, "channel": {"id": channel}}
            container = {"type": "message", "channel_id": channel, "message_ts": message()["ts"]}
            answer = await self._ask(person, "interactive", payload | {"container": container})
            self.acts.append(Act(Kind.COMMAND, label, answer is not None and "out of date" not in answer))
            if answer is not None:
                await _until(lambda: _button(message(), label) != button)

    async def _ask(self, person: str, kind: str, payload: Json) -> str | None:
        """Moot's answer. None if it says to try again, connects anew without answering, or stays silent."""
        slack = self._slack
        await _until(lambda: slack.socket is not None and not slack.socket.closed)
        connections, before = slack.connections, len(slack.private)

        def answer() -> str | None:
            own = (item for who, item in slack.private[before:] if who == person and not is_from_outbox(item))
            return next((reading.words(item["blocks"]) for item in own), None)

        ways = {"trigger_id": slack.trigger(person), "response_url": slack.response_url(person, self.channel)}
        sending = asyncio.create_task(self._send(kind, payload | ways))
        give_up = time.monotonic() + _PATIENCE_SECONDS
        await _until(lambda: answer() or slack.connections > connections or time.monotonic() > give_up)
        sending.cancel()
        said = answer()
        if said and said.startswith(_TRY_AGAIN):
            await asyncio.sleep(_RETRY_SECONDS)
            return None
        return said

    async def _send(self, kind: str, payload: Json) -> None:
        """It is lost if Moot is away, and never repeated."""
        with suppress(TimeoutError, ConnectionError):
            await self._slack.deliver(kind, payload)

    async def _read(self, messages: Callable[[], list[Json]], words: str) -> Json:
        self.step = words
        return await _until(lambda: self._latest(messages(), words))

    def _latest(self, messages: list[Json], words: str) -> Json | None:
        return next((m for m in reversed(messages) if words in self._slack.words[m["ts"]]), None)


def key_of(message: Json) -> str | None:
    return message.get("metadata", {}).get("event_payload", {}).get("key")


def is_from_outbox(message: Json) -> bool:
    return not (key_of(message) or "reply").startswith("reply")


def _button(message: Json, label: str) -> Json | None:
    rows = [block for block in message["blocks"] if block["type"] == "actions"]
    return next((button for button in reading.buttons(rows) if button["text"]["text"] == label), None)


async def _until(look: Callable[[], T | None]) -> T:
    while not (found := look()):  # noqa: ASYNC110
        await asyncio.sleep(_GLANCE_SECONDS)
    return found
