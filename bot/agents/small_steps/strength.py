"""How strong one point is, read alone. Sides and judge ask alike, so the model works each one out once."""

from collections.abc import Sequence

from bot.agents.small_steps.facts import Fact
from bot.agents.small_steps.steps import Steps, prompt

_FINALISTS = 4


async def log_odds(steps: Steps, question: str, point: str) -> float:
    return await steps.odds(prompt("score", question, move=point), "This argument is", "strong", "weak")


async def strongest_first(steps: Steps, question: str, facts: Sequence[Fact]) -> list[Fact]:
    """Reorder the first few facts. The model is too slow to weigh them all."""
    odds = {fact: await log_odds(steps, question, fact.text) for fact in facts[:_FINALISTS]}
    return [*sorted(odds, key=lambda fact: -odds[fact]), *facts[_FINALISTS:]]
