"""A state machine for secret ballots. Two worlds take the same random steps, but their voters choose apart.

While the vote is open, nothing that leaves Moot may differ between them. Just before it closes, the second
world's voters take over each other's votes from the first, so the counts agree and only who chose what
differs. After that, not even a backup may differ.
"""

import json
import logging
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from bot.cards.rendering import document
from bot.operations.exchange import export_bundle
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import VOTE_PHASES
from bot.runtime.chat_lines import Via
from storage import backup
from storage.tables.topics import ReactionRow
from tests.adapters.mcp.conftest import hire
from tests.orders import keep_in_one_order
from tests.world import World

VOTERS = ("ana", "ben", "cy", "dee")
PLACES = "--mode vote --option Oslo | Rome | Riga"
GAMES = {
    "single": (PLACES, ("1", "2", "3", "abstain")),
    "approval": (f"{PLACES} --ballot approval", ("1", "2, 3", "1, 3", "abstain")),
    "ranked": (f"{PLACES} --ballot ranked", ("1 > 2", "3", "2 = 3 > 1", "abstain")),
    "debate": ("--rounds 1 --pause 0", ("accept", "reject", "2", "abstain")),
    "consensus": ("--mode consensus --rounds 1 --pause 0", ("accept", "reject", "abstain")),
}
LOOKS = (
    "status D-1",
    "read D-1",
    "list --all",
    "inbox",
    "search because",
    "record show DR-1 --details",
    "admin audit",
)
MEDDLING = (
    *(
        "decide D-1 Paris",
        "decide D-1 reject",
        "next D-1 --extend 1",
        "post D-1 Please vote.",
        "admin compact D-1",
    ),
    *("role bind D-1 voter <@dee>", "vote D-1 9", "end D-1"),
)
ENDINGS = ("next D-1", "decide D-1 accept", "decide D-1 2 --reason So. --override Late.", "a day passes")
UNCOUNTED = ("end D-1 --abandon --reason Moot.", "next D-1 --rounds 1")
BOOKKEEPING = ("task", "post", "agent_token", "model_call", "sqlite_sequence")
"""Tables whose order or secrets differ between any two runs. Tasks and posts are compared without them."""

EVERY_LOG_LINE = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def said(record):
    """A log line's message, and the fields that it adds to those of every line."""
    fields = {name: value for name, value in vars(record).items() if name not in EVERY_LOG_LINE}
    if about := fields.get("about"):  # A task's number and duration differ between any two runs.
        fields["about"] = {name: value for name, value in about.items() if name not in ("task", "seconds")}
    return record.getMessage(), repr(fields)


class Twins:
    def __init__(self, worlds, seed, game, caplog):
        self.worlds, self.chance, self.caplog = worlds, random.Random(seed), caplog
        self.flags, self.choices = GAMES[game]
        self.cast, self.reached, self.steps = {}, Counter(), 0

    async def play(self, steps, secret="--secret"):
        await self.both("ana", f"start Where? {self.flags} {secret} --voter <@ben> --approver <@legal>")
        self.agents = [await hire(world, "reader") for world in self.worlds]
        await self.both("ana", "role bind D-1 observer agent:reader")
        for step in [self.vote] * 2 + self.chance.choices(
            [self.vote, self.vote, self.fill_in, self.meddle, self.approve], k=steps
        ):
            await step()
            await self.compare()
        await self.end()
        await self.compare()
        await self.both("ana", "decide D-1 1 --reason So. --override Late.")
        await self.compare()

    async def both(self, name, *lines, via=Via.DM):
        """Type a line in both worlds, or one in each. The replies and the logs must be the same."""
        seen, self.steps = [], self.steps + 1
        for world, line in zip(self.worlds, lines * 2, strict=False):
            self.caplog.clear()
            actor = world.chat.actor_in(name, "general")
            reply = await world.entry.typed(actor, line, event=f"e{self.steps}", via=via)
            await world.settle()
            # A set, since how many edits of a card are merged into one depends on timing.
            logged = {said(each) for each in self.caplog.records if each.name.startswith(("bot", "storage"))}
            seen.append((reply.card, logged))
        assert seen[0] == seen[1], lines
        self.reached["refused" if reply.refusal else "done"] += 1

    async def vote(self):
        name, reason = self.chance.choice(VOTERS), self.chance.choice(["", " --reason because"])
        first, second = self.chance.sample(self.choices, 2)
        await self.both(name, f"vote D-1 {first}{reason}", f"vote D-1 {second}{reason}")
        self.cast[name] = first

    async def fill_in(self):
        """Leave a ballot in a form that was refused, which Moot keeps for its owner."""
        name = self.chance.choice(VOTERS)
        for world, choice in zip(self.worlds, self.chance.sample(self.choices, 2), strict=True):
            values = {"choice": choice, "picks#1": choice, "reason": "x" * 7000}
            reply = await world.entry.submit(
                world.chat.actor_in(name), "form?topic=D-1&name=vote", values, event=""
            )
            assert reply.refusal.code == "too_long"

    async def meddle(self):
        await self.both(self.chance.choice(["ana", "adm", "cy"]), self.chance.choice(MEDDLING))

    async def approve(self):
        await self.both("legal", f"vote D-1 {self.chance.choice(self.choices)} --reason Openly.")

    async def end(self):
        ending = self.chance.choice(ENDINGS + UNCOUNTED)
        if ending not in UNCOUNTED or "--mode" in self.flags:
            votes = [f"vote D-1 {vote} --reason because{n}" for n, vote in enumerate(self.cast.values())]
            for name, first, second in zip(self.cast, votes, votes[1:] + votes[:1], strict=True):
                await self.both(name, first, second)
        if ending == "a day passes":
            for world in self.worlds:
                await world.advance(days=1, hours=9)
        else:
            await self.both("ana", ending)

    async def compare(self):
        first, second = [await self.observe(*each) for each in zip(self.worlds, self.agents, strict=True)]
        for name in first:
            assert first[name] == second[name], name

    async def observe(self, world, agent):
        debate, admin = await world.debate(), world.chat.actor_in("adm")
        seen = {
            "cards": sorted(
                (repr(m.place.person), m.key, repr(m.card), m.seeded) for m in world.chat.messages
            ),
            "export": await world.dispatcher.transact(admin, lambda call: export_bundle.archive(call, [])),
            "bundle": await world.dispatcher.transact(admin, lambda call: export_bundle.bundle(call, [])),
            "tools": [await agent.do(tool) for tool in ("state", "read")],
        }
        for line in LOOKS:
            try:
                seen[line] = document(await world.do("ben" if line == "inbox" else "adm", line))
            except Refusal as refusal:
                seen[line] = refusal.message
        self.reached["open" if debate.phase in VOTE_PHASES else "closed"] += 1
        if debate.phase not in VOTE_PHASES:
            seen["backup"] = self.backed_up(world)
        return seen

    def backed_up(self, world):
        path = world.folder / f"backup{self.steps}-{self.reached.total()}.db"
        backup.write(world.url, path)
        assert b"xxxxxxxx" not in path.read_bytes(), "A deleted row is still in the file."
        with closing(sqlite3.connect(path)) as copy:
            tables = [name for (name,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            rows = {
                name: copy.execute(f"SELECT * FROM '{name}'").fetchall()
                for name in tables
                if name not in BOOKKEEPING
            }
            rows["task"] = sorted(
                {
                    (kind, json.loads(to).get("to", ""))
                    for kind, to in copy.execute("SELECT kind, payload FROM task")
                }
            )
            rows["post"] = sorted(copy.execute("SELECT subject, recipient, digest FROM post"))
        return rows


@pytest.fixture
async def worlds(sqlite_template, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    pair = []
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        pair.append(World(f"sqlite:///{shutil.copy(sqlite_template, tmp_path / name / 'moot.db')}"))
        pair[-1].folder = tmp_path / name
    async with pair[0], pair[1]:
        for world in pair:
            keep_in_one_order(world.worker)
        yield pair


async def test_nothing_ties_a_person_to_a_choice_in_a_short_game(worlds, caplog):
    twins = Twins(worlds, 1, "ranked", caplog)
    await twins.play(steps=3)
    assert twins.reached["open"]
    assert twins.reached["closed"]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(4))
async def test_nothing_ties_a_person_to_a_choice_whatever_anybody_does(worlds, caplog, game, seed):
    twins = Twins(worlds, f"{game}{seed}", game, caplog)
    await twins.play(steps=10)
    assert twins.reached["closed"]


async def test_the_twins_differ_on_an_open_ballot(worlds, caplog):
    with pytest.raises(AssertionError, match="vote D-1"):
        await Twins(worlds, 1, "single", caplog).play(steps=0, secret="")


def test_log_lines_differ_by_their_fields_too():
    lines = [logging.makeLogRecord({"msg": "Voted", "about": {"choice": choice}}) for choice in "12"]
    assert said(lines[0]) != said(lines[1])


async def test_an_approver_is_told_that_they_vote_in_the_open_and_a_mention_is_refused(world):
    await world.do("ana", f"start Where? {PLACES} --secret --approver <@legal>")
    assert "Your answer is never secret." in world.dms("legal")[0].text
    await world.do("legal", "vote D-1 2")
    assert "@legal (approver) voted for Rome" in world.thread()[-1].text
    reply = await world.entry.typed(
        world.chat.actor_in("ben", "general"), "vote D-1 1", event="e", via=Via.MENTION
    )
    assert reply.refusal.code == "not_private"
    assert document(await world.do("ana", "status D-1"))["vote"] == {"winner": None}


async def test_deciding_cannot_be_used_to_peek(world):
    await world.do("ana", f"start Where? {PLACES} --secret")
    await world.do("ben", "vote D-1 2 --reason Warmer.")
    await world.do("cy", "vote D-1 2 --reason Nearer.")
    await world.do("adm", "admin forget <@cy> --confirm")
    assert "now closed. Going against the vote" in (await world.refused("ana", "decide D-1 1")).message
    assert not await world.rows(ReactionRow)
    await world.do("ana", "decide D-1 accept")
    record = (await world.do("ana", "record show DR-1")).record
    assert (record.decision.text, [(v.who, v.text) for v in record.sign_off.reasons]) == (
        "Rome",
        [(None, "Warmer.")],
    )
