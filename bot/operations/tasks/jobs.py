"""The transactions on either side of a model call: the brief before it, and storing its draft after."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from bot.operations.transaction import inboxes, ungated
from bot.operations.transaction.scope import Scope
from bot.operations.workspace.personas import advocates
from bot.rules.course.agenda import Work, agenda
from bot.rules.course.briefs import FrameBrief, JudgeBrief, SideBrief
from bot.rules.identity import Identity
from bot.rules.judging import blind_views, round_reviews
from bot.rules.topic import personas
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.transcript import Notice
from bot.rules.values import listed, shorten
from storage import tasks
from storage.tasks import Lease
from storage.vocabulary import TaskState

_LEFT_OUT = "Left out for length: parts of"


class Withdrawn(Exception):
    """The task's lease is lost or its topic has moved on, so its result is not wanted."""


@dataclass(frozen=True)
class Assignment:
    scope: Scope
    work: Work


def assignment(session: Session, lease: Lease, now: datetime, *, end: TaskState | None = None) -> Assignment:
    """The work that a lease stands for. With `end`, lock the topic and end the task in this transaction."""
    scope = ungated.system_scope(session, lease.topic_id, now, lock=end is not None)
    work = agenda(scope.debate).get(lease.key or "")
    if work is None or (end and not tasks.finish(session, lease, end)):
        raise Withdrawn
    return Assignment(scope, work)


def frame_brief(scope: Scope) -> FrameBrief:
    debate = scope.debate
    return FrameBrief(
        question=debate.question,
        options=tuple(side.option for side in debate.sides if side.option),
        language=debate.plan.language,
        sources=scope.sources(),
        personas=tuple(advocates(scope.session, scope.row.workspace_id)),
        voices=0 if debate.mode is Mode.DEBATE else len(debate.sides),
        titles={key: item.title for key, item in debate.evidence.items()},
        today=debate.today,
    )


def side_brief(scope: Scope, role: str) -> SideBrief:
    who = speaker(scope.debate, role)
    return SideBrief(
        scope.debate,
        role,
        scope.plan.cast.get(who.key, personas.NEUTRAL),
        scope.sources(),
        inboxes.received(scope, who),
    )


def review_brief(scope: Scope) -> JudgeBrief:
    debate = scope.debate
    view = blind_views.build_view(debate, round_reviews.review_rotation(debate))
    return JudgeBrief(
        view, debate.plan.language, round_reviews.to_score(debate), round_reviews.wants_points(debate)
    )


def speaker(debate: Debate, role: str) -> Identity:
    return debate.role(role).bindings[0].holder


def note_left_out(scope: Scope, shown: Mapping[str, float | None]) -> None:
    """Say, once for each source, that it is too long to be shown whole. `shown` is the share that is."""
    said = " ".join(
        notice.text for _, notice in scope.debate.said(Notice) if notice.text.startswith(_LEFT_OUT)
    )
    names = [
        f"{key} ({shorten(scope.debate.evidence[key].title, 40)})"
        + ("" if share is None else f", {share:.0%} shown")
        for key, share in shown.items()
        if f" {key} (" not in said
    ]
    if names:
        scope.append(
            Notice(text=f"{_LEFT_OUT} {listed(names)}. The sides see the sections closest to the question.")
        )
