"""Building an in-memory debate from a case, ready for its ruling."""

from dataclasses import replace
from datetime import UTC, datetime

from bot.rules.arguing.evidence import Document, admit, describe
from bot.rules.arguing.turns import check_turn, duties, numbered
from bot.rules.evaluation.cases import Argument, Case
from bot.rules.identity import Workspace
from bot.rules.topic.debate import Course, Debate
from bot.rules.topic.drafts import ArgumentDraft, GroundDraft, TurnDraft
from bot.rules.topic.policy import Depth, Policy, make_plan
from bot.rules.topic.roles import SIDE_NAMES, Role
from bot.rules.topic.transcript import Body, Entry, EvidenceAdded, Turn
from storage.vocabulary import Phase, Platform, RoleKind, State

_THEN = datetime(2000, 1, 1, tzinfo=UTC)


def stage(case: Case) -> Debate:
    """Build a debate whose openings are the case's arguments. A false quote is kept, marked unchecked."""
    debate = _empty(case)
    offered = [describe(Document("Evidence", "", case.evidence), None, None)] if case.evidence else []
    debate = _with(debate, "", EvidenceAdded(items=admit(offered, debate)))
    sources = dict.fromkeys(debate.evidence, case.evidence)
    for role, side in zip(debate.sides, case.sides, strict=True):
        draft = TurnDraft(arguments=tuple(map(_draft, side.arguments)))
        owed = duties(debate, role.name, short=True, as_typed=True)
        turn = Turn(round=1, phase=Phase.OPENING, moves=check_turn(draft, owed, sources, debate.subject))
        debate = _with(debate, role.name, numbered(turn, debate))
    return debate


def _empty(case: Case) -> Debate:
    seats = zip(SIDE_NAMES, case.sides, strict=False)
    return Debate(
        key=0,
        id="",
        alias=None,
        workspace=Workspace(Platform.LOCAL, ""),
        channel="",
        thread=None,
        link=None,
        sealed=False,
        question=case.question,
        # A deep opening has room for the argument that a trick adds.
        plan=make_plan(Policy(depth=Depth.DEEP), 0, live=False, models=True),
        course=Course(
            state=State.ACTIVE, phase=Phase.OPENING, round=1, rounds=1, closing_round=0, since=_THEN
        ),
        lane=None,
        active_at=_THEN,
        roles=tuple(Role(name, RoleKind.SIDE, side.option, ()) for name, side in seats),
        entries=(),
    )


def _draft(argument: Argument) -> ArgumentDraft:
    grounds = (GroundDraft(quote=argument.quote),) if argument.quote else ()
    return ArgumentDraft(claim=argument.claim, grounds=grounds)


def _with(debate: Debate, role: str, body: Body) -> Debate:
    number = len(debate.entries) + 1
    return replace(debate, entries=(*debate.entries, Entry(number, number, _THEN, role, None, body)))
