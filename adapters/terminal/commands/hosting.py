"""Running the bot, and looking after it."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def run() -> None:
    """Run the bot on Slack, Discord or both, whichever has tokens."""
    from adapters.terminal.operating import serve

    raise typer.Exit(serve(platforms=True))


@commands.command()
def worker() -> None:
    """Run model jobs and deadlines beside `moot run`. It needs no platform's token."""
    from adapters.terminal.operating import serve

    raise typer.Exit(serve(platforms=False))


@commands.command()
def backup(path: Annotated[Path, typer.Argument(help="The file to make.")]) -> None:
    """Copy the whole database into one file. Moot may keep running."""
    from adapters.terminal.operating import back_up

    raise typer.Exit(back_up(path, restore=False))


@commands.command()
def restore(path: Annotated[Path, typer.Argument(help="A file from `moot backup`.")]) -> None:
    """Load a backup into an empty database, of either kind."""
    from adapters.terminal.operating import back_up

    raise typer.Exit(back_up(path, restore=True))


@commands.command()
def doctor() -> None:
    """Check the database, the models and each platform, and say how to mend what is wrong."""
    from adapters.terminal.operating import examine

    raise typer.Exit(examine())
