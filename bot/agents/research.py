"""Looking on the web for pages that bear on one side's option."""

from bot.agents.instructions import instructions
from bot.agents.prompt_context import exhibit
from bot.agents.strategy import Meter
from bot.ports.models import Prompt, Researcher
from bot.rules.arguing.evidence import Document
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import RESEARCH_BUDGET


async def find_pages(model: Researcher, meter: Meter, debate: Debate, role: str) -> tuple[Document, ...]:
    """The model is told the question and the options alone, so no search can carry the team's documents."""
    budget = RESEARCH_BUDGET[debate.plan.policy.depth]
    assignment = {
        "question": debate.neutral_question,
        "option": debate.role(role).option,
        "rivals": [side.option for side in debate.sides if side.name != role],
        "most_pages": budget,
    }
    prompt = Prompt(instructions("research"), (), exhibit("assignment", assignment))
    answered = await model.research(prompt, searches=budget, fetches=budget)
    meter(answered.usage)
    return answered.value[:budget]
