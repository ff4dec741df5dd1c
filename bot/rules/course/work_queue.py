"""The work queue's order, and what a topic is waiting for."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum

from bot.rules.course.agenda import awaited_people, facilitator, phase_due
from bot.rules.deciding import sign_off
from bot.rules.identity import Identity
from bot.rules.topic.debate import PAUSE_PHASES, VOTE_PHASES, Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.roles import CONDUCTOR, JUDGE
from storage.vocabulary import Phase

NEARLY_DUE = timedelta(hours=4)


class Band(IntEnum):
    """A topic's group in the work queue, most pressing first."""

    PRIORITY = 0
    NEEDS_ATTENTION = 1
    DUE = 2
    OPEN_QUESTIONS = 3
    OTHER = 4
    FINISHED = 5


@dataclass(frozen=True)
class Queued:
    debate: Debate
    band: Band


def work_queue(debates: Iterable[Debate], now: datetime) -> tuple[Queued, ...]:
    queued = (Queued(debate, _band(debate, now)) for debate in debates)
    return tuple(
        sorted(queued, key=lambda q: (q.band, q.debate.lane or 0, phase_due(q.debate) or now, q.debate.key))
    )


def awaited_roles(debate: Debate) -> tuple[str, ...]:
    """The roles that must act before the topic can move. In a vote that is nobody in particular."""
    if not debate.is_open or debate.phase in VOTE_PHASES:
        return ()
    if debate.awaited_answers:
        return tuple(dict.fromkeys(question.to for _, question in debate.awaited_answers))
    if debate.phase in (Phase.REVIEW, Phase.RULING):
        return (facilitator(debate).name if debate.mode is Mode.CONSENSUS else JUDGE,)
    if debate.phase is Phase.DISCUSSION:
        return tuple(dict.fromkeys(question.to for question in debate.open_questions))
    if debate.phase is Phase.SETUP:
        empty = tuple(side.name for side in debate.free_sides)
        return (empty or (CONDUCTOR,)) if debate.course.framed else ()
    if debate.phase in PAUSE_PHASES:
        return () if phase_due(debate) or debate.course.released else (CONDUCTOR,)
    return tuple(side.name for side in debate.awaited_sides) or (CONDUCTOR,)


def waits_for(debate: Debate, who: Identity) -> bool:
    own = {role.name for role in debate.roles_of(who)}
    awaited = {*awaited_roles(debate), *([CONDUCTOR] if debate.escalations else [])}
    votes = any(map(who.same, sign_off.awaited(debate)))
    return debate.is_open and bool(votes or own & awaited or debate.questions_for(who))


def _band(debate: Debate, now: datetime) -> Band:
    if not debate.is_open:
        return Band.FINISHED
    if debate.lane is not None:
        return Band.PRIORITY
    if debate.escalations or (debate.course.framed and debate.free_sides):
        return Band.NEEDS_ATTENTION
    due = phase_due(debate) if awaited_people(debate) or debate.phase in VOTE_PHASES else None
    if due and due - now <= NEARLY_DUE:
        return Band.DUE
    return Band.OPEN_QUESTIONS if debate.open_questions else Band.OTHER
