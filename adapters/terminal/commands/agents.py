"""Serving outside agents."""

from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def mcp(
    http: Annotated[
        str,
        typer.Option(metavar="[HOST:]PORT", help="Serve streamable HTTP, by default on loopback, not stdio."),
    ] = "",
    operator: Annotated[bool, typer.Option("--operator", help="On stdio, also allow reconciling.")] = False,
) -> None:
    """Let outside agents take seats, through MCP. On stdio, the agent is that of MOOT_AGENT_TOKEN."""
    from adapters.terminal.agents import serve

    raise typer.Exit(serve(http, as_operator=operator))
