"""Fitting a topic's waits to its deadline, the time given with `--by`."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.rules.course.events import altered, closing_round
from bot.rules.topic.debate import PAUSE_PHASES, TURN_PHASES, Course, Debate
from bot.rules.topic.policy import Mode
from bot.rules.values import counted
from storage.vocabulary import Phase

FURTHEST = timedelta(days=90)

# The least that each step is given when the number of rounds is chosen.
_PERSONS_TURN = timedelta(minutes=15)
_MODELS_STEP = timedelta(minutes=1)
_VOTE = timedelta(minutes=10)

# A wait may always take this share of the time left, so a short pause is not cut for a long vote's sake.
_LEAST_SHARE = 0.05


def binding(debate: Debate, start: datetime) -> datetime | None:
    """The topic's deadline if it is still ahead at `start`. One that has passed limits no wait."""
    by = debate.plan.by
    return by if by and start < by else None


def fitted(debate: Debate, start: datetime, usual: timedelta) -> datetime:
    """When a wait of `usual` length ends. To meet a deadline, it and all later waits shrink in proportion."""
    if not (by := binding(debate, start)):
        return start + usual
    counted_from = max(start, debate.plan.by_set_at or start)
    share = max(usual / (usual + _later_waits(debate)), _LEAST_SHARE) if usual else 0
    seconds = int((by - counted_from).total_seconds() * share)
    return min(start + usual, counted_from + timedelta(seconds=seconds))


def fitting_course(debate: Debate, by: datetime, now: datetime) -> Course:
    """The course with the most rounds, up to those planned, that leave every step its least time."""
    fewest = 2 if debate.mode is Mode.CONSENSUS else 1
    while debate.course.rounds > fewest and not _fits(debate, by - now):
        rounds = debate.course.rounds - 1
        debate = replace(
            debate, course=altered(debate.course, rounds=rounds, closing_round=closing_round(rounds))
        )
    return debate.course


def squeeze(debate: Debate, planned: int, left: timedelta) -> list[str]:
    """Sentences on what has been cut, in a topic that was to have `planned` rounds and has `left` to run."""
    if debate.mode not in (Mode.DEBATE, Mode.CONSENSUS):
        return []
    rounds, said = debate.course.rounds, []
    if rounds < planned:
        said.append(f"There is time for {counted(rounds, 'round')}, not {planned}.")
    usual = debate.plan.policy.turn_time
    if _by_hand(debate) and (turn := _turn(debate, left)) < usual:
        said.append(f"A turn gets about {_about(turn)}, not {_about(usual)}.")
    return said if _fits(debate, left) else [*said, "The vote may not open in time."]


def _fits(debate: Debate, left: timedelta) -> bool:
    if _by_hand(debate) or debate.judge.by_hand:
        return _turn(debate, left) >= min(_PERSONS_TURN, debate.plan.policy.turn_time)
    # Each round is argued and reviewed, and then comes the ruling.
    return (2 * debate.course.rounds + 1) * _MODELS_STEP + _VOTE <= left


def _turn(debate: Debate, left: timedelta) -> timedelta:
    """About how long a person gets for a turn, in a topic that starts now."""
    return debate.plan.policy.turn_time * min(left / _later_waits(debate), 1)


def _by_hand(debate: Debate) -> bool:
    """Whether a round waits for somebody, or will when a free seat is taken."""
    plan = debate.plan
    free = not plan.personas_available or any(side.name in plan.free_seats for side in debate.sides)
    return free or any(side.by_hand for side in debate.sides)


def _later_waits(debate: Debate) -> timedelta:
    """The usual length of everything that follows the present phase, the vote included."""
    plan, course = debate.plan, debate.course
    if debate.mode not in (Mode.DEBATE, Mode.CONSENSUS) or debate.phase is Phase.DECISION:
        return timedelta(0)
    persons_turn, total = plan.policy.turn_time, plan.policy.vote_time
    if debate.phase is not Phase.RULING:
        total += persons_turn if debate.judge.by_hand else _MODELS_STEP
    rounds = max(course.rounds - course.round, 0)
    total += rounds * (persons_turn if _by_hand(debate) else _MODELS_STEP)
    pauses = rounds if debate.phase in {Phase.REVIEW, *TURN_PHASES} else max(rounds - 1, 0)
    if debate.mode is Mode.CONSENSUS and not debate.judge.by_persona:
        total += pauses * persons_turn  # A person writes each proposal.
    crossed = debate.phase in PAUSE_PHASES and course.round + 1 >= course.closing_round
    if pauses and debate.mode is Mode.DEBATE and course.round < course.closing_round and not crossed:
        total += (plan.cross_with_people if _by_hand(debate) else plan.cross) or timedelta(0)
        pauses -= 1
    return total + pauses * (plan.pause or timedelta(0))


def _about(length: timedelta) -> str:
    minutes = round(length / timedelta(minutes=1))
    return f"{minutes} min" if minutes < 90 else f"{round(minutes / 60)} h"
