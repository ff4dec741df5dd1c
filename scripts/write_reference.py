"""Write the reference pages, Slack's manifest and .env.example from the code. A test keeps them current.

Usage: scripts/python scripts/write_reference.py
"""

from pathlib import Path

from pydantic import SecretStr

import bot.commands.catalog  # noqa: F401 (declares the commands)
from adapters.settings import Settings
from adapters.slack.manifest import as_yaml, manifest
from bot.cards.help import spelling
from bot.commands.grammar import COMMANDS, parameters, usage
from bot.rules.topic.policy import Policy

ROOT = Path(__file__).resolve().parent.parent
GENERATED = "<!-- Written by scripts/write_reference.py from the declarations. -->"

COMMANDS_INTRO = """\
Every command works after `/debate` on Slack and Discord, typed in Moot's DM, and after `moot debate` in a
[terminal](terminal.md). A debate's id or name comes first, and may be left out in its thread or where only
one debate is open. Text that is no command is the question of a new debate."""

SETTINGS_INTRO = """\
Moot reads these from the environment, or from `.env` in the folder that it runs in."""

POLICY_INTRO = """\
The operator sets these as variables. A workspace's admins override them with
`/debate admin settings NAME VALUE`, and for one channel by adding `--here`. A debate keeps the values that it
started with."""


def cell(text: object) -> str:
    return str(text).replace("|", "\\|")


def default(field) -> str:
    value = field.default
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


def commands() -> list[str]:
    lines = [GENERATED, "# Commands", "", COMMANDS_INTRO]
    for command in (command for command in COMMANDS.values() if command.typed):
        lines += ["", f"## {command.words}", "", f"`{usage(command)}`: {command.help_line()}"]
        if own := [parameter for parameter in parameters(command) if parameter.arg.place != "topic"]:
            lines += ["", "| | |", "|---|---|"]
            lines += [
                f"| `{cell(spelling(p))}`{' (repeatable)' * p.repeatable} | {cell(p.arg.help)} |" for p in own
            ]
    return lines


def settings() -> list[str]:
    def row(name: str, field) -> str:
        return f"| {name} | {cell(default(field))} | {cell(field.description)} |"

    head = ["| Variable | Default | |", "|---|---|---|"]
    return [
        *(GENERATED, "# Settings", "", SETTINGS_INTRO, "", *head),
        *(row(f"`{name.upper()}`", field) for name, field in Settings.model_fields.items()),
        *(
            "",
            "## How debates run",
            "",
            POLICY_INTRO,
            "",
            head[0].replace("Variable", "Variable, name"),
            head[1],
        ),
        *(row(f"`MOOT_{name.upper()}`, `{name}`", field) for name, field in Policy.model_fields.items()),
    ]


def env_example() -> list[str]:
    lines = ["# Copy this to .env and fill in what you need. `moot doctor` checks it."]
    for name, field in Settings.model_fields.items():
        lines += ["", f"# {field.description}", f"{name.upper()}={default(field)}"]
    lines += ["", "# Defaults for debates. A workspace's admins can override them."]
    for name, field in Policy.model_fields.items():
        lines += ["", f"# {field.description}", f"# MOOT_{name.upper()}={default(field)}"]
    return lines


def slack_manifest() -> list[str]:
    return [
        "# Written by scripts/write_reference.py. Paste it at api.slack.com/apps; see docs/slack.md.",
        *as_yaml(manifest()).splitlines(),
    ]


def pages() -> dict[Path, str]:
    written = {"docs/commands.md": commands(), "docs/settings.md": settings(), ".env.example": env_example()}
    written["docs/slack-manifest.yml"] = slack_manifest()
    return {ROOT / name: "\n".join(lines) + "\n" for name, lines in written.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
