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
from bot.commands.catalog.debating import Argue, Start
from bot.commands.catalog.shared import GROUPS
from bot.commands.grammar import COMMANDS, Command, Parameter, parameters, takes_uploads
from bot.rules.values import shorten

DEBATE_THIS, RECORD_IT = "Debate this", "Record it"
MAX_DEFINITION_CHARS = 8000

_MAX_OPTIONS = 25
_LONGEST_DESCRIPTION, _SHORTEST_DESCRIPTION = 100, 12
_COPIES = 3
_MORE = "more"
"""The field that takes typed flags: the rare ones, and any for which a command has no field left."""
_RARE: Mapping[type[Command], tuple[str, ...]] = {
    Start: ("name", "pause", "personas", "speculation", "web", "follows"),
    Argue: ("credit", "role", "override"),
}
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
        flags: What was typed into `more`.
        focused: While it is being typed, the parameter that the cursor is in, and its text so far.
    """

    words: str
    values: dict[str, Any]
    files: list[str]
    flags: str = ""
    focused: tuple[Parameter, str] | None = None


def definitions() -> list[Definition]:
    installed = {"integration_types": [_INSTALLED_IN_A_SERVER]}
    on_messages: Definition = {"type": AppCommandType.message.value, "contexts": [_IN_SERVERS]}
    return [
        debate_command(COMMANDS.values()) | installed | {"contexts": [_IN_SERVERS, _IN_DMS]},
        *({"name": name} | on_messages | installed for name in (DEBATE_THIS, RECORD_IT)),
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
    """The command's fields by name. Pairs such as `P1=…` come as `answer`, `answer-2` and `answer-3`."""
    named = [
        (parameter.flag.removeprefix("--") + (f"-{copy}" if copy > 1 else ""), parameter)
        for parameter in parameters(command)
        if parameter.name not in _RARE.get(command, ())
        for copy in range(1, (_COPIES if parameter.repeatable and "=" in parameter.arg.value else 1) + 1)
    ]
    return dict(named[: _MAX_OPTIONS - len(_FILES) * takes_uploads(command) - len([_MORE])])


def read(data: Mapping[str, Any]) -> Invocation | None:
    """None means that Discord showed the commands of another version of Moot."""
    path, given = [], data.get("options", [])
    while given and given[0]["type"] in (Kind.subcommand.value, Kind.subcommand_group.value):
        path.append(given[0]["name"])
        given = given[0].get("options", [])
    command = COMMANDS.get(" ".join(path))
    if command is None:
        return None
    # Any flag is read, not only today's fields: a client can show an older definition until it reloads.
    declared = {parameter.flag.removeprefix("--"): parameter for parameter in parameters(command)}
    values: dict[str, Any] = {}
    files, flags, focused = [], "", None
    for option in sorted(given, key=lambda option: option["name"]):
        name, value = option["name"], option["value"]
        if parameter := declared.get(re.sub(r"-\d$", "", name)):
            if parameter.repeatable:
                values.setdefault(parameter.name, []).extend(_items(parameter, value))
            else:
                values[parameter.name] = value
            focused = (parameter, str(value)) if option.get("focused") else focused
        elif name in _FILES:
            files.append(value)
        elif name == _MORE:
            flags = value
        else:
            return None
    return Invocation(command.words, values, files, flags, focused)


def _items(parameter: Parameter, value: str) -> list[str]:
    """One field takes several people, as `@ana @ben`."""
    return value.replace(",", " ").replace("><", "> <").split() if parameter.arg.person else [value]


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
    without_field = [parameter for parameter in parameters(command) if parameter.name not in seen]
    repeated = [
        p for p in parameters(command) if p.repeatable and not p.arg.person and "=" not in p.arg.value
    ]
    if typed := without_field or repeated:
        options.append(_node(Kind.string.value, _MORE, f"Other flags, such as {typed[0].flag} …"))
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
