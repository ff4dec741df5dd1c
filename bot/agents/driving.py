"""Which way a model is driven, and how often it may mend its draft."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.agents.small_steps import SmallSteps
from bot.agents.strategy import Meter, Problems, Strategy
from bot.agents.whole_turn import WholeTurn
from bot.ports.models import Model, ModelError, SmallModel
from bot.rules.arguing.turns import Rejected

T = TypeVar("T")
TRIES = 3


class OutOfTries(Exception):
    """No draft was usable. The last one's `problems` may quote it, so only `cause` is fit for a thread."""

    def __init__(self, problems: Problems, cause: str) -> None:
        super().__init__(cause)
        self.problems, self.cause = problems, cause


def strategy_for(model: Model | SmallModel, meter: Meter) -> Strategy:
    return SmallSteps(model, meter) if isinstance(model, SmallModel) else WholeTurn(model, meter)


async def until_usable(attempt: Callable[[Problems], Awaitable[T]]) -> T:
    """Send a rejected or malformed draft back with the reasons. Any other failure is the caller's."""
    problems: Problems = ()
    cause = ""
    for _ in range(TRIES):
        try:
            return await attempt(problems)
        except Rejected as rejection:
            problems, cause = rejection.problems, f"The last had: {rejection.code.replace('_', ' ')}."
        except ModelError as error:
            if not error.malformed:
                raise
            problems, cause = (str(error),), str(error)
    raise OutOfTries(problems, cause)
