"""Help, drawn from the commands' own declarations."""

from bot.cards.blocks import Block, Bold, Button, Card, Span, Typed, actions, heading, joined, small, text
from bot.commands.catalog.buttons import OpenForm
from bot.commands.catalog.debating import Help
from bot.commands.grammar import COMMANDS, Command, Parameter, parameters, usage

_FIRST_THINGS = (
    ("Open a debate or a vote", Typed("start QUESTION")),
    ("In a long chat thread", Bold("@Moot help us decide")),
    ("See what waits for you", Typed("inbox")),
    ("Record a decision", Typed("record add DECISION")),
    ("Ask why it was decided", Typed("record ask QUESTION")),
)


def help_card(about: str) -> Card:
    typed = [command for command in COMMANDS.values() if command.typed]
    if about in COMMANDS and COMMANDS[about].typed:
        return Card("Help", _one(COMMANDS[about]))
    family = [command for command in typed if about == "all" or command.words.startswith(f"{about} ")]
    if family:
        lines = ((Typed(usage(command)), "\n", command.help_line()) for command in family)
        return Card(
            "Help", (*(text(*line) for line in lines), small("For its flags: ", Typed("help COMMAND")))
        )
    unknown = [text(f"There is no command “{about}”.")] if about else []
    return Card(
        "Help",
        (
            *unknown,
            text(
                Bold("Moot"),
                " helps a team decide. Sides argue from evidence, a judge rules, and you have the last word.",
            ),
            text(*joined(([f"{what}: ", how] for what, how in _FIRST_THINGS), "\n")),
            *actions(
                Button("Start a debate", OpenForm(name="start"), primary=True),
                Button("Record a decision", OpenForm(name="record")),
                Button("All commands", Help(about="all")),
            ),
        ),
    )


def spelling(parameter: Parameter) -> str:
    """A parameter as help and the reference show it."""
    arg = parameter.arg
    value = "|".join(arg.choices) or arg.value or parameter.name.upper()
    if arg.place != "flag":
        return value
    return parameter.flag if parameter.switch else f"{parameter.flag} {value}"


def _one(command: type[Command]) -> tuple[Block, ...]:
    lines: list[list[Span]] = [[Bold(spelling(p)), f" {p.arg.help}"] for p in parameters(command)]
    described = [text(*joined(lines, "\n"))] if lines else []
    return (heading(command.help_line()), text(Typed(usage(command))), *described)
