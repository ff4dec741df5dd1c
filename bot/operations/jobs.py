"""The transactions on either side of a model call: the brief before it, and storing its draft after."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from bot.operations import cast, gate, mailbox
from bot.operations.scope import Scope
from bot.ports.models import Usage
from bot.rules import personas, reviews, views
from bot.rules.agenda import Work, agenda
from bot.rules.briefs import FrameBrief, JudgeBrief, SideBrief
from bot.rules.debate import Debate
from bot.rules.identity import Identity
from bot.rules.transcript import Notice
from storage import tasks
from storage.tables.topics import MICRODOLLARS, ModelCallRow
from storage.tasks import Lease
from storage.vocabulary import TaskState


class Withdrawn(Exception):
    """The task's lease is lost or its topic has moved on, so its result is not wanted."""


@dataclass(frozen=True)
class Assignment:
    scope: Scope
    work: Work


def assignment(session: Session, lease: Lease, now: datetime, *, end: TaskState | None = None) -> Assignment:
    """The work that a lease stands for. With `end`, lock the topic and end the task in this transaction."""
    scope = gate.system_scope(session, lease.topic_id, now, lock=end is not None)
    work = agenda(scope.debate).get(lease.key or "")
    if work is None or (end and not tasks.finish(session, lease, end)):
        raise Withdrawn
    return Assignment(scope, work)


def frame_brief(scope: Scope) -> FrameBrief:
    options = tuple(side.option for side in scope.debate.sides if side.option)
    return FrameBrief(
        scope.row.question,
        options,
        scope.plan.language,
        scope.sources(),
        tuple(cast.advocates(scope.session, scope.row.workspace_id)),
    )


def side_brief(scope: Scope, role: str) -> SideBrief:
    who = speaker(scope.debate, role)
    return SideBrief(
        scope.debate,
        role,
        scope.plan.cast.get(who.key, personas.NEUTRAL),
        scope.sources(),
        mailbox.received(scope, who),
    )


def review_brief(scope: Scope) -> JudgeBrief:
    debate = scope.debate
    view = views.build_view(debate, reviews.review_rotation(debate))
    return JudgeBrief(view, debate.plan.language, reviews.to_score(debate), reviews.wants_points(debate))


def speaker(debate: Debate, role: str) -> Identity:
    return debate.role(role).bindings[0].holder


def note_excerpting(scope: Scope, brief: SideBrief, room: int) -> None:
    """Say once that the evidence is longer than the model can be shown."""
    news = Notice(
        text="The evidence is longer than the model can read, so the sides see its most relevant passages."
    )
    if sum(map(len, brief.sources.values())) > room and all(
        said != news for _, said in scope.debate.said(Notice)
    ):
        scope.append(news)


def meter(session: Session, lease: Lease, usages: Sequence[Usage], now: datetime) -> None:
    workspace = gate.system_scope(session, lease.topic_id, now, lock=False).row.workspace_id
    session.add_all(
        ModelCallRow(
            topic_id=lease.topic_id,
            workspace_id=workspace,
            purpose=lease.kind,
            model=usage.model,
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=usage.cache_read_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            microdollars=None if usage.dollars is None else round(usage.dollars * MICRODOLLARS),
            at=now,
        )
        for usage in usages
    )
