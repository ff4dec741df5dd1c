"""Moving material in and out."""

import typer

commands = typer.Typer()
