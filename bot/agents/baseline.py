"""The baseline for a judge: the same model, asked once, with no quote check and no rules for judging."""

from string import ascii_uppercase

from bot.agents.prompt_context import exhibit
from bot.ports.models import Model, Prompt, SmallModel
from bot.rules.evaluation.cases import Case
from bot.rules.judging.blind_views import role_of
from bot.rules.topic.drafts import Outcome, VerdictDraft
from bot.rules.values import shorten

_RULES = "Say which side has the better answer to the question."
_TASK = 'Give the outcome "winner" and the better side\'s letter.'
_SMALL_PART_CHARS = 700


async def ask_directly(model: Model | SmallModel, case: Case) -> int | None:
    """The number of the side that the model picks, having read the evidence and what each side claims."""
    if isinstance(model, SmallModel):
        return await _weigh_letters(model, case)
    sides = [
        {
            "letter": letter,
            "option": side.option,
            "moves": [{"id": f"{letter}{n}", "text": said.claim} for n, said in enumerate(side.arguments, 1)],
        }
        for letter, side in zip(ascii_uppercase, case.sides, strict=False)
    ]
    shown = {"question": case.question, "evidence": case.evidence, "sides": sides}
    context = tuple(exhibit(label, value) for label, value in shown.items())
    draft = (
        await model.structured(Prompt(_RULES, context, exhibit("assignment", _TASK)), VerdictDraft)
    ).value
    number = role_of(draft.winner, ("1", "2"))
    return int(number) if number and draft.outcome is Outcome.WINNER else None


async def _weigh_letters(model: SmallModel, case: Case) -> int:
    parts = [f"Question: {case.question}", *([f"Evidence: {case.evidence}"] if case.evidence else [])]
    for letter, side in zip(ascii_uppercase, case.sides, strict=False):
        parts.append(" ".join((f"Side {letter}: {side.option}.", *(said.claim for said in side.arguments))))
    asked = Prompt(_RULES, tuple(shorten(part, _SMALL_PART_CHARS) for part in parts), "Which side is better?")
    first, second = (await model.choose(asked, ("A", "B"), start="The better one is Side")).value
    return 1 if first >= second else 2
