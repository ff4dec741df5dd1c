"""`Questionnaire`: a form's blanks, and how their values become one command's arguments.

A blank called `answer.P1` adds "P1=…" to the command's `answer`; one called `seat#free` adds its value
to `seat` as it is. `target~2` is the second part of a list of choices that is too long for one blank.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bot.cards.blocks import Blank, Entering
from bot.commands.grammar import Command
from bot.rules.refusal import Refusal
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.transcript import Turn
from bot.rules.values import listed, shorten

_MOST_CHOICES = 25  # What one list holds on Discord.


@dataclass(frozen=True)
class Questionnaire:
    """A whole form, before it is cut into pages. `fixed` holds the values that are not asked for.

    `presets` are choices that stand for several values, by the blank's name and the choice.
    """

    command: type[Command]
    title: str
    submit: str
    blanks: list[Blank]
    intro: str = ""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    presets: Mapping[tuple[str, str], Mapping[str, Any]] = field(default_factory=dict)
    if_room: tuple[Blank, ...] = ()
    """Optional blanks that are not worth a second page, since a button offers them later."""

    def on_pages_of(self, size: int) -> "Questionnaire":
        if not self.if_room or len(self.blanks) + len(self.if_room) <= size:
            return replace(self, blanks=[*self.blanks, *self.if_room], if_room=())
        later = listed([f"a {blank.label.lower()}" for blank in self.if_room])
        return replace(self, intro=self.intro or f"You can set {later} in the next step.")

    def reworded(self, refusal: Refusal) -> Refusal:
        """A refusal of one of its blanks, which names that blank and no flag or command."""
        at_fault = [blank for blank in self.blanks if blank.name == refusal.field]
        if not at_fault:
            return refusal
        flag = f"--{refusal.field.replace('_', '-')} "
        cause = refusal.cause
        if cause.startswith(flag):
            cause = f"“{at_fault[0].label}” {cause.removeprefix(flag)}"
        return Refusal(refusal.code, cause, field=refusal.field)

    def values(self, typed: Mapping[str, str]) -> dict[str, Any]:
        values, filled = dict(self.fixed), set()
        for blank in self.blanks:
            if value := typed.get(blank.name, "").strip():
                whole = blank.name.partition("~")[0]
                if whole in filled:
                    raise Refusal("bad_value", "Choose from only one of the lists.", field=whole)
                filled.add(whole)
                name, _, key = whole.partition(".")
                if (name, value) in self.presets:
                    values |= self.presets[name, value]
                elif key or "#" in name:
                    values.setdefault(name.partition("#")[0], []).append(f"{key}={value}" if key else value)
                else:
                    values[name] = value
        return values


def choice(
    name: str,
    label: str,
    choices: Iterable[tuple[str, str]],
    value: str = "",
    *,
    required: bool = True,
    several: bool = False,
) -> Blank:
    short = tuple((key, shorten(words, 72)) for key, words in choices)
    return Blank(name, label, Entering.CHOICE, required, value=value, choices=short, several=several)


def as_typed(turn: Turn) -> dict[str, str]:
    """A person's turn as the values of the blanks that it was typed into."""
    values: dict[str, str] = {}
    for move in turn.moves:
        if move.kind is MoveKind.ANSWER:
            values[f"answer.{move.target}"] = move.text
        elif move.kind is MoveKind.NON_NEGOTIABLE:
            values.setdefault("firm", move.text)
        else:
            values |= {"text": move.text, "why": move.warrant, "wrong_if": move.falsifier}
            values |= {"against": move.target, "quote": move.grounds[0].quote if move.grounds else ""}
            values["endorse"] = "yes" if move.kind is MoveKind.ENDORSEMENT else "no"
    return values


def in_parts(blank: Blank) -> list[Blank]:
    """A blank with too many choices for one list, as several. The command refuses if none is filled."""
    if len(blank.choices) <= _MOST_CHOICES:
        return [blank]
    parts = [blank.choices[at : at + _MOST_CHOICES] for at in range(0, len(blank.choices), _MOST_CHOICES)]
    return [
        replace(
            blank,
            name=blank.name if number == 1 else f"{blank.name}~{number}",
            label=f"{blank.label} ({number} of {len(parts)})",
            hint="Choose from only one of these lists.",
            required=False,
            choices=choices,
        )
        for number, choices in enumerate(parts, 1)
    ]
