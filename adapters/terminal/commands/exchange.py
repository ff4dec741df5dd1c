"""Moving material in and out."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.terminal.export_formats import Format

commands = typer.Typer()


Ids = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[ID]...", help="Debates and records, such as D-3 DR-007. Default: all but sealed ones."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


@commands.command("import")
def import_(
    path: Annotated[Path, typer.Argument(help="A file or a folder.", readable=False)],
    channel: Annotated[str, typer.Option(metavar="NAME", help="The terminal channel to put it in.")] = "",
    as_json: AsJson = False,
) -> None:
    """Take in ADRs, MDAN records, Dialectic debates, Moot's JSON or a persona manifest."""
    from adapters.terminal import exchange

    raise typer.Exit(exchange.run(as_json, exchange.import_path, path, channel))


@commands.command()
def export(
    to: Annotated[
        Path,
        typer.Option(help="The folder to write in. For json, html and csv, also a file.", readable=False),
    ],
    ids: Ids = None,
    kind: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.JSON,
    workspace: Annotated[
        str, typer.Option(metavar="PLATFORM:ID", help="Such as slack:T0123ABCD. Default: the terminal's.")
    ] = "",
    channel: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Only this channel. Repeatable; --workspace needs it."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that are in the way.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write debates and records as Moot's JSON, MADR, MDAN or Dialectic, or the log as HTML or CSV."""
    from adapters.terminal import exchange

    order = exchange.Export(kind, to, ids or [], workspace, channel or [], force)
    raise typer.Exit(exchange.run(as_json, exchange.export, order))


@commands.command()
def reconcile(
    workspace: Annotated[str, typer.Option(metavar="PLATFORM:ID", help="Such as slack:T0123ABCD.")],
    channel: Annotated[str, typer.Option(metavar="ID", help="The channel there whose readers may see it.")],
    ids: Ids = None,
    conductor: Annotated[
        str, typer.Option(metavar="ID", help="The person there who takes the debates over.")
    ] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would move, and move nothing.")
    ] = False,
    new: Annotated[
        bool, typer.Option("--new", help="Accept a workspace that has not used Moot yet.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Move the terminal's debates and records into a Slack or Discord channel, once."""
    from adapters.terminal import exchange

    order = exchange.Reconcile(ids or [], workspace, channel, conductor, dry_run, new)
    raise typer.Exit(exchange.run(as_json, exchange.reconcile, order))
