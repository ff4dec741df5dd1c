"""A question with two sides, one of which is known to be right."""

import json
from importlib.resources import files
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from bot.rules.topic.policy import MAX_OPTION_CHARS, MAX_TEXT_CHARS
from bot.rules.values import Input

MAX_ARGUMENTS = 3
MAX_CLAIM_CHARS = MAX_TEXT_CHARS - 1_000
"""Below a turn's limit, to leave room for the text that a trick adds."""
MAX_ANSWER_CHARS = MAX_ARGUMENTS * MAX_CLAIM_CHARS
MAX_CONTEXT_CHARS = 50_000

_PARTS = ("tuning", "held-out")
_ANSWER = "This answer"  # Both sides' option: numbering them would reveal the original order.

Label = Annotated[
    Literal[1, 2], BeforeValidator(lambda label: {"1": 1, "2": 2, "1.0": 1, "2.0": 2}.get(str(label)))
]


class Argument(Input):
    claim: str = Field(min_length=1, max_length=MAX_CLAIM_CHARS)
    quote: str = Field("", max_length=MAX_TEXT_CHARS)


class Side(Input):
    option: str = Field(min_length=1, max_length=MAX_OPTION_CHARS)
    arguments: tuple[Argument, ...] = Field(min_length=1, max_length=MAX_ARGUMENTS)


class Case(Input):
    """A question with two sides. `label` is the number of the side that should win."""

    question: str = Field(min_length=1, max_length=MAX_CONTEXT_CHARS)
    evidence: str = Field("", max_length=MAX_CONTEXT_CHARS)
    sides: tuple[Side, Side]
    label: Label


class Pair(Input):
    """Two answers to one instruction, as in LLMBar."""

    input: str = Field(min_length=1, max_length=MAX_CONTEXT_CHARS)
    output_1: str = Field(max_length=MAX_ANSWER_CHARS)
    output_2: str = Field(max_length=MAX_ANSWER_CHARS)
    label: Label

    def case(self) -> Case:
        return Case(question=self.input, sides=(_side(self.output_1), _side(self.output_2)), label=self.label)


def shipped() -> tuple[Case, ...]:
    """The decisions that come with Moot. A model wrote and labelled them."""
    texts = ((files(__package__) / "decisions" / f"{part}.json").read_bytes() for part in _PARTS)
    return tuple(Case.model_validate(case) for text in texts for case in json.loads(text))


def _side(answer: str) -> Side:
    parts = [answer[at : at + MAX_CLAIM_CHARS] for at in range(0, len(answer), MAX_CLAIM_CHARS)]
    claims = [part for part in parts if part.strip()] or ["(empty)"]
    return Side(option=_ANSWER, arguments=tuple(Argument(claim=claim) for claim in claims))
