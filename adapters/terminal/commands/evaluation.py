"""Testing the judge."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.terminal.commands.exchange import AsJson

commands = typer.Typer()


@commands.command("eval")
def evaluate(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="A JSON array or JSON Lines of {input, output_1, output_2, label}. "
            "Default: 40 model-labelled team decisions.",
            readable=False,
        ),
    ] = None,
    *,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Use only the first N cases.")] = None,
    tricks: Annotated[int, typer.Option(metavar="N", help="Let the loser try tricks in N cases.")] = 10,
    fresh: Annotated[bool, typer.Option("--fresh", help="Forget this model's earlier answers.")] = False,
    as_json: AsJson = False,
) -> None:
    """Test the judge on cases whose right answer is known. A run that was stopped resumes."""
    from adapters.terminal.evaluation.run import run

    raise typer.Exit(run(file, limit=limit, tricks=tricks, fresh=fresh, as_json=as_json))
