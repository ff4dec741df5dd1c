"""Random people do random things to several debates, and the promises hold after every step."""

import asyncio
import random
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from hypothesis import Phase as Stage
from hypothesis import note, settings
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from bot.ports.models import ModelError
from bot.results.debates import Done
from bot.rules.course.agenda import awaited_people
from bot.rules.identity import Workspace
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import TURN_PHASES
from bot.rules.topic.drafts import AnswerDraft, ChallengeDraft, ProposalDraft, ReviewDraft, TurnDraft
from bot.rules.topic.moves import ClaimStatus
from bot.rules.topic.remarks import cited
from bot.rules.topic.transcript import (
    Began,
    ChallengeDecided,
    EvidenceAdded,
    Override,
    Question,
    SourceLapsed,
    Synthesis,
    Turn,
)
from storage.vocabulary import Phase, State
from tests.bot.operations.transaction.drafting import Drafting
from tests.bot.operations.transaction.oracle import ADMIN, PEOPLE, PERSONA, PRIVATE, PUBLIC, SHARED, Topic
from tests.bot.operations.transaction.watched import WatchedWorld
from tests.standins.chat import HOME

ELSEWHERE = Workspace(HOME.platform, "T2")
MODES = ("consensus", "discussion", "debate")
FALLIBLE = (TurnDraft, ReviewDraft, AnswerDraft, ChallengeDraft, ProposalDraft)
LOOKS = (
    "status {id}",
    "read {id} --new --limit 3",
    "read {id} --limit 200",
    "search {id} zq",
    "role list {id}",
)
SURVEYS = (
    "list --all",
    "search zq",
    "record list",
    "record ask zq",
    "record show DR-1 --details",
    "status",
    "inbox",
    "inbox --ack",
)
CHANGES = (
    *("post {id} {text}", "post {id} {text} --role {role}", "post {id} {text} --to {role}"),
    *("post {id} {text} --role {role} --override needed", "ask {id} {role} {text}", "answer {id} Q1 {text}"),
    *("evidence {id} {text}", "escalate {id} {text}", "admin compact {id}", "admin archive {id}"),
    *("next {id}", "next {id} --rounds 1 --note {text}", "next {id} --extend 5", "pause {id}", "judge {id}"),
    *("next {id} --without 2", "vote {id} 2", "decide {id} con", "end {id} --abandon --reason {text}"),
    *("argue {id} {turn}", "argue {id} {turn} --role 1 --override away"),
    *("argue {id} {turn} --evidence {turn}", "evidence {id} --withdraw E1", "challenge {id} C1 {text}"),
)


def fail(_):
    raise ModelError("The model is down.")


class Table(RuleBasedStateMachine):
    """One game. Its seeded dice are weighted so that debates get far."""

    def __init__(self, template, reached, seed):
        super().__init__()
        self.mode, self.dice = MODES[seed % len(MODES)], random.Random(seed)
        self.pick, self.chatter, self.replies = self.dice.choice, random.Random(-seed), {}
        self.folder, self.runner = tempfile.TemporaryDirectory(), asyncio.Runner()
        self.run, self.reached = self.runner.get_loop().run_until_complete, reached
        self.world = WatchedWorld(shutil.copy(template, Path(self.folder.name) / "moot.db"))
        self.oracle, self.debates, self.marks = self.world.oracle, {}, {}
        self.drafting = Drafting(self.world, reached, seed)
        self.run(self.world.start())

    def teardown(self):
        self.run(self.world.stop())
        self.world.sql.close()
        self.runner.close()
        self.folder.cleanup()

    @initialize()
    def two_debates_are_open(self):
        self.open(self.pick([PRIVATE, SHARED]), sealed=False)
        self.open("general", sealed=True, mode=self.mode)

    @rule()
    def something_happens_and_a_debate_moves_on(self):
        """One rule, because Hypothesis switches rules off for a whole run and so starves the late phases."""
        tries, seats = self.somebody_tries_something, self.a_seat_changes
        usual = [tries, tries, tries, seats, seats, self.somebody_doubts, self.somebody_doubts]
        self.pick([*usual, self.somebody_signals, self.the_world_changes])()
        self.somebody_replies()
        if self.drafting.dice.random() < 0.3:
            self.run(self.drafting.step())
        self.move_on()
        self.reached["steps"] += 1

    def somebody_tries_something(self):
        topic = self.some_topic()
        name, line = self.somebody(topic), self.pick(CHANGES)
        words = {"text": self.oracle.canary(topic), "turn": self.oracle.canary(topic, author=name)}
        self.say(name, topic, line.format(id=topic.id, role=self.pick(topic.roles), **words))

    def somebody_replies(self):
        """Write, edit or delete a reply. It has dice of its own, so that it changes no game's course."""
        dice, world = self.chatter, self.world
        topic = dice.choice(list(self.debates))
        debate, name = self.debates[topic], dice.choice(sorted(self.oracle.members[topic.channel]))
        earlier = [key for key, (where, *_) in self.replies.items() if where is topic]
        action = dice.choice(["write", "write", "edit", "delete"]) if earlier else "write"
        if topic.sealed or (action == "write" and dice.random() < 0.2):  # In a thread that is no debate's.
            action, debate = "stray", replace(debate, thread="elsewhere")
        key = dice.choice(earlier) if action in ("edit", "delete") else None
        if action == "delete":
            *_, words = self.replies.pop(key)
            for word in words:
                self.oracle.secrets[word].readers = set()
            self.run(world.delete(key, debate))
        else:
            _, name, words = self.replies.get(key, (topic, name, []))
            words.append(
                self.oracle.canary(topic, readers=None if action != "stray" and debate.is_open else set())
            )
            text = f"I want {dice.choice(debate.sides).option}, because of {words[-1]} above all"
            key, card = self.run(world.reply(name, text, key=key, topic=debate))
            assert not self.oracle.leaks_to_person(repr(card), name, topic.workspace, topic.channel)
            if action != "stray":
                self.replies[key] = topic, name, words
        stored = self.oracle.found_in(str(world.everything()))
        assert not [word for word in words if word in stored and stored[word].readers == set()]
        self.refresh()
        self.reached[f"reply: {action}"] += 1

    def somebody_doubts(self):
        topic = self.some_topic()
        debate, name, word = self.debates[topic], self.somebody(topic), self.oracle.canary(topic)
        target, line = self.pick([*debate.evidence, *debate.claims]), f"challenge {topic.id}"
        if debate.open_challenges:
            line += f" {debate.open_challenges[0].id} {word} --verdict {self.pick(['uphold', 'dismiss'])}"
        elif target in debate.evidence and self.dice.random() < 0.5:
            name, line = debate.evidence[target].added_by.key, f"evidence {topic.id} --withdraw {target}"
        else:
            line += f" {target} {word} {self.pick(['is outdated', 'is odd'])}"
        self.say(name, topic, line, dm=True)

    def somebody_signals(self):
        topic = self.some_topic()
        role, person = self.pick([*topic.sides, "conductor", "judge", ""]), self.pick(PEOPLE)
        word = self.oracle.canary(topic, readers=set(topic.holders[role]) if role else {person}, role=role)
        line = f"signal {topic.id} {role or f'<@{person}>'} {word} --priority {self.pick('HML')}"
        self.say(self.somebody(topic), topic, line)

    def a_seat_changes(self):
        topic = self.some_topic()
        role, other = self.pick(topic.roles), self.pick([*PEOPLE, PERSONA])
        name, cursor = self.somebody(topic), self.pick(["head", "copy", "replay"])
        who, held = "persona" if other == PERSONA else f"<@{other}>", topic.holders[role]
        own = self.pick(sorted(topic.roles_of(name)) or topic.roles)
        hand_on = f"rotate {topic.id} {role} {who} --cursor {cursor}"
        line, effect = self.pick(
            [
                (f"join {topic.id} {role}", lambda: held.add(name)),
                (f"leave {topic.id} {own}", lambda: topic.holders[own].discard(name)),
                (f"bind {topic.id} {role} {who}", lambda: held.add(other)),
                *[(hand_on, lambda: self.oracle.hand_on(topic, role, other, cursor))] * 2,
            ]
        )
        self.say(name, topic, f"role {line}", effect)

    def the_world_changes(self):
        script, roll = self.world.model.script, self.dice.random()
        script.first_position = self.dice.random() < 0.5
        script.tamper = {self.pick(FALLIBLE): fail} if roll < 0.2 else {}
        if roll > 0.6:
            self.oracle.members[self.pick([PRIVATE, SHARED, "random"])] ^= {self.pick(["ben", "adm"])}
        restarts = self.dice.random() < 0.3
        if restarts:
            self.run(self.world.stop())
        self.run(self.world.advance(hours=self.pick([1, 13, 25, 25, 25, 200])))
        if restarts:
            self.run(self.world.restart())
        self.refresh()

    @invariant()
    def nothing_reaches_a_wrong_reader(self):
        topic = self.pick(list(self.debates))
        self.say(self.pick(PEOPLE), topic, self.pick(LOOKS).format(id=topic.id), writes=False)
        name, line = self.pick(PEOPLE), self.pick(SURVEYS)
        workspace, where = self.pick([HOME, HOME, ELSEWHERE]), self.somewhere(name)
        outcome = self.run(self.world.attempt(name, line, workspace, where))
        self.world.watch(outcome, name, workspace, None if "inbox" in line else where)
        assert not self.world.leaks

    @invariant()
    def cursors_and_states_never_go_back(self):
        marks = dict(self.world.query("SELECT 'cursor ' || id, position FROM cursor"))
        marks |= dict(self.world.query("SELECT 'binding ' || id, inbox_cursor FROM binding"))
        for debate in self.debates.values():
            marks[debate.key, "state"] = list(State).index(debate.course.state)
            marks[debate.key, "revision"], marks[debate.key, "round"] = (
                debate.course.revision,
                debate.course.round,
            )
            marks[debate.key, "entries"] = len(debate.entries)
            marks[debate.key, "discredited"] = debate.discredited
            marks |= {(debate.key, claim): len(history) for claim, history in debate.ledger.items()}
        assert all(marks[key] >= before for key, before in self.marks.items())
        self.marks = marks

    @invariant()
    def a_round_stays_blind_and_nobody_has_two_seats(self):
        for topic, debate in self.debates.items():
            if debate.phase in TURN_PHASES:
                assert all(turn.round < debate.course.round for _, turn in debate.said(Turn))
            for name in PEOPLE:
                held = {role.name for role in debate.roles if name in [b.holder.key for b in role.bindings]}
                assert held == topic.roles_of(name)
                assert len(held - {"conductor", "observer"}) <= 1

    @invariant()
    def nothing_discredited_is_verified_and_nobody_decides_their_own_case(self):
        for debate in self.debates.values():
            for key, claim in debate.claims.items():
                if debate.discredited & {key, *(ground.evidence for ground in claim.move.grounds)}:
                    assert debate.status(key) is not ClaimStatus.VERIFIED
            for decision, _ in debate.said(ChallengeDecided):
                assert decision.author not in [
                    turn.author for turn, _ in debate.turns if turn.seq < decision.seq
                ]

    @invariant()
    def every_open_topic_has_a_next_step_or_somebody_who_was_asked(self):
        """The abandonment after idle days does not count, and nor does repeating an escalation."""
        pending = "SELECT kind FROM task WHERE topic_id = ? AND state = 'pending' AND lane != 'outbox'"
        failed = "SELECT kind FROM task WHERE topic_id = ? AND state = 'failed'"
        for debate in self.debates.values():
            steps = {kind for (kind,) in self.world.query(pending, debate.key)}
            assert ("abandon" in steps) == debate.is_open
            at_rest = debate.phase is Phase.DISCUSSION and not debate.questions_for_personas
            assert not debate.is_open or at_rest or steps - {"abandon", "chase"} or debate.escalations, debate
            assert not self.world.query(failed, debate.key) or debate.escalations
            assert all("Moot itself failed" not in escalation.detail for escalation in debate.escalations)

    def open(self, channel, sealed, mode="debate"):
        topic = Topic(self.pick([HOME, HOME, ELSEWHERE]), channel, sealed, mode)
        name, *others = self.dice.sample(sorted(self.oracle.members[channel]), 2)
        second = PERSONA if mode == "discussion" else self.pick([name, PERSONA])
        seats = dict(zip(topic.sides, (others[0], second, PERSONA), strict=False))
        topic.holders.update({role: {who} for role, who in (seats | {"conductor": name}).items()})
        flags = f"--mode {mode} --evidence {self.oracle.canary(topic)}"
        flags += "".join(f" --side {n}=<@{who}>" for n, who in enumerate(seats.values(), 1) if who != PERSONA)
        flags += (
            f" --rounds {self.pick('1123')} --pause {self.pick(['0', '20', 'manual'])}" + " --sealed" * sealed
        )
        line = f"start Is {self.oracle.canary(topic)} wise? {flags}"
        started = self.run(self.world.do(name, line, channel=channel, workspace=topic.workspace)).debate
        topic.id, self.debates[topic] = started.id, started
        self.refresh()

    def move_on(self):
        """Whoever a debate waits for does their part."""
        topic = self.some_topic()
        debate, (conductor,) = self.debates[topic], topic.holders["conductor"]
        name, line = conductor, f"next {topic.id}"
        if debate.awaited_sides and (side := self.pick(debate.awaited_sides)).by_hand:
            name = side.holder.key
            line = f"argue {topic.id} {self.turn(topic, side)}"
        elif debate.awaited_sides and side.holder is None:
            line += f" --without {side.name}"
        elif debate.phase is Phase.RULING and debate.judge.by_hand:
            name, line = debate.judge.holder.key, f"judge {topic.id} pro --reason {self.oracle.canary(topic)}"
        elif debate.phase is Phase.REVIEW and (facilitators := awaited_people(debate)):
            name, line = (
                facilitators[0].holder.key,
                f"judge {topic.id} --proposal {self.oracle.canary(topic)}",
            )
        elif debate.phase is Phase.DISCUSSION:
            line = f"end {topic.id} --defer"
        elif debate.phase is Phase.DECISION:
            decision = "accept" if debate.synthesis else "pro"
            line = f"decide {topic.id} {decision} --defer --reason {self.oracle.canary(topic)}"
        if getattr(self.say(name, topic, line, dm=True), "code", "") == "unread_signal":
            self.say(name, topic, f"inbox {topic.id} --ack", dm=True)

    def turn(self, topic, side):
        debate = self.debates[topic]
        claim, proof = (self.oracle.canary(topic, author=side.holder.key) for _ in range(2))
        parts = [claim, *(f'--answer "{point.id}=So."' for point in debate.points_owed(side.name))]
        if debate.phase is Phase.CONCESSIONS:
            parts.append(f"--endorse {self.pick(['yes', 'yes', 'no'])}")
        return " ".join([*parts, self.pick(["", f"--evidence {proof} --quote {proof}"])])

    def say(self, name, topic, line, effect=lambda: None, *, dm=False, writes=True):
        where, before = None if dm else self.somewhere(name), self.debates[topic]
        note(f"{name} in {where}: {line}")
        sees, roles = self.oracle.sees(name, topic.workspace, where, topic), topic.roles_of(name)

        async def attempt():
            outcome = await self.world.attempt(name, line, topic.workspace, where)
            self.world.watch(outcome, name, topic.workspace, where)
            if isinstance(outcome, Done):
                effect()  # Before anything is delivered, since the worker is awake already.
                await self.world.settle()
            return outcome

        outcome = self.run(attempt())
        refused = isinstance(outcome, Refusal)
        self.reached[("refused" if refused else "done") if sees else "forbidden"] += 1
        if not sees and not (name == ADMIN and before.handed_over and "--abandon" in line):
            missing = self.run(
                self.world.attempt(name, line.replace(topic.id, "D-99"), topic.workspace, where)
            )
            assert refused, line
            assert repr(vars(outcome)) == repr(vars(missing)).replace("D-99", topic.id)
        elif sees and where is None and not line.startswith("record"):
            assert not refused or outcome.code != "not_found", line
        if writes and not refused:
            self.refresh()
            self.check_bindings(name, topic, line, roles, self.debates[topic].entries[len(before.entries) :])
        return outcome

    def check_bindings(self, name, topic, line, roles, added):
        overridden = {entry.body.as_role for entry in added if isinstance(entry.body, Override)}
        assert not overridden or name == ADMIN or "conductor" in roles
        allowed = roles | overridden
        if roles or name == ADMIN or name in self.oracle.members[topic.channel]:
            allowed.add("observer")
        # One person's command can publish another's words: hidden turns, or a discussion's first question.
        kinds = {type(entry.body) for entry in added}
        released = (Turn, EvidenceAdded) if Turn in kinds else (Question,) if Began in kinds else ()
        for entry in added:
            if entry.role and entry.author.is_person and not isinstance(entry.body, released):
                assert (entry.author.key, entry.role in allowed) == (name, True), line
        assert not line.startswith("argue") or allowed & set(topic.sides)

    def refresh(self):
        stored = dict(self.world.query("SELECT id, state FROM topic"))
        for topic, known in self.debates.items():
            if not known.is_open and known.course.state == stored[known.key]:
                continue
            self.debates[topic] = debate = self.run(self.world.context.read(known.key, lambda s: s.debate))
            self.reached.update([debate.phase, *(f"escalation level {e.level}" for e in debate.escalations)])
            self.reached.update(type(entry.body) for entry in debate.entries)
            self.reached["brought evidence"] += any(turn.evidence for _, turn in debate.turns)
            self.reached["quoted remark"] += bool(cited(debate))
            self.reached["blind turn"] += bool(debate.handed_in)
            self.reached["record"] += bool(debate.resolution and debate.resolution.record)

    def some_topic(self):
        while len(running := [topic for topic, debate in self.debates.items() if debate.is_open]) < 2:
            self.open(self.pick([*PUBLIC, PRIVATE, SHARED]), sealed=self.dice.random() < 0.25)
        return self.pick(running if self.dice.random() < 0.9 else list(self.debates))

    def somebody(self, topic):
        return self.pick([*PEOPLE, *sorted(topic.holders["conductor"]) * 4])

    def somewhere(self, name):
        return self.pick([None, None, *(c for c, members in self.oracle.members.items() if name in members)])


def play(template, seeds, steps):
    """Play one game for each seed, and count what the games reached."""
    reached = Counter()
    # Hypothesis counts the opening of the debates as a step.
    budget = settings(max_examples=1, stateful_step_count=steps + 1, phases=[Stage.generate])
    for seed in seeds:
        run_state_machine_as_test(partial(Table, template, reached, seed), settings=budget)
    assert reached["steps"] == len(seeds) * steps
    return reached


def test_the_promises_hold_in_a_short_game_of_each_mode(sqlite_template):
    reached = play(sqlite_template, range(len(MODES)), steps=10)
    early = ("done", "refused", "forbidden", "blind turn", "draft: made", "draft: used")
    assert [what for what in early if not reached[what]] == []


@pytest.mark.slow
@pytest.mark.parametrize("first", [100, 200, 300, 400])
def test_the_promises_hold_whatever_anybody_does(sqlite_template, first):
    """2,016 steps in all, in four parts that can run side by side."""
    reached = play(sqlite_template, range(first, first + 12), steps=42)
    late = [
        Phase.CLOSING,
        Phase.VOTE,
        Phase.DECISION,
        Phase.DISCUSSION,
        Synthesis,
        ChallengeDecided,
        SourceLapsed,
        "brought evidence",
        "quoted remark",
        *(f"reply: {action}" for action in ("write", "edit", "delete", "stray")),
        *(f"draft: {action}" for action in ("made", "deleted from", "used", "refused")),
        "record",
        "blind turn",
        "forbidden",
        "escalation level 0",
    ]
    assert [what for what in late if not reached[what]] == []
