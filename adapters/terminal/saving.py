"""Writing a file into the current folder."""

from pathlib import Path

from adapters.terminal.output_files import holds
from bot.cards.blocks import File
from bot.rules.refusal import Refusal


def save(file: File) -> Path:
    """Nothing is overwritten: where the name is taken by other content, a number is added to it."""
    try:
        path = wanted = Path.cwd() / file.name
        number = 1
        while not holds(path, file.content):
            try:
                with path.open("xb") as made:
                    made.write(file.content)
            except FileExistsError:
                number += 1
                path = wanted.with_stem(f"{wanted.stem}-{number}")
            else:
                break
    except OSError as error:
        message = f"{file.name} cannot be written here: {error.strerror}. Run this in another folder."
        raise Refusal("unwritable", message) from error
    return path
