"""Which option a sentence speaks for, and how much it weighs.

Asked outright, a small model names whichever option the sentence mentions, even in a complaint about it. It
does much better if it first calls the sentence good or bad, and then goes on "so we should". That is one
vote. The other is by code: good news counts for the option that it names, and bad news against it.
"""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from bot.agents.small_steps.facts import Fact, named, shortlist
from bot.agents.small_steps.options import Option
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.small_steps.wording import content
from bot.ports.models import Prompt
from bot.rules.arguing.turns import Sources
from bot.rules.values import listed

MOST_UNPLACED = 4

# In log odds.
_LEAST_LEAD = 3.0
_PLAINLY_WEIGHTY = 2.0
_MOST_VOTE = 10.0  # Without a bound, one of a confident model's votes would drown the other.

# Models differ in how sure they sound, so a lead must also be this share of the model's usual one.
_SHARE_OF_USUAL_LEAD = 0.65
_TONE_SHARE = 0.5
_HEADING_TONE_SHARE = 0.25


@dataclass(frozen=True)
class SortedEvidence:
    """The facts that clearly speak for each option, and the weighty ones that do not. Weightiest first."""

    sides: list[list[Fact]]
    unplaced: list[Fact]


@dataclass(frozen=True)
class _Leaning:
    """The number of the option that a sentence favours. Its lead and its tone are log odds."""

    option: int
    lead: float
    tone: float


async def sort_evidence(
    steps: Steps, question: str, options: tuple[Option, ...], sources: Sources
) -> SortedEvidence:
    facts = await asyncio.to_thread(shortlist, question, options, tuple(sources.items()))
    found = SortedEvidence([[] for _ in options], [])
    if not facts:
        return found
    asked = _prompt(question, options)
    leanings, weights = {}, {}
    for fact in facts:  # All about one fact in a row, so that the model reads it once.
        leanings[fact] = await _leaning(steps, asked, options, fact.quote, fact.heading)
        weights[fact] = await _weight(steps, asked, fact.quote, leanings[fact].tone)
    least_lead = max(_LEAST_LEAD, _SHARE_OF_USUAL_LEAD * median(each.lead for each in leanings.values()))
    least_weight = min(_PLAINLY_WEIGHTY, median(weights.values()))
    for fact in sorted(facts, key=lambda fact: -weights[fact]):
        if leanings[fact].lead >= least_lead:
            found.sides[leanings[fact].option].append(fact)
        elif weights[fact] >= least_weight and len(found.unplaced) < MOST_UNPLACED:
            found.unplaced.append(fact)
    return found


async def changes_sides(steps: Steps, question: str, options: Sequence[Option], own: int, text: str) -> bool:
    """Whether a side's own sentence clearly speaks for a rival."""
    yes_or_no = any(option.against for option in options)
    if not yes_or_no and not named(text, options):
        return False  # Read alone, "it is cheap" could be about any option.
    leaning = await _leaning(steps, _prompt(question, options), options, text)
    return leaning.option != own and leaning.lead >= _LEAST_LEAD


async def _leaning(
    steps: Steps, asked: Prompt, options: Sequence[Option], text: str, heading: str = ""
) -> _Leaning:
    tone = await steps.odds(asked, f"Note: {text}\nThat is", "good", "bad")
    tone = max(-_MOST_VOTE, min(_MOST_VOTE, tone))
    positions = [f"{option.position}." for option in options]
    chances = await steps.choose(asked, f"{_judged(text, tone)}, so", positions)
    votes = [max(-_MOST_VOTE, math.log(chance / max(chances))) for chance in chances]
    mentioned = named(text, options)
    about = mentioned or named(heading, options)
    if len(about) == 1:
        votes[about[0]] += tone * (_TONE_SHARE if mentioned else _HEADING_TONE_SHARE)
    best = votes.index(max(votes))
    return _Leaning(best, votes[best] - fmean(votes[:best] + votes[best + 1 :]), tone)


async def _weight(steps: Steps, asked: Prompt, text: str, tone: float) -> float:
    """A sentence weighs much if its stakes are high, and if it is plainly good or plainly bad."""
    stakes = await steps.odds(asked, f"{_judged(text, tone)}, and the stakes are", "high", "low")
    return stakes + _TONE_SHARE * abs(tone)


def _judged(text: str, tone: float) -> str:
    return f"Note: {text}\nThat is {'good' if tone > 0 else 'bad'}"


def _prompt(question: str, options: Sequence[Option]) -> Prompt:
    """The model has to know the options, so they are spelled out if the question lacks them."""
    asked = prompt("lean", question)
    if all(option.names <= content(asked.task) for option in options):
        return asked
    choices = listed([option.position for option in options], "or")
    return Prompt(asked.rules, (), f"{asked.task}\nEither {choices}.")
