"""A debate by small steps, held to the real validators, with no storage."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from bot.agents.small_steps import SmallSteps
from bot.rules.arguing.turns import check_turn, check_unplaced, duties, numbered
from bot.rules.course.briefs import JudgeBrief, SideBrief
from bot.rules.identity import Identity, Workspace
from bot.rules.judging.blind_views import build_view
from bot.rules.judging.round_reviews import check_review, review_rotation, to_score, wants_points
from bot.rules.judging.rulings import check_verdict, combine
from bot.rules.topic.debate import Course, Debate
from bot.rules.topic.personas import ADVOCATES
from bot.rules.topic.policy import Policy, make_plan
from bot.rules.topic.roles import SIDE_NAMES, Binding, Role
from bot.rules.topic.transcript import Entry, Evidence, EvidenceAdded, Turn
from storage.vocabulary import IdentityKind, Phase, Platform, RoleKind

THEN = datetime(2026, 5, 4, tzinfo=UTC)


def seated(name, option):
    persona = Identity(kind=IdentityKind.PERSONA, key=name)
    return Role(name, RoleKind.SIDE, option, (Binding(0, name, persona, THEN),))


class Hearing:
    def __init__(self, model, question, options, documents=(), rounds=3):
        self.usages = []
        self.strategy = SmallSteps(model, self.usages.append)
        self.sources = {f"E{number}": text for number, text in enumerate(documents, 1)}
        self.debate = Debate(
            1, "D-1", None, Workspace(Platform.LOCAL, "local"), "terminal", None, None, False, question,
            make_plan(Policy(), 0, live=True, models=True),
            Course(rounds=rounds, closing_round=0, since=THEN), None, THEN,
            tuple(map(seated, SIDE_NAMES, options)), (),
        )  # fmt: skip
        items = [Evidence(id=key, title=key, locator="", sha256=key, characters=0) for key in self.sources]
        self._add("", EvidenceAdded(items=items))

    def brief(self, role):
        return SideBrief(self.debate, role, ADVOCATES[0], self.sources)

    def moves(self, role, kind=None):
        return [p.move for p in self.debate.played if p.role == role and kind in (None, p.move.kind)]

    async def hold(self):
        rounds = self.debate.course.rounds
        for number in range(1, rounds + 1):
            phase = Phase.OPENING if number == 1 else Phase.CLOSING if number == rounds else Phase.REBUTTAL
            self._enter(phase, number)
            turns = await asyncio.gather(*(self._turn(side.name) for side in self.debate.sides))
            for side, parts in zip(self.debate.sides, turns, strict=True):
                self._add(side.name, numbered(Turn(round=number, phase=phase, **parts), self.debate))
            self._enter(Phase.RULING if number == rounds else Phase.REVIEW, number)
            view = build_view(self.debate, review_rotation(self.debate))
            brief = JudgeBrief(view, "", to_score(self.debate), wants_points(self.debate))
            self._add("judge", check_review(await self.strategy.review(brief, ()), self.debate))
        return combine([await self._verdict(n) for n in range(len(self.debate.sides))], self.debate)

    async def _turn(self, role):
        owed = duties(self.debate, role, short=True)
        draft = await self.strategy.argue(self.brief(role), owed, ())
        moves = check_turn(draft, owed, self.sources, self.debate.question)
        return {"moves": moves, "unplaced": check_unplaced(draft, self.sources)}

    async def _verdict(self, rotation):
        view = build_view(self.debate, rotation)
        return check_verdict(await self.strategy.rule(JudgeBrief(view, ""), ()), self.debate, view, rotation)

    def _enter(self, phase, number):
        course = self.debate.course.model_copy(update={"phase": phase, "round": number})
        self.debate = replace(self.debate, course=course)

    def _add(self, role, body):
        entries = self.debate.entries
        self.debate = replace(self.debate, entries=(*entries, Entry(0, len(entries), THEN, role, None, body)))
