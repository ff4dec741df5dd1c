"""The numbers that a setting can change, and the plan that a topic fixes from them at its start."""

from datetime import timedelta
from enum import StrEnum, auto
from typing import Annotated, Literal

from pydantic import Field

from bot.rules.values import Value

MAX_ROUNDS = 10
MIN_SIDES, MAX_SIDES = 2, 4
MAX_QUESTION_CHARS = 2_000
MAX_OPTION_CHARS = 200
MAX_TEXT_CHARS = 6_000
MAX_EVIDENCE_BYTES = 20 * 1024 * 1024
MAX_EVIDENCE_ITEMS = 50
MAX_PAUSE_SECONDS = 7 * 24 * 3600

Hours = Annotated[float, Field(gt=0, le=7 * 24)]


class Depth(StrEnum):
    QUICK = auto()
    STANDARD = auto()
    DEEP = auto()


ROUNDS = {Depth.QUICK: 1, Depth.STANDARD: 3, Depth.DEEP: 5}


class Policy(Value):
    """Set by the operator as `MOOT_<NAME>`, and by admins for a workspace or a channel."""

    depth: Depth = Field(Depth.STANDARD, description="The depth of a debate that names none.")
    language: str = Field("", max_length=100, description="The debate's language. Empty: the question's.")
    personas: Literal["on", "off"] = Field("on", description="Off gives every side one neutral voice.")
    pause_seconds: int = Field(20, ge=0, le=MAX_PAUSE_SECONDS, description="The pause after a review.")
    cross_seconds: int = Field(
        180, ge=0, le=MAX_PAUSE_SECONDS, description="Cross-examination when no person holds a side."
    )
    turn_hours: Hours = Field(24, description="A person's time for a turn, a ruling or cross-examination.")
    vote_hours: Hours = Field(24, description="How long a vote stays open.")
    wait_hours: Hours = Field(24, description="How long any other wait lasts before it is escalated.")
    idle_days: int = Field(14, ge=8, le=365, description="Idle days after which a debate is abandoned.")
    review_days: int = Field(90, ge=1, le=3650, description="Days from a decision to its review date.")
    quorum: int = Field(
        0, ge=0, le=100_000, description="Votes needed for a majority to decide by itself. 0: it never does."
    )


class Plan(Value):
    """How one topic runs. A pause of `None` lasts until the conductor ends it."""

    policy: Policy
    personas_available: bool
    autostart: bool
    pause: timedelta | None
    cross: timedelta | None
    cross_with_people: timedelta | None
    free_seats: tuple[str, ...] = ()
    neutral_question: str = ""
    language: str = ""


def make_plan(policy: Policy, pause: int | Literal["manual"] | None, *, live: bool, models: bool) -> Plan:
    """Fix a topic's waits.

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
        waits = (short, cross, timedelta(hours=policy.turn_hours))
    return Plan(
        policy=policy,
        personas_available=models,
        autostart=pause == 0 or (live and pause != "manual"),
        pause=waits[0],
        cross=waits[1],
        cross_with_people=waits[2],
        language=policy.language,
    )
