"""Serving outside agents."""

import typer

commands = typer.Typer()
