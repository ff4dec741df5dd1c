"""`Questionnaire`: a form's blanks, and how their values become one command's arguments.

A blank called `answer.P1` adds "P1=…" to the command's `answer`; one called `seat#free` adds its value
to `seat` as it is.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.cards.blocks import Blank, Entering
from bot.commands.grammar import Command
from bot.rules.values import shorten

_MOST_CHOICES = 25


@dataclass(frozen=True)
class Questionnaire:
    """A whole form, before it is cut into pages. `fixed` holds the values that are not asked for."""

    command: type[Command]
    title: str
    submit: str
    blanks: list[Blank]
    intro: str = ""
    fixed: Mapping[str, Any] = field(default_factory=dict)

    def values(self, typed: Mapping[str, str]) -> dict[str, Any]:
        values = dict(self.fixed)
        for blank in self.blanks:
            if value := typed.get(blank.name, "").strip():
                name, _, key = blank.name.partition(".")
                if key or "#" in name:
                    values.setdefault(name.partition("#")[0], []).append(f"{key}={value}" if key else value)
                else:
                    values[name] = value
        return values


def choice(
    name: str, label: str, choices: Iterable[tuple[str, str]], value: str = "", *, required: bool = True
) -> Blank:
    short = tuple((key, shorten(words, 72)) for key, words in choices)[-_MOST_CHOICES:]
    return Blank(name, label, Entering.CHOICE, required, value=value, choices=short)
