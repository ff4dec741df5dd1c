"""The `moot` command. The words after `debate` go to the shared parser; Typer owns the rest."""

import atexit
import gc
import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from adapters import logs
from adapters.terminal.commands import agents, evaluation, exchange, hosting


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """With `--json`, a mistake in the arguments is a refusal like any other."""
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except typer.TyperException as mistake:
            if not as_json:
                raise
            from adapters.terminal.debate import refuse_usage

            raise typer.Exit(refuse_usage(mistake.format_message())) from None


cli = typer.Typer(cls=_Commands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@cli.callback()
def moot() -> None:
    """Debate a decision in Slack, Discord or the terminal, and keep it with its reasons."""


@cli.command(
    add_help_option=False, context_settings={"allow_extra_args": True, "ignore_unknown_options": True}
)
def debate(context: typer.Context) -> None:
    """Run /debate here. Also takes --as NAME, --channel NAME and --json. Try: moot debate help."""
    # What is imported stays to the end, so searching it for garbage would only slow the start.
    gc.disable()
    from adapters.terminal.debate import debate

    gc.freeze()
    gc.enable()
    raise typer.Exit(debate(context.args))


for area in (hosting, exchange, agents, evaluation):
    cli.add_typer(area.commands)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows would otherwise fail at the first emoji.
            stream.reconfigure(encoding="utf-8", errors="replace")
    atexit.register(gc.freeze)  # Or Python would take everything apart before it exits.
    logs.configure("warning")
    cli(prog_name="moot")
