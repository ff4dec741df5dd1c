"""Running the bot, and looking after it."""

import typer

commands = typer.Typer()


@commands.command()
def run() -> None:
    """Run the bot on Slack, Discord or both, whichever has tokens."""
    from adapters.terminal.operating import run_bot

    raise typer.Exit(run_bot())


@commands.command()
def doctor() -> None:
    """Check the database, the models and each platform, and say how to mend what is wrong."""
    from adapters.terminal.operating import examine

    raise typer.Exit(examine())
