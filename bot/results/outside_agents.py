"""Results about outside agents, and for them."""

from dataclasses import dataclass
from datetime import datetime

from bot.results.base import Result
from bot.results.debates import Done
from bot.rules.arguing.turns import Duties
from bot.rules.course.briefs import JudgeBrief
from bot.rules.course.work_queue import Band
from bot.rules.identity import Identity
from bot.rules.judging.blind_views import View
from bot.rules.outside_agents import Trigger
from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import Evidence


@dataclass(frozen=True)
class Agent:
    """An outside agent. It may start debates in `channel`, and its `sponsor` conducts them.

    With `records` it may read the records of public channels.
    """

    name: str
    channel: str
    sponsor: Identity
    created_at: datetime
    records: bool


@dataclass(frozen=True)
class TokenIssued(Result):
    agent: Agent
    token: str


@dataclass(frozen=True)
class AgentsShown(Result):
    agents: tuple[Agent, ...]


@dataclass(frozen=True)
class Receipt(Result):
    """Confirms an agent's change. It is shown without the debate, which a blind judge may not see."""

    done: Done
    at: datetime


@dataclass(frozen=True)
class Claim:
    id: str
    worker: str
    attempt: int
    claimed_at: datetime
    leased_until: datetime
    declined: bool


@dataclass(frozen=True)
class Task:
    trigger: Trigger
    claim: Claim | None


@dataclass(frozen=True)
class DutiesShown(Result):
    """An agent's tasks in a topic. `turn` is what a due turn must hold. A blind judge never gets `full`."""

    debate: Debate
    agent: Identity
    tasks: tuple[Task, ...]
    turn: Duties | None
    watermark: int
    full: bool = False


@dataclass(frozen=True)
class DutiesListed(Result):
    agent: Identity
    topics: tuple[tuple[DutiesShown, Band], ...]


@dataclass(frozen=True)
class Claimed(Result):
    """The task that an agent claimed, if any. Without one, `topic` is the one asked about, if any."""

    topic: DutiesShown | None
    task: Task | None


@dataclass(frozen=True)
class Tidied(Result):
    action: str
    count: int


@dataclass(frozen=True)
class Passage(Result):
    """A page of an evidence item's text. `following` is the next page's offset, or None at the end."""

    item: Evidence
    offset: int
    text: str
    following: int | None


@dataclass(frozen=True)
class Watermark(Result):
    topic: str
    position: int


@dataclass(frozen=True)
class ToJudge(Result):
    """An agent judge's work: a round to review, and the views with no verdict, by their order's number."""

    topic: str
    language: str
    views: tuple[tuple[int, View], ...]
    review: JudgeBrief | None
