"""Parameters that several commands have."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from bot.commands.grammar import Arg
from bot.rules.topic.policy import MAX_ROUNDS


def _one_each(typed: tuple[str, ...]) -> tuple[str, ...]:
    """Split "@ana, @ben" into its people. A mention may have spaces in its name."""
    return tuple(who for text in typed for who in re.findall(r"<@[^<>]*>|[^\s,]+", text))


People = Annotated[tuple[str, ...], AfterValidator(_one_each)]
GROUPS = {"role": "Seats and who holds them.", "record": "Past decisions.", "admin": "Settings and upkeep."}

WHO_HELP = "@person, agent:NAME, a persona, or “persona” for the best fit."
NAME_SHAPE = r"[\w-]+"
Count = Annotated[int, Field(ge=0, lt=2**31)]
Rounds = Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
Said = Annotated[str, Arg("What you want to say.", "rest", required=True)]
RoleName = Annotated[
    str, Arg("A role, such as pro, con or judge.", "word", required=True, shape=NAME_SHAPE, most=200)
]
Who = Annotated[str, Arg(WHO_HELP, "word", required=True, person=True, most=200)]
Quotes = Annotated[tuple[str, ...], Arg("A passage from the evidence, which Moot checks.", value="TEXT")]
OverrideReason = Annotated[
    str, Arg("Act for a role that you do not hold. The reason is shown.", value="REASON")
]
Defer = Annotated[bool, Arg("Defer all open questions.")]
