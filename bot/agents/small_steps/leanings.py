"""Which option a sentence speaks for.

Asked outright, a small model names whichever option the sentence mentions, even in a complaint about it. It
can tell praise from blame, though, and code can tell what a sentence mentions. That is one vote. The other is
whether the model calls the sentence better news for one option than for the rest. It takes a call for each
option, so it is skipped where the first vote is plain.
"""

from collections.abc import Sequence

from bot.agents.small_steps.facts import Fact, named
from bot.agents.small_steps.options import Option
from bot.agents.small_steps.steps import Steps, prompt

# All in log odds.
_LEAST_LEAD = 0.3
_LEAST_UNNAMED_LEAD = 1.2  # A sentence that names no option is often about none of them.
_CLEAR_LEAD = 2.0
_CLEAR_TONE = 1.5
_TONE_WEIGHT = 0.5
_PLAIN_VOTE = 1.25
_HEADING_WEIGHT = 0.25


async def share_out(
    steps: Steps, question: str, options: Sequence[Option], facts: Sequence[Fact]
) -> list[list[Fact]]:
    """The facts that speak for each option: the clear ones in the given order, then the doubtful ones."""
    # One kind of prompt at a time, so that the model reads each prompt's beginning once.
    votes = [await _tone_vote(steps, options, fact) for fact in facts]
    for fact, vote in zip(facts, votes, strict=True):
        best, runner_up, *_ = sorted(vote, reverse=True)
        if best - runner_up >= _PLAIN_VOTE and named(fact.text, options):
            vote[vote.index(best)] += _CLEAR_LEAD
            continue
        for number, news in enumerate(await _news_vote(steps, question, options, fact.text)):
            vote[number] += news
    shares: list[list[tuple[float, Fact]]] = [[] for _ in options]
    for fact, vote in zip(facts, votes, strict=True):
        best = max(range(len(options)), key=vote.__getitem__)
        lead = vote[best] - (sum(vote) - vote[best]) / (len(vote) - 1)
        unnamed = any(option.names for option in options) and not named(fact.text, options)
        if lead >= (_LEAST_UNNAMED_LEAD if unnamed else _LEAST_LEAD):
            shares[best].append((min(lead, _CLEAR_LEAD), fact))
    return [[fact for _, fact in sorted(share, key=lambda pair: -pair[0])] for share in shares]


async def changes_sides(steps: Steps, options: Sequence[Option], own: int, text: str) -> bool:
    """Whether a side's sentence plainly praises a rival, or blames its own option."""
    about = named(text, options)
    if len(about) != 1:
        return False
    tone = await _tone(steps, text)
    return tone < -_CLEAR_TONE if about == [own] else tone > _CLEAR_TONE


async def _tone(steps: Steps, text: str) -> float:
    return await steps.odds(prompt("tone", note=text), "The sentiment is", "positive", "negative")


async def _tone_vote(steps: Steps, options: Sequence[Option], fact: Fact) -> list[float]:
    vote = [0.0] * len(options)
    mentioned = named(fact.text, options)
    about = mentioned or named(fact.heading, options)
    if len(about) == 1:
        vote[about[0]] = await _tone(steps, fact.text) * (_TONE_WEIGHT if mentioned else _HEADING_WEIGHT)
    return vote


async def _news_vote(steps: Steps, question: str, options: Sequence[Option], text: str) -> list[float]:
    asked = prompt("news", question)
    odds = {
        label: await steps.odds(asked, f"Note: {text}\nFor {label}, this is", "good", "bad")
        for label in dict.fromkeys(option.label for option in options)
    }
    return [0.0 if option.against else odds[option.label] for option in options]
