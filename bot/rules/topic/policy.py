"""The numbers that a setting can change, and the plan that a topic fixes from them at its start."""

import re
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import Annotated, Literal

from pydantic import Field, field_validator
from pydantic_core import PydanticCustomError

from bot.rules.text.zones import zone_named
from bot.rules.topic.drafts import TeamQuestion
from bot.rules.topic.personas import Persona
from bot.rules.topic.tally import Voting
from bot.rules.values import Value

MAX_ROUNDS = 10
MIN_SIDES, MAX_SIDES = 2, 4
MAX_CONCESSION_ROUNDS = 3
MAX_QUESTION_CHARS = 2_000
MAX_OPTION_CHARS = 200
MAX_TEXT_CHARS = 6_000
MAX_EVIDENCE_BYTES = 20 * 1024 * 1024
MAX_EVIDENCE_ITEMS = 50
MAX_GRANT = 1_000
MAX_PAUSE_SECONDS = 7 * 24 * 3600

Hours = Annotated[float, Field(gt=0, le=7 * 24)]
Dollars = Annotated[float, Field(ge=0, le=1_000_000)]


class Mode(StrEnum):
    DEBATE = auto()
    CONSENSUS = auto()
    DISCUSSION = auto()
    VOTE = auto()


class Speculation(StrEnum):
    CONSERVATIVE = auto()
    MODERATE = auto()
    EXPLORATORY = auto()


class Listening(StrEnum):
    """Which replies in a topic's thread are kept."""

    OFF = auto()
    MENTIONS = auto()
    REPLIES = auto()


class Depth(StrEnum):
    QUICK = auto()
    STANDARD = auto()
    DEEP = auto()


ROUNDS = {Depth.QUICK: 1, Depth.STANDARD: 3, Depth.DEEP: 5}
RESEARCH_BUDGET = {Depth.QUICK: 1, Depth.STANDARD: 2, Depth.DEEP: 4}
"""The searches, and also the pages, that each side gets."""


class Policy(Value):
    """The settings. The operator sets them as `MOOT_<NAME>`, and admins for a workspace or a channel."""

    depth: Depth = Field(Depth.STANDARD, description="The depth of a debate that names none.")
    language: str = Field("", max_length=100, description="The debate's language. Empty: the question's.")
    record_language: str = Field(
        "", max_length=100, description="The language of rulings, which records keep. Empty: the debate's."
    )
    speculation: Speculation = Field(
        Speculation.MODERATE,
        description="Scenarios a side: conservative none, moderate 1 or 2, exploratory 2 to 4.",
    )
    web: Literal["auto", "on", "off"] = Field(
        "auto", description="Web research. Auto: in public channels, unless the debate is quick."
    )
    allowed_hosts: str = Field(
        "",
        max_length=2_000,
        description="Hosts with private addresses that links may lead to, comma-separated.",
    )
    stale_years: int = Field(5, ge=1, le=1000, description="A source older than this cannot verify a claim.")
    personas: Literal["on", "off"] = Field("on", description="Off gives every side one neutral voice.")
    listen: Literal["on", "off"] = Field("on", description="Keep people's replies in a debate's thread.")
    pause_seconds: int = Field(20, ge=0, le=MAX_PAUSE_SECONDS, description="The pause after a review.")
    cross_seconds: int = Field(
        180, ge=0, le=MAX_PAUSE_SECONDS, description="Cross-examination when no person holds a side."
    )
    turn_hours: Hours = Field(24, description="A person's time for a turn, a ruling or cross-examination.")
    vote_hours: Hours = Field(24, description="How long a vote stays open.")
    wait_hours: Hours = Field(24, description="How long any other wait lasts before it is escalated.")
    idle_days: int = Field(14, ge=8, le=365, description="Idle days after which a debate is abandoned.")
    review_days: int = Field(90, ge=1, le=3650, description="Days from a decision to its review date.")
    time_zone: str = Field(
        "", description="The zone that `--by` is read in on Discord, which does not tell a person's own."
    )
    quorum: int = Field(
        0, ge=0, le=100_000, description="Votes needed for a majority to decide by itself. 0: it never does."
    )
    debate_dollars: Dollars = Field(2, description="What one debate may spend on models. 0: no cap.")
    daily_dollars: Dollars = Field(20, description="What a workspace may spend in a day (UTC). 0: no cap.")
    starts_per_hour: int = Field(
        10, ge=0, le=1_000_000, description="Debates that one person may start in an hour. 0: no cap."
    )

    @field_validator("time_zone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        if name and not zone_named(name):
            raise PydanticCustomError("zone", "Name a zone, such as Europe/Berlin, New York or UTC+2")
        return name

    @property
    def turn_time(self) -> timedelta:
        return timedelta(hours=self.turn_hours)

    @property
    def vote_time(self) -> timedelta:
        return timedelta(hours=self.vote_hours)

    @property
    def wait_time(self) -> timedelta:
        return timedelta(hours=self.wait_hours)

    @property
    def private_hosts(self) -> list[str]:
        return re.findall(r"[^\s,]+", self.allowed_hosts)


class Plan(Value):
    """How one topic runs. A pause of `None` lasts until the conductor ends it.

    Attributes:
        web: Each side's option is researched on the web before the openings.
        preview: The sides are played by a small model.
        cast: The profile of every persona that has had a seat, as it was then.
        granted_dollars: What the conductor has allowed beyond the debate's cap.
        team_questions: What the framer asks the team. Nothing waits for the answers.
        by: The deadline, at which the vote closes. The waits before it are fitted from `by_set_at` on.
        secret: Votes come by button or command, and who chose what is never shown.
        listening: What its first post says is kept. A topic from before Moot listened has it off.
        unheard: The ids of replies that were written while it kept only mentions.
    """

    policy: Policy
    personas_available: bool
    autostart: bool
    pause: timedelta | None
    cross: timedelta | None
    cross_with_people: timedelta | None
    free_seats: tuple[str, ...] = ()
    neutral_question: str = ""
    language: str = ""
    mode: Mode = Mode.DEBATE
    web: bool = False
    preview: bool = False
    cast: dict[str, Persona] = Field(default_factory=dict)
    granted_dollars: float = 0
    team_questions: tuple[TeamQuestion, ...] = ()
    by: datetime | None = None
    by_set_at: datetime | None = None
    ballot: Voting = Voting.SINGLE
    secret: bool = False
    listening: Listening = Listening.OFF
    unheard: tuple[str, ...] = ()


def make_plan(policy: Policy, pause: int | Literal["manual"] | None, *, live: bool, models: bool) -> Plan:
    """Make a new topic's plan, working out how long its pauses last.

    Args:
        policy: The settings in force, with the command's own flags applied.
        pause: The `--pause` flag.
        live: The starter watches it run in a terminal, where nobody can press a button in a short pause.
        models: Whether there is a model to play personas.
    """
    waits: tuple[timedelta | None, ...]
    if pause == "manual":
        waits = (None, None, None)
    elif pause == 0:
        waits = (timedelta(0),) * 3
    else:
        short = timedelta(seconds=pause or (0 if live else policy.pause_seconds))
        cross = short if live else max(short, timedelta(seconds=policy.cross_seconds))
        waits = (short, cross, policy.turn_time)
    return Plan(
        policy=policy,
        personas_available=models,
        autostart=pause == 0 or (live and pause != "manual"),
        pause=waits[0],
        cross=waits[1],
        cross_with_people=waits[2],
        language=policy.language,
    )
