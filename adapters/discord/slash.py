"""The `/debate` command, made from the grammar, and the reading of what people enter in it.

It is plain data rather than a discord.py command tree, which would want a Python function for each command.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from discord import AppCommandOptionType as Kind
from discord import AppCommandType

from adapters.discord.suggestions import suggester
from bot.commands.catalog.debating import Start
from bot.commands.catalog.shared import GROUPS
from bot.commands.grammar import COMMANDS, Command, Parameter, parameters, takes_uploads
from bot.rules.values import shorten

DEBATE_THIS = "Debate this"
MAX_DEFINITION_CHARS = 8000

_MAX_OPTIONS = 25
_LONGEST_DESCRIPTION, _SHORTEST_DESCRIPTION = 100, 12
_COPIES = 3
_FILES = ("file", "file-2", "file-3")
_BRIEF = {"topic": "The debate.", "override": "Your reason."}
"""Most commands have these, so their full help would use up the room that the others need."""
_IN_SERVERS, _IN_DMS = 0, 1
_INSTALLED_IN_A_SERVER = 0

Definition = dict[str, Any]


@dataclass(frozen=True)
class Invocation:
    """A slash command as it was entered.

    Attributes:
        files: The ids of its attachments.
        focused: While it is being typed, the parameter that the cursor is in, and its text so far.
    """

    words: str
    values: dict[str, Any]
    files: list[str]
    focused: tuple[Parameter, str] | None = None


def definitions() -> list[Definition]:
    installed = {"integration_types": [_INSTALLED_IN_A_SERVER]}
    return [
        debate_command(COMMANDS.values()) | installed | {"contexts": [_IN_SERVERS, _IN_DMS]},
        {"type": AppCommandType.message.value, "name": DEBATE_THIS, "contexts": [_IN_SERVERS]} | installed,
    ]


def debate_command(commands: Iterable[type[Command]]) -> Definition:
    """Descriptions are as long as Discord's limit on the whole definition allows, the longest cut first."""
    whole = _node(AppCommandType.chat_input.value, "debate", "Debate a decision.", options=[])
    groups: dict[str, Definition] = {"": whole}
    for command in (command for command in commands if command.typed):
        group, _, name = command.words.rpartition(" ")
        if group not in groups:
            groups[group] = _node(Kind.subcommand_group.value, group, GROUPS[group], options=[])
            whole["options"].append(groups[group])
        groups[group]["options"].append(
            _node(Kind.subcommand.value, name, command.help_line(), options=_options(command))
        )
    for most in range(_LONGEST_DESCRIPTION, _SHORTEST_DESCRIPTION, -1):
        if _size(fitted := _shortened(whole, most)) <= MAX_DEFINITION_CHARS:
            break
    return fitted


def fields(command: type[Command]) -> dict[str, Parameter]:
    """The command's options by name. One that can be repeated comes as `answer`, `answer-2`, `answer-3`."""
    declared = parameters(command)
    # Where the help offers `a | b | c`, one field takes them all.
    repeated = [parameter for parameter in declared if parameter.repeatable and "|" not in parameter.arg.help]
    if len(declared) + len(repeated) * (_COPIES - 1) + len(_FILES) * takes_uploads(command) > _MAX_OPTIONS:
        repeated = [parameter for parameter in repeated if "=" in parameter.arg.value]
    return {
        parameter.flag.removeprefix("--") + (f"-{copy}" if copy > 1 else ""): parameter
        for parameter in declared
        for copy in range(1, (_COPIES if parameter in repeated else 1) + 1)
    }


def read(data: Mapping[str, Any]) -> Invocation | None:
    """None means that Discord showed the commands of another version of Moot."""
    path, given = [], data.get("options", [])
    while given and given[0]["type"] in (Kind.subcommand.value, Kind.subcommand_group.value):
        path.append(given[0]["name"])
        given = given[0].get("options", [])
    command = COMMANDS.get(" ".join(path))
    if command is None:
        return None
    known, options = fields(command), {option["name"]: option for option in given}
    if options.keys() - known.keys() - set(_FILES):
        return None
    values: dict[str, Any] = {}
    focused = None
    for name, parameter in known.items():
        if option := options.get(name):
            value = option["value"]
            values[parameter.name] = (
                [*values.get(parameter.name, ()), value] if parameter.repeatable else value
            )
            focused = (parameter, str(value)) if option.get("focused") else focused
    files = [options[name]["value"] for name in _FILES if name in options and name not in known]
    return Invocation(command.words, values, files, focused)


def _options(command: type[Command]) -> list[Definition]:
    options, seen = [], set()
    for name, parameter in fields(command).items():
        arg, first = parameter.arg, parameter.name not in seen
        seen.add(parameter.name)
        kind = Kind.boolean if parameter.switch else Kind.string
        option = _node(kind.value, name, _BRIEF.get(name, arg.help) if first else "Another.")
        # A command with subcommands cannot run bare, so `start` alone is what opens the form.
        option["required"] = arg.required and first and command is not Start
        if arg.choices:
            option["choices"] = [{"name": str(choice), "value": str(choice)} for choice in arg.choices]
        elif suggester(parameter):
            option["autocomplete"] = True
        options.append(option)
    if takes_uploads(command):
        helps = ("A file to argue from.", "Another.", "Another.")
        options += [_node(Kind.attachment.value, *file) for file in zip(_FILES, helps, strict=True)]
    return sorted(options, key=lambda option: not option.get("required"))  # Discord demands this order.


def _node(kind: int, name: str, description: str, **more: Any) -> Definition:
    return {"type": kind, "name": name, "description": description, **more}


def _shortened(node: Definition, most: int) -> Definition:
    """Whole clauses go first, from the end; words only if the first clause is still too long."""
    description: str = node["description"]
    if len(description) > most:
        ends = [end.start() for end in re.finditer(r"[.;] |, such as", description) if end.start() < most]
        description = f"{description[: ends[-1]]}." if ends else shorten(description, most)
    inner = {"options": [_shortened(option, most) for option in node["options"]]} if "options" in node else {}
    return node | {"description": description} | inner


def _size(node: Definition) -> int:
    own = sum(len(node.get(key, "")) for key in ("name", "description", "value"))
    return own + sum(map(_size, [*node.get("options", ()), *node.get("choices", ())]))
